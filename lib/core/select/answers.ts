// A terse answer means nothing alone: "2", "yes" or "1. no" is resolved against what the agent had asked.
import { asSentence, cut } from '../text/cut.ts';
import { contentWords, coverage, sharedCount, wordSet } from '../text/words.ts';
import { cuesIn, hasAny, openingCues } from './cues.ts';
import type { Dialogue } from './dialogue.ts';
import type { Draft } from './draft.ts';
import { describeOffer, offerIn } from './offers.ts';
import type { Passage } from './paragraphs.ts';
import { firstWithin, joinSentences, type Sentence } from './sentences.ts';

const TERSE = 200;
/** An answer this short may name an option instead of giving its number. */
const NAMING = 40;
const ORDINALS = ['first', 'second', 'third', 'fourth'];
/** A number or a capital that stands alone or after "option", and counts nothing: not "fix 2 bugs", nor "A test". */
const PICK =
  /(?:\b(?:[Oo]ption|[Aa]pproach|[Oo]pción|[Vv]ariante) |[Вв]аріант |方案|选|案|#)([1-9A-F]|[b-f])\b|(?:^|[\s(])([1-9A-F])(?=$|[),!:;。、で番案]|\.(?!\w)| (?:please|for now|first|then|is|sounds|looks|seems|and|but|because|since|bitte|por favor|-))|^([a-f])[).]?$/;

const isNumbered = ({ marker }: Passage): boolean => marker !== '' && marker !== '-';
const titleOf = ({ text }: Passage): string => cut(text.split(/ [-–—] |[:;：](?: |$)|\. /)[0] ?? text, 70);

/** Runs of entries that count up from 1 or from A. */
function listsIn(sentences: readonly Sentence[]): Passage[][] {
  const lists: Passage[][] = [];
  for (const { passage, opensPassage } of sentences) {
    if (!opensPassage || !isNumbered(passage)) continue;
    const before = String.fromCharCode(passage.marker.charCodeAt(0) - 1);
    const list = lists.slice(-4).findLast((entries) => entries.at(-1)?.marker === before);
    if (list) list.push(passage);
    else lists.push([passage]);
  }
  return lists.filter((list) => list.length > 1);
}

const asksToChoose = (previous: readonly Sentence[]): boolean =>
  previous.some(({ isQuestion, cues }) => isQuestion || hasAny(cues, 'option', 'advice', 'offer'));

function pickedMarker(request: string): string | undefined {
  const [, ...found] = PICK.exec(request) ?? [];
  const ordinal = /\b(first|second|third|fourth)(?: one| option| approach|[.!]?$)/i.exec(request)?.[1];
  return found.find(Boolean)?.toUpperCase() ?? (ordinal && `${ORDINALS.indexOf(ordinal.toLowerCase()) + 1}`);
}

/** The entry that the request points at: by its number or letter, or by words that only its title has. */
function pickedEntry(request: string, lists: readonly Passage[][]): { chosen: Passage; list: Passage[] } | undefined {
  const marker = pickedMarker(request);
  const words = wordSet(request);
  for (const list of lists.toReversed()) {
    const isNamed = (entry: Passage): boolean =>
      request.length <= NAMING && coverage(wordSet(titleOf(entry)), words) === 1;
    const matches = list.filter((entry) => (marker ? entry.marker === marker : isNamed(entry)));
    if (matches[0] && matches.length === 1) return { chosen: matches[0], list };
  }
  return undefined;
}

const decided = (text: string, weight: number): Draft => ({ section: 'decided', text, by: 'user', weight, step: -1 });

/** The person's own words, if they say more than yes, no or a number. */
function remarkOf(request: readonly Sentence[], quoted = ''): string {
  const said = joinSentences(
    firstWithin(
      request.filter(({ isQuestion }) => !isQuestion),
      TERSE,
    ),
  );
  const known = wordSet(quoted);
  return [...wordSet(said)].filter((word) => !known.has(word)).length > 3 ? ` The user: ${cut(said, TERSE)}` : '';
}

function pickDraft({ request, previous }: Dialogue): Draft | undefined {
  const [first] = request;
  const opening = first && isNumbered(first.passage) ? `${first.passage.marker})` : first?.text.slice(0, TERSE);
  const mayPick = opening && (opening.length <= NAMING || pickedMarker(opening));
  const picked = mayPick && pickedEntry(opening, listsIn(previous()));
  if (!opening || !picked || !asksToChoose(previous())) return undefined;
  const { chosen, list } = picked;
  const rejected = list
    .filter((entry) => entry !== chosen)
    .slice(0, 3)
    .map(titleOf);
  // "Something else" is whatever the person goes on to say.
  if (/^(?:something else|other|none)\b/i.test(chosen.text)) return undefined;
  // "2 first" turns nothing down.
  const isOrdering =
    /\b(?:\w first\b(?! one| option)|start with|and then)/i.test(opening) && !/\bthe first\b/i.test(opening);
  const isForIt = ({ cues, text, passage }: Sentence): boolean =>
    cues.has('advice') &&
    !list.includes(passage) &&
    (pickedMarker(text) === chosen.marker || coverage(wordSet(titleOf(chosen)), wordSet(text)) >= 0.6);
  const why = previous().findLast(isForIt)?.text;
  const text = `Chose: ${asSentence(cut(chosen.text, 220))}${remarkOf(request, chosen.text)}${why ? ` Why: ${asSentence(cut(why, 140))}` : ''}${isOrdering ? '' : ` Rejected: ${asSentence(rejected.join('; '))}`}`;
  return decided(text, cuesIn(titleOf(chosen)).has('chore') ? 3 : 6);
}

/** "1. no  2. keep both": each answer with the question that has its number. */
function numberedAnswers({ request, previous }: Dialogue): Draft[] {
  const answers = listsIn(request)[0] ?? [];
  const isAsked = (list: readonly Passage[]): boolean => list.some(({ text }) => /[?？]/.test(text));
  const questions =
    answers.length > 0
      ? listsIn(previous()).findLast((list) => list[0]?.marker === answers[0]?.marker && isAsked(list))
      : [];
  return answers.flatMap((answer, at) => {
    const from = request.findIndex(({ passage }) => passage === answer);
    const to = request.findIndex(({ passage }) => passage === answers[at + 1]);
    const said = joinSentences(firstWithin(request.slice(from, to < 0 ? undefined : to), 340));
    const question = questions?.find(({ marker }) => marker === answer.marker);
    return question ? decided(`${asSentence(cut(question.text, 240))} The user: ${said}`, 6) : [];
  });
}

/** The agent's recommendation, with the option that it names and the reason that follows. */
function adviceIn(previous: readonly Sentence[]): string {
  const at = previous.findLastIndex(({ cues, isQuestion }) => cues.has('advice') && !isQuestion);
  const advice = previous[at];
  if (!advice) return '';
  const rest = previous
    .slice(at + 1, at + 6)
    .filter(
      ({ passage, isQuestion }) =>
        !isQuestion && (passage === advice.passage || passage.heading === advice.text.slice(0, -1)),
    );
  const named = pickedMarker(advice.text) && pickedEntry(advice.text, listsIn(previous))?.chosen;
  return `${joinSentences(firstWithin([advice, ...rest], 300))}${named ? ` (${named.marker}: ${titleOf(named)})` : ''}`;
}

/** Yes, no or "later", to what the agent had offered or recommended. */
function replyDraft({ request, previous }: Dialogue, didWork: boolean): Draft | undefined {
  const said = joinSentences(request);
  if (said.length > TERSE || request[0]?.isQuestion) return undefined;
  const opening = openingCues(said);
  const isPutOff = request.some(({ cues }) => cues.has('postponing'));
  if (!isPutOff && !hasAny(opening, 'yes', 'no') && !request.some(({ cues }) => cues.has('wish'))) return undefined;
  const offer = offerIn(previous());
  const isRoutine = !offer[0] || hasAny(offer[0].cues, 'chore', 'carryOn');
  const remark = remarkOf(request);
  if (isPutOff) {
    const text = `Put off: ${describeOffer(previous(), offer)}${remark}`;
    return isRoutine ? undefined : { section: 'pending', text, by: 'user', weight: 5, step: -1 };
  }
  if (opening.has('no')) {
    // "No, use pnpm" speaks for itself.
    const isOwnChoice = request.some(({ cues }) => hasAny(cues, 'use', 'decision', 'contrast', 'instead'));
    return isRoutine || isOwnChoice ? undefined : decided(`Declined: ${describeOffer(previous(), offer)}${remark}`, 5);
  }
  const isAssent = contentWords(said).length < 6;
  const advice = adviceIn(previous());
  if (advice && ((isAssent && opening.has('yes')) || sharedCount(wordSet(said), wordSet(advice)) >= 2))
    return decided(`Agreed: ${advice}${remark}`, 6);
  // Agreeing to more work is no decision, unless the offer was to do it in a certain way.
  const isAboutHow = offer.some(({ cues }) => hasAny(cues, 'stance', 'contrast', 'instead', 'use', 'option'));
  const isTakenUp = isAssent && !isRoutine && isAboutHow && (didWork || opening.has('yes'));
  return isTakenUp ? decided(`Agreed: ${describeOffer(previous(), offer)}`, 5) : undefined;
}

export function answerDrafts(dialogue: Dialogue, didWork: boolean): Draft[] {
  const numbered = numberedAnswers(dialogue);
  if (numbered.length > 0) return numbered;
  const draft = pickDraft(dialogue) ?? replyDraft(dialogue, didWork);
  return draft ? [draft] : [];
}
