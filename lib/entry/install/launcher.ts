// The few readable files that `init` leaves in a project, through which people, agents and hooks reach the program.
import { BUNDLES, HINT_SCRIPT, INSTALLED_PROGRAM, LOCAL, MEMORY_FOLDER } from '../../core/store/layout.ts';

/** No formatting suits every formatter, so the code is in a file that they do not take for theirs. */
const SCRIPT = `/* eslint no-undef: off */
// biome-ignore format: written by \`carryover init\`
// prettier-ignore
module.require("./launcher")(__filename);
`;

const LAUNCHER = `// Written by \`carryover init\`. Each .cjs file here calls this, to start the part of Carryover that has its name:
// from this folder if \`init --vendor\` put the program here, or else from your home folder.
const { existsSync } = require('fs');
const { basename, join } = require('path');

module.exports = (script) => {
  const name = basename(script, '.cjs');
  const vendored = join(__dirname, '${BUNDLES.loader}');
  const loader = existsSync(vendored) ? vendored : join(require('os').homedir(), '${INSTALLED_PROGRAM}/${BUNDLES.loader}');
  if (existsSync(loader)) require(loader)(name);
  else if (name === 'cli') {
    console.error('error: Carryover is not installed for you.\\nInstall it, then run \`carryover init\` in this project.');
    process.exitCode = 1;
  }
};
`;

const HINT = `# Written by \`carryover init\`. Says why Carryover's hook could not run as a session started:
# every time to someone who has set it up here, and once to a teammate who has not.
say() { printf '{"systemMessage":"%s"}\\n' "$1"; }

git=$(git rev-parse --git-common-dir)
if [ -f "$git/carryover/marker.json" ] || [ -f ${MEMORY_FOLDER}/${LOCAL.marker} ]; then
  if command -v node >/dev/null; then
    say 'Carryover is recording nothing: its program is missing or damaged. Run \`carryover init\` to put it back.'
  else
    say 'Carryover is recording nothing: there is no Node on the PATH. Start the agent where \`node -v\` works.'
  fi
elif [ -d "$git" ] && [ ! -e "$git/carryover/hinted" ] && mkdir -p "$git/carryover" && : >"$git/carryover/hinted"; then
  say 'This project uses Carryover for session memory. You are not being recorded; to join, install it and run \`carryover init\`.'
fi
`;

/** By name. `scripts` are the names of the program's own scripts. */
export const launcherFiles = (scripts: readonly string[]): Record<string, string> => ({
  ...Object.fromEntries(scripts.map((name) => [name, SCRIPT])),
  launcher: LAUNCHER,
  [HINT_SCRIPT]: HINT,
  '.gitattributes': '* text eol=lf\n*.packed binary linguist-vendored\n',
});
