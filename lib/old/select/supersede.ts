// When a later statement plainly corrects an earlier one. In doubt both stay: a wrong replacement hides a true fact.

import { coverage, sharedCount, wordSet } from '../../core/text/words.ts';
import { memoized } from '../memo.ts';
import { type Item, type Provenance, turnOf } from '../memory/item.ts';
import type { Cue } from './cue-table.ts';
import { cuesIn, hasAny, isOnly, splitAtCue, withoutCues } from './cues.ts';
import { sentencesOf } from './paragraphs.ts';

/** Words of choosing, which say nothing about what was chosen. */
const CHOOSING: Cue[] = ['use', 'decision', 'choiceLabel', 'standing', 'negation', 'instead', 'contrast', 'filler'];
const VAGUE = wordSet(
  'project repo codebase everywhere need go moving test fail tried theory hypothesis earlier first',
);

/** A project uses one of each for a job, so choosing one gives up the others. */
const RIVALS = [
  'npm pnpm yarn bun',
  'pip poetry uv pipenv conda',
  'jest vitest mocha',
  'pytest unittest',
  'webpack vite rollup esbuild parcel',
  'postgres postgresql mysql mariadb sqlite mongodb',
  'tabs spaces',
  'maven gradle',
].map((names) => names.split(' '));

const CLAUSE_END = /[,;:(，。、；]|\.(?: |$)| [-–—→] | (?:as|in|on|when|to|for|pour|para|für|для) /;
const SCOPE = / (?:for|pour|para|für|для) (.*)/;
const PLACE = / (?:in|on|dans|en|у|в) (.*)/;
const MOVE =
  / (?:from|de|von|з|із) (.{1,60}?) (?:to|à|vers|a|auf|zu|на) |([\w.+-]+) ?から|从 ?(.{1,20}?) ?(?:切换|改|换|迁移)/;
const DENIAL = /(?:, not|\b(?:is|was|it['’]s) not|\b(?:is|was)n['’]t) (?:caused by |due to )?([^,;.:—]{3,60})/i;

interface Choice {
  /** What it chooses and what for, without its reason. */
  chosen: string;
  isNegated: boolean;
  topic: Set<string>;
  rejected: Set<string>;
  /** What follows "for". */
  scope: Set<string>;
  /** What follows "in" or "on". */
  place: Set<string>;
}

/** Hiragana is grammar, and would make any two Japanese sentences alike. */
function topicWords(text: string, cues = CHOOSING): Set<string> {
  const words = wordSet(withoutCues(text, ...cues).replace(/[\u3040-\u309f]/g, ' '));
  return new Set([...words].filter((word) => !VAGUE.has(word)));
}

function sidesOf(statement: string): [chosen: string, rejected: string] {
  const contrast = splitAtCue(statement, 'contrast');
  if (contrast) {
    const { before, phrase, after } = contrast;
    if (/[\u3040-\u309f]/.test(phrase)) return [after, before.split(/[、はに]/).at(-1) ?? ''];
    const rejected = after.split(CLAUSE_END)[0] ?? '';
    return [`${before} ${after.slice(rejected.length)}`, rejected];
  }
  const swap =
    (cuesIn(statement).has('decision') ? MOVE.exec(statement) : null) ??
    /\breplac\w+ (.{1,60}?) with |(?:, not|\bwe no longer(?! need to| have to)|^drop) ([^,;.]+)/.exec(statement);
  return swap ? [statement.replace(swap[0], ' '), swap.slice(1).find(Boolean) ?? ''] : [statement, ''];
}

const choiceIn = memoized((text): Choice => {
  const sentences = sentencesOf(text.toLowerCase());
  const isChoice = (some: string): boolean =>
    hasAny(cuesIn(some), 'use', 'decision', 'contrast', 'instead') && !isOnly(some, 'decision', 'filler');
  const sentence = sentences.slice(0, 2).find(isChoice) ?? sentences[0] ?? '';
  const [statement, rejected] = sidesOf(sentence.split(/; |, (?:it|as|which) /)[0] ?? '');
  const reason = splitAtCue(statement, 'reason');
  const isReasonFirst = reason && (reason.before.trim() === '' || /[\u3040-\u309f]/.test(reason.phrase));
  const chosen = isReasonFirst ? reason.after : (reason?.before ?? statement);
  return {
    chosen,
    isNegated: cuesIn(chosen).has('negation'),
    topic: topicWords(chosen),
    rejected: topicWords(splitAtCue(rejected, 'reason')?.before ?? rejected),
    scope: topicWords(SCOPE.exec(chosen)?.[1] ?? ''),
    place: topicWords(PLACE.exec(chosen)?.[1] ?? ''),
  };
});

function areRivals(chosen: string, old: string): boolean {
  const [names = [], oldNames = []] = [chosen, old.replace(SCOPE, '')].map((text) => text.split(/[^a-z]+/));
  const given = (rivals: string[]): string[] =>
    rivals.filter((name) => oldNames.includes(name) && !names.includes(name));
  return RIVALS.some((rivals) => rivals.some((name) => names.includes(name)) && given(rivals).length > 0);
}

/** Each further word narrows a scope: "tests" covers "unit tests", and no words cover everything. */
const covers = (wide: Set<string>, narrow: Set<string>): boolean => sharedCount(wide, narrow) === wide.size;
const isNested = (one: Set<string>, other: Set<string>): boolean => covers(one, other) || covers(other, one);

/** A cheap test before `corrects`, which nearly every item fails. */
function mayCorrect({ chosen, topic, rejected, scope }: Choice, old: string): boolean {
  const shareOf = (words: Set<string>): number => [...words].filter((word) => old.includes(word)).length / words.size;
  if (rejected.size > 0) return shareOf(rejected) >= 0.5;
  const isRival = (names: string[]): boolean =>
    [chosen, old].every((text) => names.some((name) => text.includes(name)));
  return shareOf(topic) === 1 || shareOf(scope) === 1 || RIVALS.some(isRival);
}

/** `isInstead` says that the new choice gives up something that it does not name. */
function corrects(choice: Choice, item: Item, by: Provenance, isInstead: boolean): boolean {
  const old = choiceIn(item.text);
  const isRepeated = coverage(choice.topic, old.topic) === 1;
  if (choice.isNegated !== old.isNegated) return isRepeated && coverage(old.topic, choice.topic) === 1;
  const isSameScope = sharedCount(choice.scope, old.scope) > 0;
  if (choice.isNegated || isRepeated || (choice.scope.size > 0 && old.scope.size > 0 && !isSameScope)) return false;
  const namesMeans = hasAny(cuesIn(item.text), 'use', 'decision');
  if (choice.rejected.size > 0) {
    const named = [...old.topic].findIndex((word) => choice.rejected.has(word) && !choice.topic.has(word));
    const isAbout = sharedCount(choice.topic, old.topic) > 0 || (namesMeans && named < 3);
    return named >= 0 && isAbout && coverage(choice.rejected, old.topic) >= 0.5;
  }
  const isSameJob =
    isInstead || (by === 'user' && isNested(choice.scope, old.scope) && covers(choice.place, old.place));
  if (namesMeans && isSameJob && areRivals(choice.chosen, old.chosen)) return true;
  return namesMeans && isInstead && isSameScope && coverage(choice.scope, old.scope) === 1;
}

/** "Y instead of X", "we switched from X to Y" and "use Y instead" replace the decisions that chose X for that job. */
export function replacedDecisions(
  text: string,
  known: readonly Item[],
  by: Provenance = 'user',
  lastTurns: () => Item[] = () => [],
): Item[] {
  const cues = cuesIn(text);
  if (known.length === 0 || !hasAny(cues, 'use', 'decision', 'contrast', 'instead', 'negation', 'standing', 'change'))
    return [];
  const choice = choiceIn(text);
  const near = known.filter((old) => mayCorrect(choice, old.text.toLowerCase()));
  const replaced = near.filter((old) => corrects(choice, old, by, cues.has('instead')));
  const isBare = choice.rejected.size + choice.scope.size === 0 && choice.topic.size > 0 && choice.topic.size <= 2;
  if (replaced.length > 0 || !isBare || choice.isNegated || !cues.has('instead') || by !== 'user') return replaced;
  // A bare "use Y instead" takes back what was chosen a moment ago.
  return lastTurns()
    .filter((old) => hasAny(cuesIn(old.text), 'use', 'decision') && coverage(choice.topic, wordSet(old.text)) < 1)
    .slice(-1);
}

const findingWords = (text: string): Set<string> =>
  topicWords(text, ['cause', 'diagnosis', 'correction', 'ruledOut', 'negation', 'filler', 'reason']);

/** What the text says was not to blame. */
const clearedIn = (text: string): Set<string>[] =>
  sentencesOf(text).flatMap((sentence) => {
    const { before = '', after = '' } = splitAtCue(sentence, 'ruledOut') ?? {};
    const clauses = [before.split(/[,;:，、]/).findLast((clause) => clause.trim()), after.split(/[,;，]| because /)[0]];
    return [...clauses, DENIAL.exec(sentence)?.[1]].map((words = '') => findingWords(words));
  });

/** The diagnosis that a finding rules out or corrects. `causes` still stand; `lastTurns` are the session's latest. */
export function overturnedCause(item: Item, causes: readonly Item[], lastTurns: readonly Item[]): Item | undefined {
  const isCorrection = cuesIn(item.text).has('correction');
  const [cleared, words] = [clearedIn(item.text), findingWords(item.text)];
  if (!isCorrection && cleared.every(({ size }) => size === 0)) return undefined;
  return causes.findLast((cause) => {
    // A turn's summary lists what was ruled out beside what was found.
    if (!isCorrection && turnOf(cause.id) === turnOf(item.id)) return false;
    const old = findingWords(sentencesOf(cause.text).slice(0, 2).join(' ').replace(DENIAL, ''));
    if (cleared.some((subject) => coverage(subject, old) >= 0.6)) return true;
    const isSameMatter = lastTurns.includes(cause) || (sharedCount(old, words) >= 2 && coverage(old, words) >= 0.25);
    return isCorrection && isSameMatter && coverage(words, old) < 0.7;
  });
}
