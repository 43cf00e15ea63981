// A note's flags, which the `note` command and `/remember` share.
import { SECTIONS, type Section } from '../../core/format/item.ts';
import { dateFrom, oneOf } from '../../core/text/flag-values.ts';

export interface Note {
  text: string;
  section?: Section;
  pin?: boolean;
  replaces?: string;
  /** A date. */
  expires?: string;
  /** For all of this person's projects. */
  isPersonal?: boolean;
  session?: string;
  by?: 'user' | 'agent';
}

export type NoteFlags = Partial<Record<'section' | 'replaces' | 'expires' | 'scope', string>> & { pin?: boolean };

export const noteFrom = (text: string, flags: NoteFlags): Note => ({
  text,
  section: flags.section === undefined ? undefined : oneOf('--section', flags.section, SECTIONS),
  pin: flags.pin,
  replaces: flags.replaces,
  expires: flags.expires === undefined ? undefined : dateFrom('--expires', flags.expires, 'ahead'),
  isPersonal: oneOf('--scope', flags.scope ?? 'project', ['project', 'user']) === 'user',
});

const FLAG = String.raw`--(?:pin|(section|replaces|expires|scope)(?:=|\s+)(\S+))`;
const FIRST_FLAG = new RegExp(String.raw`^${FLAG}(?:\s+|$)`);
const LAST_FLAG = new RegExp(String.raw`\s${FLAG}$`);
const END_OF_FLAGS = /^--\s+/;

/** No shell has split what is typed to the agent. Flags stand before or after the text; after `--` all is text. */
export function typedNote(typed: string, flags: NoteFlags = {}): Note {
  if (END_OF_FLAGS.test(typed)) return noteFrom(typed.replace(END_OF_FLAGS, ''), flags);
  const pattern = FIRST_FLAG.test(typed) ? FIRST_FLAG : LAST_FLAG;
  const [flag, name = 'pin', value = true] = pattern.exec(typed) ?? [];
  return flag ? typedNote(typed.replace(pattern, '').trim(), { ...flags, [name]: value }) : noteFrom(typed, flags);
}
