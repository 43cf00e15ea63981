// Which facts each kind of request shows, under which headings, the most needed first.
import { type Item, turnOf } from '../../old/memory/item.ts';
import { isLasting } from '../../old/memory/value.ts';
import { byTime } from '../text/time.ts';
import { wordSet } from '../text/words.ts';
import type { BatchTurn } from './batch.ts';
import { isUnplaced, type View } from './view.ts';

const MOST = { open: 40, session: 30, related: 20, fresh: 70, habits: 40, leftOff: 100 };

export type Group = [heading: string, items: Item[]];

const factsIn = ({ standing }: View): Item[] =>
  [...standing.values()]
    .filter(({ section, by, kind }) => section !== 'done' && by !== 'tool' && kind !== 'environment')
    .sort(byTime)
    .reverse();

export function knownForWriting(view: View, turns: readonly BatchTurn[]): Group[] {
  const [ids, sessions] = [new Set(turns.map(({ turn }) => turn)), new Set(turns.map(({ done }) => done.session))];
  // The model writes these turns and later ones afresh, and is not to lean on what the rules made of them.
  const isEarlier = (item: Item): boolean =>
    !ids.has(turnOf(item.id)) && turns.some(({ done }) => byTime(item, done) <= 0);
  const isShown = (item: Item): boolean => isEarlier(item) || !isGuess(item) || !!view.lockOn(item);
  const facts = factsIn(view).filter(isShown);
  const curated = facts.filter((item) => item.by === 'model' || isLasting(item));
  const said = turns.flatMap(({ lines }) => lines.map(({ text }) => text)).join(' ');
  return [
    ['Open work', facts.filter(({ section }) => section === 'pending').slice(0, MOST.open)],
    ['Long memory', view.page.filter(isShown)],
    ['From earlier in the session', curated.filter(({ session }) => sessions.has(session)).slice(0, MOST.session)],
    [
      'Older facts that may be related',
      mostRelated(
        curated.filter((item) => !view.page.includes(item)),
        said,
      ),
    ],
  ];
}

/** The host's own task list is no guess. */
export const isGuess = ({ by, kind, section }: Item): boolean =>
  (by === 'user' || by === 'agent') && section !== 'done' && kind !== 'note' && kind !== 'task';

export function knownForConsolidating(view: View): Group[] {
  const facts = factsIn(view).filter((item) => !view.lockOn(item));
  const fresh = facts.filter((item) => !item.seen && (isLasting(item) || isUnplaced(item)));
  const timesAsked = ({ sessions }: Item): number => sessions?.length ?? 1;
  const leftOff = facts.filter((item) => item.seen && isLasting(item) && !view.page.includes(item));
  const chosen = view.now.logged.flatMap(({ lines = [], replacedBy }) => (replacedBy ? [] : lines));
  const newWords = fresh.map(({ text }) => text).join(' ');
  const recurring = leftOff.filter((item) => timesAsked(item) > 1).sort((a, b) => timesAsked(b) - timesAsked(a));
  return [
    // New facts may have pushed lines off since, and have yet to earn their place.
    ['The page now', [...view.page, ...leftOff.filter(({ id }) => chosen.includes(id))]],
    ['New since the page was written', fresh.slice(-MOST.fresh)],
    ['Asked for in single tasks', facts.filter((it) => it.kind === 'habit' && !isLasting(it)).slice(0, MOST.habits)],
    [
      'Left off before',
      [...recurring, ...mostRelated(leftOff, newWords), ...leftOff]
        .filter((item, index, all) => all.indexOf(item) === index)
        .slice(0, MOST.leftOff),
    ],
  ];
}

/** By the share of a fact's words that the text has, a word counting for more the fewer facts have it. */
function mostRelated(facts: readonly Item[], text: string): Item[] {
  const said = wordSet(text);
  const wordsOf = facts.map((item) => [...wordSet([item.text, ...(item.when ?? [])].join(' '))]);
  const holders = new Map<string, number>();
  for (const word of wordsOf.flat()) holders.set(word, (holders.get(word) ?? 0) + 1);
  const worthOf = (words: string[]): number =>
    words.reduce((sum, word) => sum + Math.log(1 + facts.length / (holders.get(word) ?? 1)), 0);
  return wordsOf
    .map((words, index) => ({ index, share: worthOf(words.filter((word) => said.has(word))) / (worthOf(words) || 1) }))
    .filter(({ share }) => share > 0)
    .sort((a, b) => b.share - a.share)
    .slice(0, MOST.related)
    .flatMap(({ index }) => facts[index] ?? []);
}
