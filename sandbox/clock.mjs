// Loaded before a hook or a command in the samples, to make its clock read the time in SAMPLE_TIME.
const shift = Date.parse(process.env.SAMPLE_TIME) - Date.now();
const RealDate = Date;

globalThis.Date = class extends RealDate {
  constructor(...given) {
    super(...(given.length > 0 ? given : [Date.now()]));
  }

  static now() {
    return RealDate.now() + shift;
  }
};
