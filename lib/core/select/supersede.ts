// When a later decision plainly corrects an earlier one. In doubt both stay: a wrong replacement hides a true fact.
import type { Item, Provenance } from '../memory/item.ts';
import { coverage, sharedCount, wordSet } from '../text/words.ts';
import type { Cue } from './cue.ts';
import { cuesIn, hasAny, isOnly, splitAtCue, withoutCues } from './cues.ts';
import { sentencesOf } from './paragraphs.ts';

/** Words of choosing, which say nothing about what was chosen. */
const CHOOSING: Cue[] = [
  'use',
  'decision',
  'choiceLabel',
  'rule',
  'demand',
  'wish',
  'instead',
  'contrast',
  'stance',
  'filler',
  'yes',
  'no',
];
const VAGUE = new Set(
  'project repo repository codebase everywhere everyth go mov chos choos projet proyecto projekt'.split(' '),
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
const CLAUSE_BREAK = /[,;.] | because | since /;
const SCOPE = / (?:for|pour|para|für|для) (.*)/;
const MOVE =
  / (?:from|de|von|з|із) (.{1,60}?) (?:to|à|vers|a|auf|zu|на) |([\w.+-]+) ?から|从 ?(.{1,20}?) ?(?:切换|改|换|迁移)/;
const NEGATED = /\b(?:never|not|don['’]t|avoid|stop)\b/;

interface Choice {
  /** What it chooses and what for, without its reason. */
  chosen: string;
  topic: Set<string>;
  rejected: Set<string>;
  /** What follows "for". */
  scope: Set<string>;
}

/** Hiragana is grammar, and would make any two Japanese sentences alike. */
const topicWords = (text: string): Set<string> =>
  new Set(
    [...wordSet(withoutCues(text, CHOOSING).replace(/[\u3040-\u309f]/g, ' '))].filter((word) => !VAGUE.has(word)),
  );

function sidesOf(statement: string): [chosen: string, rejected: string] {
  const contrast = splitAtCue(statement, 'contrast');
  if (contrast) {
    const { before, phrase, after } = contrast;
    if (/[\u3040-\u309f]/.test(phrase)) return [after, before.split(/[、はに]/).at(-1) ?? ''];
    const rejected = after.split(CLAUSE_END)[0] ?? '';
    return [`${before} ${after.slice(rejected.length)}`, rejected];
  }
  const move =
    /switch|mov|migrat|chang|pass|cambi|gestellt|wechs|перей|切|変更|移行|从/.test(statement) &&
    MOVE.exec(` ${statement}`);
  if (move) return [` ${statement}`.replace(move[0], ' '), move[1] ?? move[2] ?? move[3] ?? ''];
  const swap =
    /\breplac\w+ (.{1,60}?) with /.exec(statement) ??
    /(?:, not|\bwe no longer|^(?:drop|ditch)) ([^,;.]+)/.exec(statement);
  return swap ? [statement.replace(swap[0], ' '), swap[1] ?? ''] : [statement, ''];
}

function choiceIn(text: string): Choice {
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
    topic: topicWords(chosen),
    rejected: topicWords(splitAtCue(rejected, 'reason')?.before ?? rejected),
    scope: topicWords(SCOPE.exec(chosen)?.[1] ?? ''),
  };
}

const choices = new WeakMap<Item, Choice>();

const namesIn = (text: string): string[] => text.split(/[^a-z]+/);

function rivalsOf({ chosen }: Choice): string[] {
  const names = namesIn(chosen);
  return RIVALS.flatMap((rivals) =>
    rivals.some((name) => names.includes(name)) ? rivals.filter((name) => !names.includes(name)) : [],
  );
}

/** `rivals` are the tools that the new choice gives up by itself; `isInstead` says that it gives up something unnamed. */
function corrects(choice: Choice, item: Item, rivals: readonly string[], isInstead: boolean): boolean {
  const old = choices.get(item) ?? choiceIn(item.text);
  choices.set(item, old);
  const isSameScope = sharedCount(choice.scope, old.scope) > 0;
  const isOtherScope = choice.scope.size > 0 && old.scope.size > 0 && !isSameScope;
  if (isOtherScope || NEGATED.test(old.chosen) || coverage(choice.topic, old.topic) === 1) return false;
  const namesMeans = hasAny(cuesIn(item.text), 'use', 'decision');
  const means = [...old.topic].slice(0, 3);
  if (choice.rejected.size > 0) {
    const isNamed = [...choice.rejected].filter((word) => old.topic.has(word) && !choice.topic.has(word));
    const isAbout =
      sharedCount(choice.topic, old.topic) > 0 || (namesMeans && isNamed.some((word) => means.includes(word)));
    return isNamed.length > 0 && coverage(choice.rejected, old.topic) >= 0.5 && isAbout;
  }
  if (!namesMeans) return false;
  if (namesIn(old.chosen.replace(SCOPE, '')).some((name) => rivals.includes(name))) return true;
  return isInstead && isSameScope && coverage(choice.scope, old.scope) === 1;
}

/** "Y instead of X", "we switched from X to Y" and "use Y instead" replace the decisions that chose X for that job. */
export function replacedDecisions(
  text: string,
  known: readonly Item[],
  by: Provenance = 'user',
  lastTurns: () => Item[] = () => [],
): Item[] {
  const cues = cuesIn(text);
  if (
    known.length === 0 ||
    !(hasAny(cues, 'use', 'decision', 'contrast', 'instead', 'stance') || text.includes(', not '))
  )
    return [];
  const choice = choiceIn(text);
  if (choice.topic.size + choice.rejected.size === 0 || NEGATED.test(choice.chosen)) return [];
  const isInstead = cues.has('instead');
  const rivals = isInstead || (by === 'user' && hasAny(cues, 'use', 'decision')) ? rivalsOf(choice) : [];
  const clues = choice.rejected.size > 0 ? [...choice.rejected] : [...rivals, ...(isInstead ? choice.scope : [])];
  const scope = [...choice.scope];
  const replaced = known.filter((old) => {
    const lowerCase = old.text.toLowerCase();
    const has = (word: string): boolean => lowerCase.includes(word);
    // Cheap tests first: nearly every item fails them.
    if (
      !clues.some(has) ||
      (scope.length > 0 && !scope.some(has) && SCOPE.test(lowerCase.split(CLAUSE_BREAK)[0] ?? ''))
    )
      return false;
    return corrects(choice, old, rivals, isInstead);
  });
  if (
    replaced.length > 0 ||
    !isInstead ||
    by !== 'user' ||
    choice.rejected.size + choice.scope.size > 0 ||
    choice.topic.size > 2
  )
    return replaced;
  // A bare "use Y instead" takes back what was chosen a moment ago.
  return lastTurns()
    .filter((old) => hasAny(cuesIn(old.text), 'use', 'decision') && coverage(choice.topic, wordSet(old.text)) < 1)
    .slice(-1);
}
