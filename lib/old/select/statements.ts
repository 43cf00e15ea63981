import type {} from '../../core/hosts/turn.ts';
import { contentWords } from '../../core/text/words.ts';
import type { Draft } from '../draft.ts';
// The certain layer: decisions, rules, causes, wrong turns and open work that someone stated outright.
import type { Item } from '../memory/item.ts';
import { LASTING_WEIGHT } from '../memory/value.ts';
import { cuesIn, hasAny, isOnly, opensWith, splitAtCue, withoutCues } from './cues.ts';
import { endsInColon, LEFT_OUT } from './paragraphs.ts';
import { firstWithin, isPadding, joinSentences, type Message, type Sentence, take } from './sentences.ts';
import { replacedDecisions } from './supersede.ts';

type Verdict = Pick<Draft, 'section' | 'kind' | 'weight'>;

/** Certain, but about the moment or unclear by itself: it stays in the log. */
export const PASSING_WEIGHT = LASTING_WEIGHT - 1;
const STATEMENT_LIMIT = 480;
/** A longer heading or label is a sentence, and does not speak for what follows it. */
const LABEL_LIMIT = 40;
/** In a longer message, the person's own words come first and last, around what they pasted. */
const LONG_MESSAGE = 16;
const OWN_WORDS = 3;

const POINTS = /\b(?:(?:this|that|the same)(?! project| repo| codebase)|it|them|th[eo]se|here|above|option \w|both)\b/i;
const DESCRIBES = /^(?:the|an?|it|this|that|there|i|we|you|my|when|if|also|now|but|and|so|can|could)\b|^\W|^\d/i;
/** "Always fails" and "never worked" have lost their subject, and are no orders. */
const REPORTS = /^(?:always|never) (?!embed\b)(?:\w+[^\Wsua]s|\w+[^\We]ed|the|an?|been|seen|ha[ds]|was|got)\b/i;
const FOR_A_WHILE = /^(?:while|during)\b/i;
const DENIES =
  /^It(?:['’]s not| (?:is|was)(?: not|n['’]t)) the .{2,40}(?::|,? (?:since|because) )|^Not .{2,40} either[:,]/;
const REFERS_BACK = /^(?:this|that|it|they|these|but|so|and|ruled out)\b/i;

/** The words before a colon, or else the heading of a list entry or of the first sentence under it. */
function labelOf({ text, passage, opensPassage }: Sentence, before?: Sentence): { label: string; rest: string } {
  const [, own, rest = text] = /^([^:：`]{1,40}?) ?[:：] *(.+)/.exec(text) ?? [];
  const isEntry = opensPassage && passage.marker && !hasAny(cuesIn(passage.heading), 'cause', 'causeLabel');
  const isUnder = opensPassage && (isEntry || before?.text.slice(0, -1) === passage.heading);
  if (isUnder && passage.heading && passage.heading.length <= LABEL_LIMIT)
    return { label: passage.heading, rest: text };
  return { label: own ?? '', rest };
}

function openWorkIn({ text, cues }: Sentence, label: string, rest: string): Verdict | undefined {
  const isBlocker = cues.has('blocker')
    ? opensWith(text, 'blocker') && !opensWith(text, 'no')
    : label !== '' && isOnly(label, 'blocker');
  const isLabelled = label !== '' && isOnly(label, 'workLabel', 'openWork');
  if (!(isBlocker || isLabelled || (cues.has('openWork') && !cues.has('hedge')))) return undefined;
  if (label && opensWith(rest, 'nothing')) return undefined;
  return isBlocker ? { section: 'pending', kind: 'blocker', weight: 7 } : { section: 'pending', weight: 6 };
}

/** What the person and the agent say in the same words. */
function findingIn({ text, cues }: Sentence, label: string): Verdict | undefined {
  if (cues.has('hedge') && cuesIn(splitAtCue(text, 'reason')?.before ?? text).has('hedge')) return undefined;
  const isDecision = cues.has('decision') && !isOnly(text.replace(/^(?:I|We) /, ''), 'decision', 'filler');
  // "Key decisions" is a label of decisions, and "Decision matrix" is not.
  if (isDecision || (label && splitAtCue(label, 'choiceLabel')?.after === ''))
    return { section: 'decided', weight: hasAny(cues, 'reason', 'contrast') ? 7 : 6 };
  const labelCues = cuesIn(label);
  const hasFailed = (cues.has('attempt') && cues.has('noEffect')) || DENIES.test(text);
  if (hasFailed || cues.has('ruledOut') || labelCues.has('ruledOut'))
    return { section: 'encountered', kind: 'wrong-turn', weight: 7 };
  const isCause = cues.has('cause') || hasAny(labelCues, 'cause', 'causeLabel');
  return isCause ? { section: 'encountered', kind: 'cause', weight: 6 } : undefined;
}

/** An order about how things are done. "It shows 10 instead of 30" is a complaint, and a long message may quote a review. */
function isRule({ text, cues }: Sentence, { sentences }: Message): boolean {
  const isOrder = sentences.length <= OWN_WORDS && !hasAny(cues, 'trouble', 'hedge') && !DESCRIBES.test(text);
  if (cues.has('contrast') && isOrder) return true;
  if (!hasAny(cues, 'standing', 'rule', 'use')) return false;
  // In Japanese the verb comes last.
  if (/[\u3040-\u30ff]/.test(text) || (cues.has('use') && cues.has('instead'))) return true;
  return text.split(/[,:] /, 2).some((clause) => opensWith(clause, 'standing', 'rule', 'use') && !REPORTS.test(clause));
}

function verdictOn(sentence: Sentence, before: Sentence | undefined, message: Message): Verdict | undefined {
  const { voice } = message;
  const { text, cues, passage } = sentence;
  if (sentence.isQuestion || (passage.isTitle && !passage.marker) || cues.has('offer') || isPadding(sentence)) return;
  const { label, rest } = labelOf(sentence, before);
  const isLeadIn = endsInColon(text) && text.length <= LABEL_LIMIT;
  if ((isLeadIn && !passage.marker) || (passage.marker && hasAny(cuesIn(label), 'option', 'offer'))) return undefined;
  const work = voice === 'user' || voice === 'closing' ? openWorkIn(sentence, label, rest) : undefined;
  if (voice !== 'user') {
    const isChoice = cues.has('contrast') && opensWith(text, 'use');
    return work ?? findingIn(sentence, label) ?? (isChoice ? { section: 'decided', weight: 6 } : undefined);
  }
  if ((!label && opensWith(text, 'asking')) || contentWords(text).length < 2) return undefined;
  if (work || (cues.has('postponing') && text.length < 3 * LABEL_LIMIT))
    return work ?? { section: 'pending', weight: 6 };
  if (opensWith(text, 'correction')) return { section: 'encountered', weight: PASSING_WEIGHT };
  const finding = findingIn(sentence, label);
  return finding?.section === 'decided' || isRule(sentence, message) ? { section: 'decided', weight: 7 } : finding;
}

/** Long memory is read weeks later, without the conversation. */
export function standsAlone(text: string): boolean {
  const claim = (splitAtCue(text, 'reason')?.before || text).replace(/, (?:as )?it\b.*/, '');
  const cues = cuesIn(claim);
  if (hasAny(cues, 'passing', 'offWork') || FOR_A_WHILE.test(text)) return false;
  // The "that" of "scratch that" points at what is given up, and not at what now holds.
  return !POINTS.test(withoutCues(claim, 'instead')) && (cues.has('standing') || !cues.has('chore'));
}

/** "You no longer need to…" is a decision only if memory holds the rule that it ends. */
const liftsRule = ({ text, cues, isQuestion }: Sentence, known: readonly Item[]): boolean =>
  cues.has('negation') &&
  cues.has('instead') &&
  !isQuestion &&
  !hasAny(cues, 'passing', 'hedge') &&
  replacedDecisions(
    text,
    known.filter(({ section, kind }) => section === 'decided' && kind !== 'excerpt'),
  ).length > 0;

const leadsToQuote = ({ text, cues }: Sentence): boolean =>
  cues.has('quoting') && cuesIn(/^.*?(?=:(?: |$))/.exec(text)?.[0] ?? '').has('quoting');

/** On the way, and in lists, the agent notes many small causes and choices that matter only to the task. */
function lasts({ text, cues, passage }: Sentence, { section, kind }: Verdict, voice: Message['voice']): boolean {
  if (kind === 'cause')
    return cuesIn(`${passage.heading}. ${text}`).has('causeLabel') || (voice !== 'working' && !cues.has('chore'));
  if (section !== 'decided') return true;
  const isAside = voice === 'working' || (voice !== 'user' && passage.marker && !cues.has('decision'));
  return standsAlone(text) && (!isAside || hasAny(cues, 'reason', 'contrast'));
}

/** The rest of its passage, the list that it leads up to, and a decision's labelled parts. */
function continues(said: readonly Sentence[], next: Sentence, own: Verdict, nextVerdict?: Verdict): boolean {
  const [first, last] = [said[0] as Sentence, said.at(-1) as Sentence];
  if (next.isQuestion || next.passage.isTitle || isPadding(next)) return false;
  if (own.section === 'decided' && !first.passage.marker && opensWith(next.text, 'part')) return true;
  const isSameList = own.kind === 'cause' && !!next.passage.marker && next.passage.heading === first.passage.heading;
  if (endsInColon(last.text) || isSameList) return true;
  if (nextVerdict) return false;
  return next.passage === last.passage || (!first.passage.marker && !!last.passage.marker && !!next.passage.marker);
}

export function statementDrafts(
  message: Message,
  known: readonly Item[],
  isKnown: (sentence: string) => boolean,
): Draft[] {
  const { sentences, voice, step } = message;
  const isPasted = (at: number): boolean =>
    voice === 'user' && sentences.length > LONG_MESSAGE && at >= OWN_WORDS && at < sentences.length - OWN_WORDS;
  const quote = voice === 'user' ? sentences.findIndex(leadsToQuote) : -1;
  const lifting = sentences.filter((sentence) => voice === 'user' && liftsRule(sentence, known));
  const verdicts = sentences.map((sentence, at): Verdict | undefined => {
    if (isPasted(at) && !sentence.cues.has('decision')) return undefined;
    if (lifting.includes(sentence)) return { section: 'decided', weight: 7 };
    return verdictOn(sentence, sentences[at - 1], message);
  });
  return sentences.flatMap((anchor, at): Draft[] => {
    const [verdict, before] = [verdicts[at], sentences[at - 1]];
    if (!verdict || anchor.isTaken) return [];
    const following = [anchor];
    for (let next = at + 1; next < sentences.length && following.length < 12; next++) {
      if (!continues(following, sentences[next] as Sentence, verdict, verdicts[next])) break;
      following.push(sentences[next] as Sentence);
    }
    const isHeaded = verdict.section === 'encountered' && before?.text.slice(0, -1) === anchor.passage.heading;
    const needsBefore = isHeaded || (!anchor.opensPassage && REFERS_BACK.test(anchor.text));
    const lead = before && needsBefore && !before.isTaken && !isPadding(before) ? [before] : [];
    const said = firstWithin([...lead, ...following], STATEMENT_LIMIT);
    if (!said.includes(anchor) || (said.at(-1) === anchor && endsInColon(anchor.text))) return [];
    const text = take(said);
    if (voice !== 'user' && isKnown(anchor.text)) return [];
    const isQuoted = quote >= 0 && at >= quote && verdict.section === 'decided';
    const isLasting = !isQuoted && (lifting.includes(anchor) || lasts(anchor, verdict, voice));
    // What leads up to a block of code says little without it.
    const weight = isLasting && !text.endsWith(LEFT_OUT) ? verdict.weight : PASSING_WEIGHT;
    const by = voice === 'user' || voice === 'plan' ? 'user' : 'agent';
    return [{ ...verdict, text, by, weight, step, source: joinSentences([...lead, anchor]) }];
  });
}
