// The five sections of a handoff's body, under whatever headings people give them.
import { oneLine } from '../../core/text/cut.ts';
import { normalizeWords } from '../../core/text/words.ts';
import { type Block, blocksIn, LABEL_LEVEL, nest, outline, plainText, type Tree } from '../../old/outline.ts';

export const SECTION_TITLES = ['Diagnosis', 'Root causes', 'Wrong turns', 'Plan', 'Landmines'] as const;

export type SectionTitle = (typeof SECTION_TITLES)[number];

const NAMES: Record<SectionTitle, string> = {
  Diagnosis: 'diagnos[ie]s|problem|symptoms?|findings',
  'Root causes': 'root causes?|causes',
  'Wrong turns':
    'wrong turns?|dead ends?|ruled out|(?:failed|rejected) (?:attempts|approaches|hypotheses)|what (?:(?:was|we|i) tried|did(?:n t| not) work)',
  Plan: 'plan|next steps',
  Landmines: 'land ?mines?|gotchas|pitfalls|traps',
};
const PATTERNS = SECTION_TITLES.map((title) => ({
  title,
  whole: new RegExp(`^(?:(?:the|corrected|revised|current|fix|implementation) )?(?:${NAMES[title]})$`),
  start: new RegExp(`^(?:${NAMES[title]}) `),
}));
const NOTHING =
  /^(?:|none(?: yet| so far| known| recorded)?|nothing(?: yet| so far)?|no wrong turns(?: yet| so far)?|n a|tbd|todo)$/;

export interface Section {
  title: SectionTitle;
  heading: Block;
  blocks: Block[];
}

/** Within a section: a bullet with what hangs below it, a paragraph, a table row, or all under a subheading. */
export interface Point {
  text: string;
  markdown: string;
}

export function sectionsOf(body: string): Section[] {
  const sections: Section[] = [];
  let current: Section | undefined;
  for (const block of outline(body)) {
    const opened = openedBy(block, current);
    if (opened) sections.push(opened);
    const isOver = block.kind === 'heading' && block.depth <= Math.min(current?.heading.depth ?? 0, LABEL_LEVEL - 1);
    if (opened || isOver) current = opened;
    else current?.blocks.push(block);
  }
  return sections;
}

function openedBy(block: Block, current: Section | undefined): Section | undefined {
  const level = current?.heading.depth ?? LABEL_LEVEL;
  if (block.kind === 'heading') {
    // Below a section's heading, "Root cause" or "Plan B" is one of its own points.
    const isInside = level > 1 && block.depth > level;
    const title = titleNamed(block.text, !isInside && block.depth > 1);
    const isOwnPoint = isInside && current?.title === 'Wrong turns' && title !== block.text;
    return title && !isOwnPoint ? { title, heading: block, blocks: [] } : undefined;
  }
  // A document without headings may say "Diagnosis: the pool is too small."
  if (block.kind !== 'paragraph' || level < LABEL_LEVEL) return undefined;
  const [, label = '', text = ''] = /^([^:]{1,30}): (.*)/.exec(plainText(block.text)) ?? [];
  const title = titleNamed(label, false);
  return title && { title, heading: { ...block, depth: LABEL_LEVEL }, blocks: [{ ...block, text }] };
}

function titleNamed(heading: string, mayGoOn: boolean): SectionTitle | undefined {
  const name = normalizeWords(heading.replace(/\(.*/, '')).replace(/^\d+ /, '');
  return PATTERNS.find(({ whole, start }) => whole.test(name) || (mayGoOn && start.test(name)))?.title;
}

export function pointsOf(body: string, title: SectionTitle): Point[] {
  const lines = body.split('\n');
  return sectionsOf(body)
    .filter((section) => section.title === title)
    .flatMap(({ heading, blocks }) => nest(blocks).map((tree) => toPoint(tree, heading, lines)))
    .filter(({ text }) => !NOTHING.test(normalizeWords(text) || text.replace(/[-–—….\s]/g, '')));
}

function toPoint(first: Tree, heading: Block, lines: readonly string[]): Point {
  const group = blocksIn(first);
  const text = oneLine(group.map(({ kind, text }) => (kind === 'heading' ? `${text}:` : plainText(text))).join(' '));
  const standsAlone = first.kind !== 'row' && first.start !== heading.start;
  const own = lines.slice(first.start, group.at(-1)?.end).map((line) => line.trimEnd());
  return { text, markdown: standsAlone ? own.join('\n') : `- ${text}` };
}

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
