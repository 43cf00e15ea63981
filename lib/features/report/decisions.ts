// The decisions, each with its labelled parts and what became of it.
import { type Item, statusOf, titleOf, turnOf, wordsOf } from '../../core/format/item.ts';
import { code } from '../../core/text/cut.ts';
import { bullet, itemBullet, section, view } from './markdown.ts';

const LABELS = {
  reason: 'why|reasons?|rationale',
  rejected: 'rejected(?: alternatives?)?|alternatives?(?: considered| rejected)?',
  constraint: 'constraints?',
};
const NAMED_LABELS = Object.entries(LABELS).map(([part, label]) => `(?<${part}>${label})`);
/** A label opens a line, a sentence or a bracket. Code spans are matched too, so that no label is found inside one. */
const LABEL = new RegExp(`\`[^\`]*\`|(?:\\n[-*+ ]*|(?<=[.;,!?] )|\\()\\**(?:${NAMED_LABELS.join('|')})\\**:\\**`, 'gi');

type Parts = { decision: string } & Partial<Record<keyof typeof LABELS, string>>;

export interface Decision extends Parts {
  item: Item;
  /** Absent also when what replaced it has since been forgotten. */
  replacement?: Item;
}

export function splitDecision(text: string): Parts {
  const labels = [...text.matchAll(LABEL)].filter(([found]) => !found.startsWith('`'));
  const parts: Parts = { decision: text.slice(0, labels[0]?.index).trim() };
  labels.forEach((label, index) => {
    const words = text.slice(label.index + label[0].length, labels[index + 1]?.index).trim();
    const part = Object.keys(LABELS).find((name) => label.groups?.[name]) as keyof typeof LABELS;
    parts[part] = `${parts[part] ?? ''} ${label[0].startsWith('(') ? words.replace(/\)\.?$/, '') : words}`.trim();
  });
  return parts;
}

/** What the agent filed from a turn gives way to the facts made from that turn, which can be corrected. */
export function decisionsAmong(items: readonly Item[]): Decision[] {
  const byId = new Map(items.map((item) => [item.id, item]));
  const decided = items.filter(({ section }) => section === 'decided');
  const worded = new Set(decided.flatMap(({ by, sources = [] }) => (by === 'model' ? sources : [])));
  return decided
    .filter(({ replacedBy }) => !replacedBy?.startsWith('dropped:'))
    .filter(({ id, by, isFact }) => isFact || by !== 'agent' || !worded.has(turnOf(id)))
    .map((item) => ({ ...splitDecision(wordsOf(item)), item, replacement: byId.get(item.replacedBy ?? '') }));
}

function decisionLines({ item, decision, replacement, ...parts }: Decision): string[] {
  const successor = replacement && `${replacement.text} (${replacement.date}, ${code(replacement.id)})`;
  const details = {
    ...parts,
    'last day': item.expires,
    'replaced by': item.replacedBy && (successor ?? 'an item that is no longer in the log'),
  };
  const lines = Object.entries(details).flatMap(([label, text]) => (text ? bullet(`${titleOf(label)}: ${text}`) : []));
  return [itemBullet(item, decision), ...lines.map((line) => `  ${line}`)];
}

export function decisionsMarkdown(decisions: readonly Decision[], today: string, preface: string[] = []): string {
  const stands = ({ item }: Decision): boolean => statusOf(item, today) === 'current';
  const ended = decisions.filter((decision) => !stands(decision));
  return view('Decisions', [
    ...preface,
    section('Standing', decisions.filter(stands).flatMap(decisionLines)),
    ...(ended.length > 0 ? [section('No longer standing', ended.flatMap(decisionLines))] : []),
  ]);
}
