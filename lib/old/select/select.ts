import { type Activity, activityOf } from '../../core/diary/activity.ts';
import { closingText, stepsOf, type Turn } from '../../core/hosts/turn.ts';
import { isForgetting } from '../../core/shell/commands.ts';
import { coverage, wordSet } from '../../core/text/words.ts';
import type { Draft } from '../draft.ts';
// Turn → drafts, with no model: first what is certain, then the paragraphs that are probably worth reading.
import type { Item } from '../memory/item.ts';
import { answerDrafts, closingQuestion } from './answers.ts';
import { cuesIn, hasAny, isOnly, withoutCues } from './cues.ts';
import { answerIn, doneDraft } from './done.ts';
import { excerptDrafts } from './excerpts.ts';
import { failureDrafts, withEnvironmentTag } from './failures.ts';
import { recallOf } from './repeats.ts';
import { joinSentences, type Message, messagesOf, readMessage, type Sentence, withoutHearsay } from './sentences.ts';
import { PASSING_WEIGHT, statementDrafts } from './statements.ts';

const STATEMENTS_KEPT = 40;
/** These only move memory around; logging them would feed it back to itself. */
const OWN_COMMAND = /^[/$](?:carryover:)?(?:reload-memory|remember|recall|forget|memories)\b|^\/carryover:init\b/;

export interface Selection {
  done: Draft;
  drafts: Draft[];
  activity: Activity;
  messages: Message[];
}

export const draftsOf = (selection?: Selection): Draft[] => (selection ? [selection.done, ...selection.drafts] : []);

function earnsNothing(turn: Turn): boolean {
  const hasOnly = (...kinds: string[]): boolean => turn.steps.every(({ kind }) => kinds.includes(kind));
  if (stepsOf(turn, 'command').some(({ command }) => isForgetting(command))) return true;
  if (OWN_COMMAND.test(turn.request)) return hasOnly('reply', 'halt', 'tool') || turn.request.includes('forget');
  const isAnswer = !isOnly(turn.request, 'filler') && /[?？]\s*$/.test(turn.previousReply);
  if (isAnswer || !hasOnly('reply', 'halt') || !isOnly(turn.request, 'filler', 'yes')) return false;
  return (
    closingText(turn).length < 200 && !hasAny(cuesIn(closingText(turn)), 'decision', 'cause', 'causeLabel', 'openWork')
  );
}

/** What is told again in closing is kept once, and so is a choice that the agent only confirms. */
function withoutRepeats(drafts: readonly Draft[]): Draft[] {
  const words = drafts.map(({ text }) => wordSet(withoutCues(text, 'decision', 'use', 'cause', 'filler', 'yes')));
  return drafts.filter((draft, at) =>
    drafts.slice(0, at).every((earlier, index) => {
      const isRetold = earlier.kind === 'cause' && earlier.step !== draft.step;
      const shared = coverage(words[at] ?? new Set(), words[index] ?? new Set());
      return earlier.section !== draft.section || shared < (isRetold ? 0.7 : 1);
    }),
  );
}

/** A question that the agent leaves with the person. It is open only until the work goes on. */
function offerDrafts(turn: Turn, answer?: Message): Draft[] {
  const [question, ...listed] = answer && !turn.isScripted ? closingQuestion(answer.sentences) : [];
  if (!answer || !question || hasAny(question.cues, 'chore', 'carryOn') || question.text.length < 25) return [];
  const [text, step] = [joinSentences([question, ...listed]), answer.step];
  return [{ section: 'pending', kind: 'offer', text, by: 'agent', weight: PASSING_WEIGHT, step }];
}

/** Undefined if the turn earns nothing. Sentences that only quote the `known` items are passed over. */
export function select(turn: Turn, root: string, known: readonly Item[] = []): Selection | undefined {
  if (earnsNothing(turn)) return undefined;
  const [activity, messages] = [activityOf(turn, root), messagesOf(turn)];
  const answer = answerIn(turn, messages);
  const isKnown = recallOf(known.filter(({ id }) => !id.startsWith(turn.id)));
  let asked: Sentence[] | undefined;
  const previous = (): Sentence[] => (asked ??= withoutHearsay(readMessage(turn.previousReply)));

  const answers = answerDrafts(turn, messages[0]?.sentences ?? [], previous);
  const stated = messages
    .flatMap((message) => (message.voice === 'subagent' ? [] : statementDrafts(message, known, isKnown)))
    .slice(0, STATEMENTS_KEPT)
    .map((draft) => withEnvironmentTag(draft, activity));
  const certain = [...withoutRepeats([...answers, ...stated]), ...offerDrafts(turn, answer)];
  const quoted = (activity.lastEdit < 0 && answer?.sentences.filter(({ text }) => isKnown(text))) || [];
  for (const sentence of quoted) sentence.isTaken = true;
  if (answer && quoted.length > 0 && quoted.length === answer.sentences.length)
    answer.sentences = readMessage('Answered from memory.');
  const done = doneDraft(turn, activity, previous, answer);

  const excerpts = excerptDrafts(messages, turn, activity, [done, ...certain].map(({ text }) => text).join(' '));
  const drafts = [...certain, ...excerpts, ...failureDrafts(activity, turn)].sort((a, b) => a.step - b.step);
  return { done, drafts, activity, messages };
}
