import { Folder, LOCAL, OWNER_ONLY } from '#system';
import { ifPossible } from '#text';
import { KnownValues } from '../redact/recurrences.ts';
import { createRedactor, type Redactor } from '../redact/redact.ts';

const KEY_LENGTH = 64;

/** Loaded only when a secret turns up: it costs a hook several milliseconds. */
const crypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');

/** Without the key, nobody can test a guess against a fingerprint. */
export function fingerprintKey(folder: Folder): string {
  const stored = ifPossible(() => folder.read(LOCAL.key)?.text);
  if (stored?.length === KEY_LENGTH) return stored;
  const fresh = crypto().randomBytes(32).toString('hex');
  ifPossible(() => new Folder(folder.root, OWNER_ONLY).write(LOCAL.key, fresh));
  return fresh;
}

/** A known value that `published` holds is left alone where it stands bare: it may be a teammate's own word. */
export function redactorFor(folder: Folder, published = ''): Redactor {
  let [loadedKey, isLoaded] = ['', false];
  const key = (): string => {
    loadedKey ||= fingerprintKey(folder);
    return loadedKey;
  };
  const digest = (value: string): string => crypto().createHmac('sha256', key()).update(value).digest('hex');
  const seed = (): number => Number.parseInt(key().slice(0, 8), 16);
  const save = (line: string): void =>
    ifPossible(() => new Folder(folder.root, OWNER_ONLY).appendLines(LOCAL.fingerprints, line));
  const known = new KnownValues({ seed, digest, save });
  const loaded = (): KnownValues => {
    if (!isLoaded) known.load(ifPossible(() => folder.read(LOCAL.fingerprints)?.text) ?? '');
    isLoaded = true;
    return known;
  };
  return createRedactor({
    fingerprint: (secret) => digest(secret).slice(0, 4),
    remember: (value, kind) => loaded().remember(value, kind),
    findIn: (text) => loaded().findIn(text, published),
  });
}
