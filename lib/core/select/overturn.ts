// When a later finding shows an earlier diagnosis to be wrong.
import { type Item, turnOf } from '../memory/item.ts';
import { coverage, sharedCount, wordSet } from '../text/words.ts';
import type { Cue } from './cue.ts';
import { cuesIn, hasAny, splitAtCue, withoutCues } from './cues.ts';
import { sentencesOf } from './paragraphs.ts';

const DIAGNOSING: Cue[] = ['cause', 'diagnosis', 'correction', 'ruledOut', 'filler', 'reason'];
const VAGUE = new Set('not isn wasn tri test fail theory hypothesi diagnosi earlier first'.split(' '));
const DENIAL = /(?:, not|\b(?:is|was|it['’]s) not|\b(?:is|was)n['’]t) (?:caused by |due to )?([^,;.:—]{3,60})/i;

const telling = (text: string): Set<string> =>
  new Set(
    [...wordSet(withoutCues(text, DIAGNOSING).replace(/[\u3040-\u309f]/g, ' '))].filter((word) => !VAGUE.has(word)),
  );

/** What the text says was not to blame. */
function clearedIn(text: string): Set<string>[] {
  return sentencesOf(text).flatMap((sentence) => {
    const verdict = splitAtCue(sentence, 'ruledOut');
    const subject = verdict && [
      verdict.before.split(/[,;:，、]/).findLast((clause) => clause.trim()) ?? '',
      verdict.after.split(/[,;，]| because /)[0] ?? '',
    ];
    return [...(subject ?? []), DENIAL.exec(sentence)?.[1] ?? ''].map(telling).filter(({ size }) => size > 0);
  });
}

/** `causes` are the diagnoses that still stand, oldest first; `lastTurns` holds the session's latest items. */
export function overturnedCause(item: Item, causes: readonly Item[], lastTurns: readonly Item[]): Item | undefined {
  const cues = cuesIn(item.text);
  const isCorrection = cues.has('correction');
  const contrasts = hasAny(cues, 'cause', 'diagnosis') && /, not |\bactually\b/i.test(item.text);
  if (causes.length === 0 || !(isCorrection || contrasts || cues.has('ruledOut'))) return undefined;
  const cleared = clearedIn(item.text);
  const words = telling(item.text);
  const isAgreeing = (old: Set<string>): boolean => cleared.length === 0 && coverage(words, old) >= 0.7;
  return causes.findLast((cause) => {
    // A turn's summary lists what was ruled out beside what was found.
    if (!isCorrection && turnOf(cause.id) === turnOf(item.id)) return false;
    const claim = sentencesOf(cause.text).slice(0, 2).join(' ');
    if (cuesIn(claim).has('ruledOut')) return false;
    const old = telling(claim.replace(DENIAL, ''));
    if (cleared.some((subject) => coverage(subject, old) >= 0.6)) return true;
    const isSameMatter = lastTurns.includes(cause) || (sharedCount(old, words) >= 2 && coverage(old, words) >= 0.25);
    return isCorrection && isSameMatter && !isAgreeing(old);
  });
}
