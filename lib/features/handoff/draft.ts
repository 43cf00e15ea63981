// A first draft, filled from what memory holds on a topic.

import { byTime } from '../../core/text/time.ts';
import { sharedCount, wordSet } from '../../core/text/words.ts';
import { type Item, isLive, turnOf } from '../../old/memory/item.ts';
import type { Resolved } from '../../old/memory/resolve.ts';
import { hintFor, SECTION_TITLES, type SectionTitle } from './sections.ts';

const PER_SECTION = 8;

export function draftHandoff(topic: string, { logged, stands, isDeleted, today }: Resolved): string {
  const related = relatedTo(topic, logged)
    .filter((item) => !isDeleted(item))
    .sort(byTime);
  const explained = new Set(related.flatMap(({ kind, replaces = [] }) => (kind === 'wrong-turn' ? replaces : [])));
  const sections = SECTION_TITLES.map((title) => {
    const own = related.filter(
      (item) => !explained.has(item.id) && (item.section !== 'done' || stands(item)) && placeOf(item, today) === title,
    );
    const lines = [...new Set(own.map(lineOf))].slice(-PER_SECTION);
    return [`## ${title}`, '', hintFor(title), ...lines].join('\n');
  });
  return ['---\ndescription:\nstatus: PLANNED\n---', `# Handoff: ${topic.replaceAll('-', ' ')}`, ...sections].join(
    '\n\n',
  );
}

/** Items with at least half of the topic's words, and the rest of their turns: a cause seldom repeats the symptom. */
function relatedTo(topic: string, items: readonly Item[]): Item[] {
  const words = wordSet(topic);
  const scores = items.map(({ text, files = [], branch }) =>
    sharedCount(words, wordSet([text, branch, ...files].join(' '))),
  );
  const needed = Math.max(1, Math.ceil(words.size / 2));
  const turns = new Set(items.flatMap(({ id }, index) => ((scores[index] ?? 0) >= needed ? turnOf(id) : [])));
  return items.filter(({ id }) => turns.has(turnOf(id)));
}

function placeOf(item: Item, today: string): SectionTitle | undefined {
  if (item.replacedBy) return item.section === 'decided' || item.kind === 'cause' ? 'Wrong turns' : undefined;
  if (!isLive(item, today)) return undefined;
  if (item.kind === 'wrong-turn') return 'Wrong turns';
  if (item.kind === 'cause') return 'Root causes';
  if (item.kind === 'environment' || item.kind === 'blocker') return 'Landmines';
  return item.section === 'pending' || item.section === 'decided' ? 'Plan' : 'Diagnosis';
}

function lineOf({ text, date, section, replacedBy }: Item): string {
  const label = replacedBy ? 'Since replaced: ' : section === 'decided' ? 'Decided: ' : '';
  return `- ${label}${text.replace(/^Wrong turn: /, '')} (${date})`;
}
