import { type Activity, describeRun, finalChecks } from '../../core/diary/activity.ts';
import { editedFiles, isAnswered, stepsOf, type Turn } from '../../core/hosts/turn.ts';
import { cut, listSome, oneLine } from '../../core/text/cut.ts';
import type { Draft } from '../draft.ts';
// The one Done item of a turn: "request → outcome. Files. Checks. Commits."
import { ITEM_LIMIT } from '../memory/item.ts';
import { NOT_COMMITTED } from '../work.ts';
import { closingQuestion } from './answers.ts';
import { paragraphsOf } from './excerpts.ts';
import { firstWithin, isPlan, joinSentences, lengthOf, type Message, type Sentence, take } from './sentences.ts';

const REQUEST_LIMIT = 160;
/** A request this short may mean nothing without the question that it answers. */
const TERSE = 25;
const FILES_LISTED = 12;

/** On one line. A plan is known by its title. */
export const requestLine = (request: string): string =>
  oneLine(isPlan(request) ? request.replace(/#+ (?:plan: )?(.*)[\s\S]*/i, '$1') : request);

function requestText(turn: Turn, previous: () => Sentence[]): string {
  const words = [turn.request, ...stepsOf(turn, 'remark').map(({ text }) => text)].map(requestLine).filter(Boolean);
  const share = Math.max(50, Math.floor(REQUEST_LIMIT / words.length));
  const asked = cut(words.map((text) => cut(text, share)).join(' / '), REQUEST_LIMIT * 1.25);
  const question = asked.length < TERSE && !asked.startsWith('/') ? joinSentences(closingQuestion(previous())) : '';
  return `${asked || '(no request)'}${question && ` (to: ${cut(question, REQUEST_LIMIT)})`}`.replaceAll(' → ', ' -> ');
}

/** The last closing reply, but not what the agent said to another program's Stop hook. */
export function answerIn(turn: Turn, messages: readonly Message[]): Message | undefined {
  const hook = turn.steps.findIndex((step) => step.kind === 'notice' && step.isHook);
  if (hook < 0 && !isAnswered(turn)) return undefined;
  const closing = messages.filter(({ voice }) => voice === 'closing');
  return closing.findLast(({ step }) => step < hook) ?? closing.at(-1);
}

function outcomeText(turn: Turn, answer: Message | undefined, room: number): string {
  const last = turn.steps.at(-1);
  if (!answer && turn.isInProgress) return 'In progress.';
  if (!answer)
    return `Interrupted ${last?.kind === 'halt' && last.reason === 'error' ? 'by an API error' : 'before it finished'}.`;
  const paragraphs = paragraphsOf(answer).map(({ sentences }) => sentences);
  const opening =
    paragraphs.find((sentences) => lengthOf(sentences) > 40) ?? paragraphs[0] ?? answer.sentences.slice(0, 1);
  const said = firstWithin(opening, room);
  return lengthOf(said) > room ? cut(joinSentences(said), room) : take(said);
}

function factsText(turn: Turn, activity: Activity): string {
  const files = editedFiles(turn);
  const names = files.join().length > 90 ? [...new Set(files.map((path) => path.split('/').at(-1) ?? path))] : files;
  const commits = activity.commits.map(({ sha }) => sha.slice(0, 7));
  const subject = commits.length === 1 ? oneLine(activity.commits[0]?.subject ?? '') : '';
  const checks = finalChecks(activity).filter(({ step }) => step > activity.lastEdit);
  // That the build passed goes without saying once the tests have.
  const telling = checks.filter(({ passed, check }) => !passed || check.kind === 'test');
  const isLoose = turn.branch && !turn.isInProgress && activity.lastEdit > activity.lastCommit;
  const changed = cut(listSome(names, names.join().length > 90 ? 3 : 6), 150);
  return [
    changed && `Changed ${changed}${isLoose ? NOT_COMMITTED : ''}.`,
    ...(telling.length > 0 ? telling : checks).slice(-2).map((run) => `${describeRun(run)}.`),
    commits.length > 0 && `Commit ${listSome(commits, 3)}${subject && ` (${cut(subject, 70)})`}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function doneDraft(turn: Turn, activity: Activity, previous: () => Sentence[], answer?: Message): Draft {
  const files = editedFiles(turn).slice(0, FILES_LISTED);
  const commit = activity.commits.at(-1)?.sha.slice(0, 7);
  const [lead, facts] = [`${requestText(turn, previous)} →`, factsText(turn, activity)];
  const outcome = outcomeText(turn, answer, Math.max(40, ITEM_LIMIT - 2 - lead.length - facts.length));
  return {
    section: 'done',
    text: cut([lead, outcome, facts].filter(Boolean).join(' '), ITEM_LIMIT),
    by: 'agent',
    weight: files.length > 0 || commit ? 5 : 3,
    step: -1,
    borrows: lead.includes(' (to: '),
    files: files.length > 0 ? files : undefined,
    commit,
  };
}
