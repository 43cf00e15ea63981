/* eslint no-undef: off */
// biome-ignore format: written by `carryover init`
// prettier-ignore
module.require("./launcher")(__filename);
