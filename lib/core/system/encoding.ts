// Files as people save them: read as plain text, written back the way they were found.
import { isUtf8 } from 'node:buffer';

type Style = { encoding: 'utf-8' | 'utf-16le' | 'utf-16be'; bom: boolean; crlf: boolean };
/** `isLossy`: it is not the text that its encoding promises, so writing it back would damage it. */
export type Decoded = { text: string; style: Style; isLossy: boolean };

export const PLAIN: Style = { encoding: 'utf-8', bom: false, crlf: false };

const BOMS: Record<string, Style['encoding']> = { efbb: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

export function decode(bytes: Buffer): Decoded {
  const marked = BOMS[bytes.toString('hex', 0, 2)];
  const encoding = marked ?? 'utf-8';
  // For UTF-8, a decoder takes several times as long.
  const raw = encoding === 'utf-8' ? bytes.toString('utf8', marked ? 3 : 0) : new TextDecoder(encoding).decode(bytes);
  // Mixed line endings stay in the text, so that each line keeps its own.
  const crlf = bytes.includes(13) && raw.includes('\r\n') && !/(?<!\r)\n/.test(raw);
  return {
    text: crlf || !raw.includes('\n') ? raw.replace(/\r\n?/g, '\n') : raw,
    style: { encoding, bom: marked !== undefined, crlf },
    isLossy: encoding === 'utf-8' ? !isUtf8(bytes) || raw.slice(0, 2).includes('\0') : bytes.length % 2 === 1,
  };
}

export function encode(text: string, { encoding, bom, crlf }: Style): Buffer {
  const raw = (bom ? '\ufeff' : '') + (crlf ? text.replaceAll('\n', '\r\n') : text);
  return encoding === 'utf-16be' ? Buffer.from(raw, 'utf-16le').swap16() : Buffer.from(raw, encoding);
}
