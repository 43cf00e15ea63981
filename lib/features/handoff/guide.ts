// What belongs in each section, for whoever writes a handoff.
import type { SectionTitle } from './sections.ts';

export const GUIDANCE: Record<SectionTitle, string> = {
  Diagnosis: 'What is wrong, as now understood, in the first sentence. Then the measurements that show it.',
  'Root causes': 'Ranked, the likeliest first, each with its path from the project root and its line.',
  'Wrong turns': 'One bullet each: what was tried or believed, and why it was rejected.',
  Plan: 'Numbered steps, then the acceptance criteria, then the command that verifies them.',
  Landmines: 'What looks safe and is not.',
};

export const hintFor = (title: SectionTitle): string => `<!-- ${GUIDANCE[title]} -->`;

/** The hints of a draft are not part of the handoff. */
export const withoutHints = (text: string): string =>
  Object.values(GUIDANCE).reduce(
    (rest, hint) => rest.replaceAll(`<!-- ${hint} -->\n`, '').replaceAll(`<!-- ${hint} -->`, ''),
    text,
  );
