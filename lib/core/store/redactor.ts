import { type Redactor, redact } from '../redact/redact.ts';
import type { Folder } from './folder.ts';
import { LOCAL } from './layout.ts';

const crypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');

/** The key never leaves this machine, so a shared fingerprint cannot be tested against guesses. */
export function fingerprintKey(folder: Folder): string {
  const fresh = crypto().randomBytes(32).toString('hex');
  try {
    const stored = folder.read(LOCAL.key)?.text;
    if (stored?.length === fresh.length) return stored;
    folder.write(LOCAL.key, fresh);
  } catch {
    // A key that cannot be kept still hides the secret; it is only not recognised next time.
  }
  return fresh;
}

/** The key, and node:crypto with it, is loaded only when a secret turns up. */
export function redactorFor(folder: Folder): Redactor {
  let key: string | undefined;
  const fingerprint = (secret: string): string => {
    key ??= fingerprintKey(folder);
    return crypto().createHmac('sha256', key).update(secret).digest('hex').slice(0, 4);
  };
  return (text) => redact(text, fingerprint);
}
