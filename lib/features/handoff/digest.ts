// What the briefing needs of one handoff, small enough to cache.
import type { Store } from '../../core/store/store.ts';
import { count, cut } from '../../core/text/cut.ts';
import type { HandoffFile } from './files.ts';
import { type Loaded, loadHandoff, openingOf } from './load.ts';
import { pointsOf, type SectionTitle } from './sections.ts';

const LIMITS = { description: 200, diagnosis: 320, entry: 220 };
const MOST_WRONG_TURNS = 6;

export type Digest = Omit<Loaded, 'body' | 'isReadOnly' | 'commit' | 'revisions'> & {
  version: string;
  revisions: number;
  findings: string[];
};

export function digestOf(file: HandoffFile, version: string, store: Store): Digest | undefined {
  const loaded = loadHandoff(file, store);
  if (!loaded) return undefined;
  const { body, isReadOnly, commit, description, revisions, ...rest } = loaded;
  return {
    ...rest,
    version,
    description: cut(description, LIMITS.description),
    revisions: revisions.length,
    findings: loaded.status === 'RESOLVED' ? [] : findingsIn(openingOf(body), loaded.topic, description),
  };
}

function findingsIn(body: string, topic: string, description: string): string[] {
  const texts = (title: SectionTitle): string[] => pointsOf(body, title).map(({ text }) => text);
  const diagnosis = cut(texts('Diagnosis').join(' '), LIMITS.diagnosis);
  const [cause] = texts('Root causes');
  const wrongTurns = texts('Wrong turns');
  const unlisted = wrongTurns.length - MOST_WRONG_TURNS;
  return [
    diagnosis && diagnosis !== description && `${topic}, diagnosis: ${diagnosis}`,
    ...wrongTurns.slice(-MOST_WRONG_TURNS).map((text) => `${topic}, wrong turn: ${cut(text, LIMITS.entry)}`),
    unlisted > 0 && `${topic}: ${count(unlisted, 'more wrong turn')} in the file.`,
    cause && `${topic}, likeliest cause: ${cut(cause, LIMITS.entry)}`,
  ].filter((line): line is string => !!line);
}
