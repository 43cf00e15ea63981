// Handoffs that bear on a prompt. Their files are only looked over, until one matches: parsing them is slow to load.
import { handoffFiles, orWarn } from '../handoff/files.ts';
import type { Hook } from '../session/run-hook.ts';
import { shortHash } from '../text/hash.ts';
import type { Evidence } from './evidence.ts';
import { handoffItem, passagesOf } from './prose.ts';
import type { Hit } from './search.ts';

export async function handoffReminders(
  { project, host, event }: Hook,
  evidence: Evidence,
  given: ReadonlySet<string>,
): Promise<Hit[]> {
  const lookup = { host, transcript: event.transcript };
  const mayMatch = (text = ''): boolean => evidence.atBest([...evidence.telling.placesIn(text).keys()]) > 0;
  const likely = handoffFiles(project, lookup).filter(({ folder, name }) => {
    const text = orWarn(undefined, () => folder.read(name))?.text ?? '';
    const head = `${name} ${/^description\s*:.*(?:\n[ \t].*)*/im.exec(text)?.[0] ?? ''}`;
    return (
      mayMatch(`${name} ${text}`) && ['', ...passagesOf(text)].some((passage) => evidence.of(`${head} ${passage}`) > 0)
    );
  });
  if (likely.length === 0) return [];

  // The briefing knows a handoff by a hash of the line that names it.
  const active = await (await import('../handoff/active.ts')).activeHandoffs(project, lookup);
  const wasNamed = (path: string): boolean =>
    active.some(({ line }) => line.endsWith(path) && given.has(shortHash(line, 10)));
  const paths = likely.flatMap(({ path }) => (wasNamed(path) ? [] : path));
  if (paths.length === 0) return [];
  const handoffs = await (await import('../handoff/read.ts')).readHandoffs(project, lookup);
  return handoffs.flatMap((handoff): Hit[] => {
    if (!paths.includes(handoff.path)) return [];
    const item = handoffItem(handoff, evidence.query, evidence.weights);
    const score = evidence.of(item.text);
    return score > 0 ? [{ item, score, source: 'handoff', handoff }] : [];
  });
}
