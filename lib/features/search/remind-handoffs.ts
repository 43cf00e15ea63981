import type { Hook } from '../../core/capture/hook.ts';
import { PASSAGE_LIMIT } from '../../core/memory/prose.ts';
import type { Memory } from '../../core/store/memory.ts';
import { shortHash } from '../../core/text/hash.ts';
import type { Evidence } from './evidence.ts';
import { handoffId, handoffItem, parseHandoff, unparsedHandoffs } from './handoffs.ts';
import type { Hit } from './search.ts';

const MOST_PARSED = 4;

/** The handoffs that bear on a prompt, and that the session has not been told of. */
export async function handoffReminders(
  { project, host, event }: Hook,
  store: Memory,
  evidence: Evidence,
  given: ReadonlySet<string>,
): Promise<Hit[]> {
  const lookup = { host, transcript: event.transcript };
  const likely = unparsedHandoffs(project, lookup).filter(({ topic, raw }) => {
    const title = `${topic} ${/^description\s*:(.*(?:\n[ \t].*)*)/im.exec(raw)?.[1] ?? ''}`;
    return !given.has(handoffId({ topic })) && evidence.isInDocument(title, raw, PASSAGE_LIMIT);
  });
  if (likely.length === 0) return [];

  // The briefing knows a handoff by a hash of the line that names it.
  const active = given.size > 0 ? await (await import('../handoff/active.ts')).activeHandoffs(project, lookup) : [];
  const named = active.flatMap(({ line }) => (given.has(shortHash(line, 10)) ? line : []));
  const unnamed = likely.filter(({ file }) => !named.some((line) => line.endsWith(file.path)));
  const hits: Hit[] = [];
  for (const unparsed of unnamed.slice(0, MOST_PARSED)) {
    const handoff = await parseHandoff(unparsed, store);
    const item = handoff && handoffItem(handoff, evidence.query, evidence.weights);
    if (item) hits.push({ item, score: evidence.of(item.text), source: 'handoff', handoff });
  }
  return hits.filter(({ score }) => score > 0);
}
