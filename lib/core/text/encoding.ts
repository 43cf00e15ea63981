// Files as people save them: read as plain text, written back the way they were found.
import { isUtf8 } from 'node:buffer';

export interface Style {
  encoding: 'utf8' | 'utf16le' | 'utf16be';
  bom: boolean;
  crlf: boolean;
}

export interface Decoded {
  text: string;
  style: Style;
  /** Some bytes could not be read, so writing the text back would lose them. */
  isLossy: boolean;
}

export const PLAIN: Style = { encoding: 'utf8', bom: false, crlf: false };

function encodingOf(bytes: Buffer): Style['encoding'] {
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] && bytes[1] === 0 && bytes[3] === 0)) return 'utf16le';
  if ((bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[1] && bytes[2] === 0)) return 'utf16be';
  return 'utf8';
}

export function decode(bytes: Buffer): Decoded {
  const encoding = encodingOf(bytes);
  const whole = bytes.subarray(0, encoding === 'utf8' ? bytes.length : bytes.length & ~1);
  const raw = encoding === 'utf16be' ? Buffer.from(whole).swap16().toString('utf16le') : whole.toString(encoding);
  const bom = raw.startsWith('\ufeff');
  const unmarked = bom ? raw.slice(1) : raw;
  // Mixed line endings stay in the text, so that each line keeps its own.
  const crlf = unmarked.includes('\r\n') && !/(?<!\r)\n/.test(unmarked);
  const text = crlf
    ? unmarked.replaceAll('\r\n', '\n')
    : unmarked.includes('\n')
      ? unmarked
      : unmarked.replaceAll('\r', '\n');
  return {
    text,
    style: { encoding, bom, crlf },
    isLossy: encoding === 'utf8' ? !isUtf8(bytes) : whole.length < bytes.length,
  };
}

export function encode(text: string, { encoding, bom, crlf }: Style): Buffer {
  const raw = (bom ? '\ufeff' : '') + (crlf ? text.replaceAll('\n', '\r\n') : text);
  return encoding === 'utf16be' ? Buffer.from(raw, 'utf16le').swap16() : Buffer.from(raw, encoding);
}
