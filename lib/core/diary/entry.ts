// A turn as the lines of its entry: what was said, in order, what was observed, and the paragraphs that are filed.
import { type Item, type Section, TEXT_LIMIT } from '#format';
import { asSentence, cut, listSome, oneLine, shorten } from '#text';
import { isForgetting } from '../shell/commands.ts';
import { type Activity, activityOf, describeRun, failureDrafts, openCheckDraft } from './activity.ts';
import { isMeantToLast, sectionOf } from './cues.ts';
import { composeEntry, type Draft, type Message, splitOpening } from './exchange.ts';
import { paragraphsOf } from './paragraphs.ts';
import { isAnswered, type Step, stepsOf, type Turn } from './turn.ts';

export interface Entry {
  done: Draft & Pick<Item, 'files' | 'commit'>;
  filed: Draft[];
  /** The request, if the person meant it to last. */
  rule?: string;
  activity: Activity;
}

/** A remark in mid-turn is a finding from this length on. Shorter ones only announce the next step. */
const FINDING_LENGTH = 200;
const FILED_LIMIT = 1500;
const MOST_FILED = 12;
const CHECKS_LISTED = 3;
const FILES_LISTED = 12;
/** These only move memory around; logging them would feed it back to itself. */
const OWN_COMMAND = /^[/$](?:carryover:)?(?:reload-memory|remember|recall|forget|memories)\b|^\/carryover:init\b/;
const THANKS = /^(?:\w+[,.!] )?(?:thanks?(?: you)?|thx)[\s.!]*$/i;
const PICK = /^(?:option |go with )?\(?([1-9a-f])[).!]?(?: please)?$/i;

function isLeftOut(turn: Turn): boolean {
  const hasOnly = (...kinds: Step['kind'][]): boolean => turn.steps.every(({ kind }) => kinds.includes(kind));
  if (stepsOf(turn, 'command').some(({ command }) => isForgetting(command))) return true;
  if (OWN_COMMAND.test(turn.request)) return hasOnly('reply', 'halt', 'tool') || turn.request.includes('forget');
  const isBrief = stepsOf(turn, 'reply').every(({ text }) => text.length < FINDING_LENGTH);
  return THANKS.test(turn.request) && hasOnly('reply') && isBrief;
}

/**
 * The index of the reply that answers the request, or -1. Background work or another program's Stop hook can make the
 * agent close several times, and the first or the last of those replies is then a formality.
 */
function answerOf(turn: Turn): number {
  // A reply closes if the agent did nothing after it but wait.
  const closings = turn.steps.flatMap((step, index) =>
    step.kind === 'reply' && (turn.steps[index + 1]?.kind ?? 'notice') === 'notice' ? { index, text: step.text } : [],
  );
  const [first, last] = [closings[0], closings.at(-1)];
  const wasHeldUp = stepsOf(turn, 'notice').some(({ isHook }) => isHook);
  if (!first || !last || (!isAnswered(turn) && !wasHeldUp)) return -1;
  const spokeSince = turn.steps.findLastIndex(({ kind }) => kind === 'remark') > first.index;
  return wasHeldUp && !spokeSince && first.text.length > last.text.length ? first.index : last.index;
}

/** A heading or a label says too little as a line of its own, so its list joins it. */
function toDraft(paragraph: string, section: Section, by: Draft['by']): Draft {
  const [first = '', ...rest] = paragraph.replaceAll('**', '').split('\n');
  const isLabel = rest.length > 0 && /^\*\*.*\*\*:?\n|^.*[:：]\n/.test(paragraph);
  const listed = rest.map((line) => line.replace(/^\s*[-*+] (?:\[ \] )?/, '')).join('; ');
  const joined = `${first.replace(/[:：]$/, '')}: ${listed.replaceAll('.; ', '. ')}`;
  const words = splitOpening(shorten(isLabel ? joined : [first, ...rest].join('\n'), FILED_LIMIT));
  return { ...words, section, by, kind: section === 'pending' ? 'steps' : undefined };
}

/** "2" or "B" is the entry with that mark in the reply before, if there is exactly one. */
function pickedOption({ request, previousReply }: Turn): string | undefined {
  const mark = PICK.exec(request)?.[1];
  const entry = mark && new RegExp(String.raw`^[-*# ]*(?:option )?\(?${mark}(?:[.):]|\*\*| [-–—])[* ]*(.+)`, 'gim');
  const [only, other] = entry ? previousReply.matchAll(entry) : [];
  return other ? undefined : only?.[1]?.replaceAll('**', '');
}

function conversationOf(turn: Turn): { messages: Message[]; filed: Draft[] } {
  const [messages, filed]: [Message[], Draft[]] = [[], []];
  const addChoice = (text: string, sources?: string[]): number =>
    filed.push({ section: 'decided', by: 'user', text: cut(oneLine(text), TEXT_LIMIT), sources });
  function addPersons(text: string): void {
    const paragraphs = paragraphsOf(text);
    messages.push({ voice: 'user', text: paragraphs.join('\n') });
    for (const each of paragraphs) if (sectionOf(each) === 'decided') filed.push(toDraft(each, 'decided', 'user'));
  }
  function addRemark(text: string, isAlwaysKept: boolean): void {
    const paragraphs = paragraphsOf(text);
    for (const each of paragraphs) {
      const section = sectionOf(each);
      if (section && section !== 'pending') filed.push({ ...toDraft(each, section, 'agent'), kind: 'remark' });
    }
    const isKept = paragraphs.length > 0 && (isAlwaysKept || text.length > FINDING_LENGTH);
    if (isKept) messages.push({ voice: 'meanwhile', text: paragraphs.join('\n') });
  }
  /** A filed paragraph leaves the reply, unless it is the opening. A script leaves no work open. */
  function addReply(text: string): void {
    const kept = paragraphsOf(text).filter((paragraph, index) => {
      const section = sectionOf(paragraph);
      const isFiled = section && !(turn.isScripted && section === 'pending') && filed.length < MOST_FILED;
      if (isFiled) filed.push(toDraft(paragraph, section, 'agent'));
      return !isFiled || index === 0 || paragraph.length > FILED_LIMIT;
    });
    messages.push({ voice: 'reply', text: kept.join('\n') || '(no reply)' });
  }

  const [answer, picked] = [answerOf(turn), pickedOption(turn)];
  const lastReply = turn.steps.findLastIndex(({ kind }) => kind === 'reply');
  addPersons(turn.request);
  if (picked) addChoice(`Chose: ${asSentence(picked)}`, turn.previous ? [turn.previous] : undefined);
  turn.steps.forEach((step, index) => {
    if (step.kind === 'remark') addPersons(step.text);
    else if (step.kind === 'plan') addRemark(`Approved plan: ${step.text.replace(/^#+ /, '')}`, true);
    else if (step.kind === 'answer') {
      const rejected = step.passedOver.length > 0 ? ` Rejected: ${asSentence(step.passedOver.join('; '))}` : '';
      messages.push({ voice: 'user', text: `(Asked: ${oneLine(step.question)}) ${oneLine(step.answer)}` });
      addChoice(`${step.question} ${asSentence(step.answer)}${rejected}`);
    } else if (step.kind !== 'reply') return;
    else if (index === answer || (answer >= 0 && index === lastReply)) addReply(step.text);
    else if (answer < 0 || index < answer) addRemark(step.text, index === lastReply);
  });
  const ending = turn.isInProgress ? 'In progress.' : 'Interrupted before it finished.';
  if (answer < 0) messages.push({ voice: 'reply', text: ending });
  return { messages, filed };
}

function describeActivity(turn: Turn, activity: Activity): string {
  const { files } = activity;
  const isLoose = turn.branch && !turn.isInProgress && activity.lastEdit > activity.lastCommit;
  const checks = activity.checks.filter(({ isEditedSince }) => !isEditedSince);
  const commits = activity.commits.map(({ sha, subject }) => sha.slice(0, 7) + (subject && ` (${cut(subject, 70)})`));
  const sentences = checks.slice(-CHECKS_LISTED).map((run) => `${describeRun(run)}.`);
  if (files[0]) sentences.unshift(`Changed ${cut(listSome(files, 5), 400)}${isLoose ? ' (not committed)' : ''}.`);
  if (commits[0]) sentences.push(`Commit ${listSome(commits, 3)}.`);
  return oneLine(sentences.join(' '));
}

/** Undefined for a turn that is not logged. `root` is the worktree that it ran in. */
export function entryOf(turn: Turn, root: string): Entry | undefined {
  if (isLeftOut(turn)) return undefined;
  const activity = activityOf(turn, root);
  const { messages, filed } = conversationOf(turn);
  const [files, commit] = [activity.files.slice(0, FILES_LISTED), activity.commits.at(-1)?.sha.slice(0, 7)];
  const words = composeEntry(messages, describeActivity(turn, activity));
  const done = { ...words, section: 'done', by: 'agent', files: files[0] ? files : undefined, commit } as const;
  const rule = !turn.isScripted && isMeantToLast(turn.request) ? turn.request : undefined;
  const failing = activity.checks.filter(({ passed }) => !passed).map(openCheckDraft);
  return { done, filed: [...filed.slice(0, MOST_FILED), ...failureDrafts(activity, turn), ...failing], rule, activity };
}
