// All three decoders, against transcripts that are damaged, and transcripts that are read while they are written.
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TranscriptReader } from '../../lib/core/hosts/transcript.ts';
import { project } from '../support/project.ts';
import { SESSIONS } from './fixtures.ts';

const HOSTS = ['claude', 'codex', 'gemini'];
const REQUESTS = ['Fix the total 🛒', 'Rewrite the till', 'Rename the stock', '/review cart', 'Anything left?'];

function transcriptOf(host) {
  const shop = project({ init: false, git: false });
  const session = host === 'claude' ? shop.session() : new SESSIONS[host](shop);
  if (host === 'claude') {
    session.shell = session.bash;
    session.interrupt = () => session.user('[Request interrupted by user]');
  }
  const command = '<command-name>/review</command-name><command-args>cart</command-args>';
  session.user(REQUESTS[0]).shell('npm test', 'expected 30, got 10', 1).edit('cart.ts').reply('It multiplies now.');
  session.user(REQUESTS[1]).edit('till.ts').interrupt();
  session.user(REQUESTS[2]).compact().edit('stock.ts');
  session
    .user(host === 'claude' ? command : REQUESTS[3])
    .edit('cart.ts')
    .reply('It reads well.');
  session.compact().user(REQUESTS[4]).reply('Nothing.');
  return { path: session.path, whole: readFileSync(session.path) };
}

function read(host, path, position?) {
  const reader = new TranscriptReader({ host, path, tops: ['/'] }, position);
  return { turns: [...reader.turns(String)], position: reader.position };
}

const essence = ({ id, request, steps }) => ({ id, request, steps });

test.each(HOSTS)('%s: a transcript gives the same turns wherever its reading was paused', (host) => {
  const { path, whole } = transcriptOf(host);
  const expected = read(host, path).turns.map(essence);
  expect(expected.map(({ request }) => request)).toEqual(REQUESTS);
  const pauses = fc.array(fc.nat(whole.length), { maxLength: 12, size: 'max' });
  const property = fc.property(pauses, (ends) => {
    const latest = new Map();
    let [position, written] = [undefined, 0];
    rmSync(path);
    for (const end of [...ends.toSorted((a, b) => a - b), whole.length]) {
      appendFileSync(path, whole.subarray(written, end));
      written = end;
      const part = read(host, path, position);
      for (const turn of part.turns) latest.set(turn.id, essence(turn));
      position = part.position;
    }
    expect([...latest.values()]).toEqual(expected);
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});

/** Replaces the value that the choices lead to. */
function withValue(node, [choice, ...rest], value) {
  const keys = typeof node === 'object' && node !== null ? Object.keys(node) : [];
  if (choice === undefined || keys.length === 0) return value;
  const key = keys[choice % keys.length];
  return Object.assign(node, { [key]: withValue(node[key], rest, value) });
}

test.each(HOSTS)('%s: damaged lines never throw, and do not spoil the turns after them', (host) => {
  const { path, whole } = transcriptOf(host);
  const lines = whole.toString().trim().split('\n');
  const lastTurn = lines.findLastIndex((line) => line.includes('It reads well.'));
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(null, [null], [[]], '', 'user', { toString: 1 }),
  );
  const damage = fc.tuple(fc.nat(lastTurn), fc.array(fc.nat(50), { maxLength: 7, size: 'max' }), junk, fc.nat(4000));
  const property = fc.property(fc.array(damage, { minLength: 1, maxLength: 25, size: 'max' }), (damages) => {
    const damaged = [...lines];
    for (const [index, choices, value, length] of damages) {
      damaged[index] = JSON.stringify(withValue(JSON.parse(lines[index]), choices, value)).slice(0, length);
    }
    rmSync(path);
    writeFileSync(path, `${damaged.join('\n')}\n`);
    const { turns } = read(host, path);
    expect(turns.at(-1)).toMatchObject({ request: REQUESTS[4], steps: [{ kind: 'reply', text: 'Nothing.' }] });
  });
  fc.assert(property, { seed: 6, numRuns: 400 });
});
