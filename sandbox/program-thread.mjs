// The thread behind in-process.ts. Each run evaluates its bundle anew, so no state is carried over, and gives it a
// `process`, standard streams and a clock of its own.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { Script } from 'node:vm';
import { parentPort, workerData } from 'node:worker_threads';

const requireBuiltin = createRequire(import.meta.url);
const compiled = new Map();

function compile(path) {
  const source = () => `(process, Date) => ${fs.readFileSync(path, 'utf8')}`;
  if (!compiled.has(path)) compiled.set(path, new Script(source(), { filename: path }).runInThisContext());
  return compiled.get(path);
}

function clockAt(start) {
  if (start === undefined) return Date;
  const shift = start - Date.now();
  const now = () => Date.now() + shift;
  return new Proxy(Date, {
    construct: (Real, args) => (args.length > 0 ? new Real(...args) : new Real(now())),
    get: (Real, key) => (key === 'now' ? now : Real[key]),
  });
}

/** `node:fs`, with descriptors 0 and 1 standing for this run's input and output. */
function filesWith(input, result) {
  let unread = Buffer.from(input);
  const standard = {
    fstatSync: () => ({ isFile: () => true }),
    readFileSync: (encoding) => (encoding ? input : unread),
    readSync(buffer) {
      const size = unread.copy(buffer);
      unread = unread.subarray(size);
      return size;
    },
    writeSync(bytes) {
      result.stdout += bytes;
      return bytes.length;
    },
  };
  const routed = Object.entries(standard).map(([name, own]) => [
    name,
    (file, ...rest) => (file === 0 || file === 1 ? own(...rest) : fs[name](file, ...rest)),
  ]);
  return { ...fs, ...Object.fromEntries(routed) };
}

function run({ script, args, input, clock }, result) {
  return new Promise((resolve, reject) => {
    const streamTo = (name) =>
      new Writable({
        write(chunk, _encoding, done) {
          result[name] += chunk;
          done();
        },
      });
    const own = {
      argv: [process.execPath, script, ...args],
      exitCode: undefined,
      exit: (code) => resolve(code ?? own.exitCode),
      stdin: Readable.from([Buffer.from(input)], { objectMode: false }),
      stdout: streamTo('stdout'),
      stderr: streamTo('stderr'),
    };
    const ownProcess = new Proxy(own, { get: (_, key) => (key in own ? own[key] : process[key]) });
    const modules = { 'node:fs': filesWith(input, result), 'node:process': ownProcess };
    const load = (name) => compile(join(dirname(script), name))(ownProcess, clockAt(clock))(require, {});
    const require = (id) => {
      if (id === './commands.packed') return load(id).forHooks();
      return modules[id] ?? requireBuiltin(id.startsWith('./') ? join(dirname(script), id) : id);
    };
    const name = basename(script, '.cjs');
    // A hook ends by `exit`.
    if (name === 'cli')
      load('commands.packed')
        .run()
        .then(() => own.exit(), reject);
    else load(`${name}.packed`);
  });
}

function setEnvironment(variables) {
  for (const name of Object.keys(process.env)) if (!(name in variables)) delete process.env[name];
  for (const [name, value] of Object.entries(variables)) if (value !== undefined) process.env[name] = value;
}

parentPort.on('message', async (invocation) => {
  const result = { code: 1, stdout: '', stderr: '' };
  const environment = { ...process.env };
  setEnvironment(invocation.env);
  try {
    result.code = Number((await run(invocation, result)) ?? 0);
  } catch (error) {
    result.stderr += error.stack;
  }
  setEnvironment(environment);
  workerData.port.postMessage(result);
  Atomics.store(workerData.isDone, 0, 1);
  Atomics.notify(workerData.isDone, 0);
});
