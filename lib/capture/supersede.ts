// When a later fact plainly corrects an earlier one. In doubt both stay: a wrong replacement hides a true fact.
import type { Item } from '../memory/item.ts';
import { contentWords, coverage, isCjk, sharedCount, wordSet } from '../text/words.ts';
import { cuesIn, splitAtCue } from './cues.ts';

/** Words of choosing, which say nothing about what was chosen. */
const VERBS = wordSet(
  'use using keep go going switch move chose choose decided decision actually prefer always instead rather project repo stick ok no yes',
);
const CLAUSE_END =
  /[,;:(，。、；]|\.(?: |$)| (?:because|since|so|as|for|in|on|when|to|parce|car|porque|weil|бо|тому)\b/;

const topicWords = (text: string): Set<string> => new Set([...wordSet(text)].filter((word) => !VERBS.has(word)));
const withoutReason = (text: string): string =>
  text.split(/\b(?:because|since|why:|rejected:)|\.(?: |$)|[;。]|, (?:it|as|which)\b/i)[0] ?? text;

interface Contrast {
  /** The statement without the rejected part and without its reason. */
  chosen: string;
  rejected: string;
}

function contrastIn(text: string): Contrast {
  const lowerCase = text.toLowerCase();
  const moved = /\b(?:switch|mov|migrat|chang)\w* (?:\w+ ){0,4}?(?:away )?from (.{1,60}?) to /.exec(lowerCase);
  if (moved)
    return {
      rejected: moved[1] ?? '',
      chosen: withoutReason(lowerCase.slice(moved.index).replace(`from ${moved[1]} to`, '')),
    };
  const cue = splitAtCue(text, 'contrast')?.phrase ?? (lowerCase.includes(', not ') ? ', not ' : undefined);
  const at = cue ? lowerCase.indexOf(cue) : -1;
  if (!cue || at < 0) return { chosen: withoutReason(lowerCase), rejected: '' };
  const before =
    lowerCase
      .slice(0, at)
      .split(/\. |。/)
      .at(-1) ?? '';
  const after = lowerCase.slice(at + cue.length);
  if (isCjk(cue) && /[\u3040-\u309f]/.test(cue))
    return { rejected: before.split(/[、は]/).at(-1) ?? '', chosen: after };
  const rejected = after.split(CLAUSE_END)[0] ?? '';
  return { rejected, chosen: `${before} ${withoutReason(after.slice(rejected.length))}` };
}

/** "Y instead of X" replaces the decision that chose X for the same purpose. */
export function replacedDecisions(text: string, known: readonly Item[]): Item[] {
  const { chosen, rejected } = contrastIn(text);
  const [gone, wanted] = [topicWords(rejected), topicWords(chosen)];
  const isBare = gone.size === 0;
  if (wanted.size === 0 || (isBare && !/\binstead\b/i.test(text))) return [];
  const matches = known.filter((item) => {
    if (item.section !== 'decided') return false;
    const lowerCase = item.text.toLowerCase();
    if (!isBare && ![...gone].every((word) => lowerCase.includes(word))) return false;
    const old = topicWords(contrastIn(item.text).chosen);
    if (coverage(wanted, old) === 1) return false;
    if (isBare) return sharesFrame(chosen, item.text, wanted, old);
    if (coverage(gone, old) < 1 || /\b(?:never|not|don't|avoid)\b/.test(contrastIn(item.text).chosen)) return false;
    const purpose = new Set([...old].filter((word) => !gone.has(word)));
    return purpose.size === 0 || wanted.size <= gone.size || sharedCount(purpose, wanted) > 0;
  });
  return isBare ? matches.slice(-1) : matches;
}

/** With a bare "instead": the same verb, and either the same purpose or a near namesake (npm, pnpm). */
function sharesFrame(chosen: string, oldText: string, wanted: Set<string>, old: Set<string>): boolean {
  if (!contentWords(chosen).includes('use') || !contentWords(oldText).includes('use')) return false;
  const isNamesake = [...old].some(
    (word) => word.length > 2 && [...wanted].some((other) => other !== word && other.endsWith(word)),
  );
  return isNamesake || (old.size > 1 && sharedCount(old, wanted) >= old.size - 1);
}

/** The earlier diagnosis that this statement overturns. */
export function overturnedCause(text: string, known: readonly Item[]): Item | undefined {
  const cues = cuesIn(text);
  const denied = /\b(?:not|n't) (?:caused by |the |a )?([^,;.:]{3,60})/i.exec(text)?.[1] ?? '';
  const isOverturning =
    cues.has('ruledOut') || (cues.has('correction') && (denied !== '' || /wrong|real|actual /i.test(text)));
  if (!isOverturning) return undefined;
  const ignored = wordSet('root cause caused problem issue bug found not actually real test fail');
  const telling = (some: string): Set<string> => new Set([...wordSet(some)].filter((word) => !ignored.has(word)));
  const [words, deniedWords] = [telling(text), telling(denied)];
  return known.findLast((item) => {
    if (item.kind !== 'cause') return false;
    const old = telling(item.text);
    const isDenied = deniedWords.size > 0 && coverage(deniedWords, old) >= 0.6;
    return isDenied || (sharedCount(old, words) >= 2 && coverage(old, words) >= (cues.has('correction') ? 0.25 : 0.5));
  });
}
