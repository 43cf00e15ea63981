// The redactor of one store, with its key and the fingerprints of what it has masked before. Neither leaves this machine.
// A store that cannot be read or written still has its secrets masked. They are only not recognised next time.
import { chmodSync } from 'node:fs';
import { KnownValues } from '../redact/recurrences.ts';
import { type Redactor, redact } from '../redact/redact.ts';
import { Folder, isOpenToOthers, OWNER_ONLY } from './folder.ts';
import { LOCAL } from './layout.ts';
import { ifPossible } from './system.ts';

const KEY_LENGTH = 64;

/** Loaded only when a secret turns up: it costs a hook several milliseconds. */
const crypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');

/** Without the key, nobody can test a guess against a fingerprint. */
export function fingerprintKey(folder: Folder): string {
  // The first release left it readable by all.
  ifPossible(() => isOpenToOthers(folder.stat(LOCAL.key)) && chmodSync(folder.path(LOCAL.key), 0o600));
  const stored = ifPossible(() => folder.read(LOCAL.key)?.text);
  if (stored?.length === KEY_LENGTH) return stored;
  const fresh = crypto()
    .randomBytes(KEY_LENGTH / 2)
    .toString('hex');
  ifPossible(() => new Folder(folder.root, OWNER_ONLY).write(LOCAL.key, fresh));
  return fresh;
}

interface Secrets {
  known: KnownValues;
  digest(value: string): string;
}

/** By store. What one redactor has learned, the others in this process know at once. */
const secretsByRoot = new Map<string, Secrets>();

function secretsOf(folder: Folder): Secrets {
  let loadedKey: string | undefined;
  const key = (): string => {
    loadedKey ??= fingerprintKey(folder);
    return loadedKey;
  };
  const digest = (value: string): string => crypto().createHmac('sha256', key()).update(value).digest('hex');
  const seed = (): number => Number.parseInt(key().slice(0, 8), 16);
  const save = (line: string): void =>
    ifPossible(() => new Folder(folder.root, OWNER_ONLY).appendLines(LOCAL.fingerprints, line));
  const secrets = secretsByRoot.get(folder.root) ?? { digest, known: new KnownValues({ seed, digest, save }) };
  secretsByRoot.set(folder.root, secrets);
  secrets.known.load(ifPossible(() => folder.read(LOCAL.fingerprints)?.text) ?? '');
  return secrets;
}

/** A known value that `published` holds is left alone where it stands bare: it may be a teammate's own word. */
export function redactorFor(folder: Folder, published = ''): Redactor {
  let secrets: Secrets | undefined;
  return (text) => {
    secrets ??= secretsOf(folder);
    const { known, digest } = secrets;
    return redact(text, (secret) => digest(secret).slice(0, 4), {
      remember: (value, kind) => known.remember(value, kind),
      findIn: (part) => known.findIn(part).filter(({ start, end }) => !published.includes(part.slice(start, end))),
    });
  };
}
