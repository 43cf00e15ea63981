// Handoffs as items. Their files are only looked over until one may match, since parsing them is slow.

import { alreadyRedacted } from '../../core/redact/redact.ts';
import type { Project } from '../../core/store/project.ts';
import { asSentence, cut } from '../../core/text/cut.ts';
import type { Item } from '../../old/memory/item.ts';
import { PASSAGE_LIMIT, passagesOf } from '../../old/memory/prose.ts';
import type { Memory } from '../../old/store/memory.ts';
import { type HandoffFile, handoffFiles, type Lookup, onePerTopic, orWarn } from '../handoff/files.ts';
import { type Handoff, topicOf } from '../handoff/handoff.ts';
import type { Term } from './query.ts';
import type { Ranking } from './rank.ts';

const PASSAGES_SHOWN = 2;

export type FoundHandoff = Pick<Handoff, 'topic' | 'status' | 'description' | 'body' | 'date' | 'path'>;

export interface Unparsed {
  topic: string;
  file: HandoffFile;
  /** Not redacted: never shown. */
  raw: string;
}

export const unparsedHandoffs = (project: Project, lookup: Lookup): Unparsed[] =>
  onePerTopic(handoffFiles(project, lookup).map((file) => ({ file, topic: topicOf(file.name) }))).map((each) => ({
    ...each,
    raw: orWarn(lookup.warnings, () => each.file.folder.read(each.file.name))?.text ?? '',
  }));

export async function parseHandoff({ file }: Unparsed, store: Memory): Promise<FoundHandoff | undefined> {
  const { loadHandoff } = await import('../handoff/load.ts');
  return store.tolerate(() => loadHandoff(file, store));
}

export const handoffId = ({ topic }: { topic: string }): string => `handoff-${topic}`;

/** A handoff as one item: its description, and the passages that add most to the match. */
export function handoffItem(handoff: FoundHandoff, ranking?: Ranking): Item {
  const { topic, status, description, body, date } = handoff;
  const head = asSentence(`Handoff ${topic} (${status})${description && `: ${cut(description, PASSAGE_LIMIT)}`}`);
  const text = [head, ...(ranking ? bestPassages(body, head, ranking) : [])].join(' … ');
  const standing = status === 'RESOLVED' ? { ticked: true } : { pin: true };
  return {
    id: handoffId(handoff),
    date,
    time: '',
    section: 'pending',
    text: alreadyRedacted(text),
    by: 'agent',
    ...standing,
  };
}

function bestPassages(body: string, head: string, ranking: Ranking): string[] {
  const { query } = ranking;
  const covered = new Set(query.termsHeldBy(head));
  const passages = passagesOf(body).map((text) => ({ text, held: query.termsHeldBy(text) }));
  const gain = (held: readonly Term[]): number => ranking.weightOf(held.filter((term) => !covered.has(term)));
  const chosen = new Set<(typeof passages)[number]>();
  while (chosen.size < PASSAGES_SHOWN) {
    const [best] = passages.filter(({ held }) => gain(held) > 0).sort((a, b) => gain(b.held) - gain(a.held));
    if (!best) break;
    chosen.add(best);
    for (const term of best.held) covered.add(term);
  }
  return passages.flatMap((passage) => (chosen.has(passage) ? passage.text : []));
}
