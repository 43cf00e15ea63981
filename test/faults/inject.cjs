// Preloaded into a process under test, to make chosen calls of node:fs go wrong, or its clock. See `withFault`.
const fs = require('node:fs');

const {
  calls = [],
  path = '',
  skip = 0,
  times = Infinity,
  code,
  signal,
  log,
  clockShift,
} = JSON.parse(process.env.FAULT);
const { appendFileSync, openSync } = fs;
const pathOfDescriptor = new Map();
let seen = 0;

fs.openSync = (name, ...rest) => {
  const descriptor = openSync(name, ...rest);
  pathOfDescriptor.set(descriptor, name);
  return descriptor;
};

const isReading = (call, [, flags = 'r']) => call === 'openSync' && flags === 'r';

for (const call of calls) {
  const original = fs[call];
  fs[call] = (...args) => {
    const target = String(pathOfDescriptor.get(args[0]) ?? args[0]);
    const isChosen = !isReading(call, args) && new RegExp(path).test(target) && ++seen > skip && seen <= skip + times;
    if (!isChosen) return original(...args);
    if (log) appendFileSync(log, `${process.pid}\n`);
    if (signal) {
      process.kill(process.pid, signal);
      return original(...args);
    }
    // A disk fills up in the middle of a write.
    if (code === 'ENOSPC') original(args[0], args[1].slice(0, 10), args[2]);
    throw Object.assign(new Error(`${code}: injected, ${call} '${target}'`), { code });
  };
}

if (clockShift) {
  const realNow = Date.now;
  globalThis.Date = class extends Date {
    constructor(...args) {
      super(...(args.length > 0 ? args : [Date.now()]));
    }
    static now() {
      return realNow() + clockShift;
    }
  };
}
