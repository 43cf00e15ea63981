import { closingText, isClosingReply, type Step, type Turn } from '../../core/hosts/turn.ts';
import type { Project } from '../../core/store/project.ts';
import { personalStore } from '../../core/store/project.ts';
import { cut, oneLine, printable } from '../../core/text/cut.ts';
import { Problem } from '../../core/text/problem.ts';
import { localToday } from '../../core/text/time.ts';
import { readHandoffs } from '../../features/handoff/read.ts';
import { noSuchItem } from '../../features/notes/find.ts';
import { Corpus } from '../../features/search/corpus.ts';
import { handoffId, handoffItem } from '../../features/search/handoffs.ts';
import { exchangeOf, type Story, storyOf } from '../../features/search/story.ts';
import { type Item, statusOf, titleOf, turnOf } from '../../old/memory/item.ts';
import { itemJson, type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject } from './project.ts';

const STEP_LIMIT = 400;
const STEPS_PRINTED = 60;

interface Exchange {
  request: string;
  steps: string[];
  reply: string;
}

export async function run(id: string, { json }: JsonFlag): Promise<void> {
  const { project } = await openProject('read');
  const corpus = new Corpus(project.memory);
  const { store } = corpus;
  const story = storyOf(corpus, id) ?? storyOf(new Corpus(personalStore()), id);
  printWarnings(store.warnings);
  if (!story && store.ledger.has('forgotten', id)) throw new Problem('That item was forgotten.', 'It cannot be shown.');
  if (!story) return showHandoff(project, id, json);
  const turn = exchangeOf(project, store, story.item);
  const exchange = turn && exchangeFrom(turn);
  const today = localToday();
  if (json) return printJson(storyJson(story, exchange, today));
  const isFromTurn = story.turnItems.some(({ id: other }) => other.endsWith('.0'));
  const absence = store.ledger.isSealed(turnOf(story.item.id))
    ? 'Withheld, because part of this turn was forgotten.'
    : 'Its transcript is not on this machine, or no longer.';
  const original = exchange ? exchangeLines(exchange) : isFromTurn ? part('Original exchange', [absence]) : [];
  print(...storyLines(story, today), ...original);
}

async function showHandoff(project: Project, id: string, json = false): Promise<void> {
  const handoff = (await readHandoffs(project)).find((each) => handoffId(each) === id);
  if (!handoff) throw noSuchItem();
  const item = handoffItem(handoff);
  const { path, body } = handoff;
  if (json) printJson({ ...itemJson(item, localToday()), source: 'handoff', path, body });
  else print(printable([item.text, `${item.date}  ${path}`, '', body.trim()].join('\n')));
}

/** A Done item reads "goal → outcome". */
function summaryOf({ turnItems }: Story): { goal: string | null; outcome: string | null } {
  const [goal = null, ...outcome] = turnItems.find(({ id }) => id.endsWith('.0'))?.text.split(/ →(?: |$)/) ?? [];
  return { goal, outcome: outcome.join(' → ') || null };
}

const storyJson = (story: Story, exchange: Exchange | undefined, today: string): object => ({
  ...itemJson(story.item, today),
  ...summaryOf(story),
  files: [...new Set(story.turnItems.flatMap(({ files = [] }) => files))],
  items: story.turnItems.map((item) => itemJson(item, today)),
  lineage: story.lineage.map(({ relation, item }) => ({ relation, ...itemJson(item, today) })),
  exchange: exchange ?? null,
});

const exchangeFrom = (turn: Turn): Exchange => ({
  request: turn.request,
  steps: turn.steps.flatMap((step, index) => (isClosingReply(turn, index) ? [] : (describeStep(step) ?? []))),
  reply: closingText(turn),
});

function describeStep(step: Step): string | undefined {
  switch (step.kind) {
    case 'reply':
      return `Agent: ${step.text}`;
    case 'remark':
      return `User: ${step.text}`;
    case 'answer':
      return `Asked: ${step.question} Answered: ${step.answer}`;
    case 'plan':
      return `Plan: ${step.text}`;
    case 'edit':
      return `Changed ${step.path}`;
    case 'command':
      return step.failed ? `Ran ${step.command}, which failed: ${cut(step.output, STEP_LIMIT)}` : `Ran ${step.command}`;
    case 'task':
      return step.subject ? `Task${step.isDone ? ' done' : ''}: ${step.subject}` : undefined;
    case 'halt':
      return step.reason === 'error' ? 'Stopped by an API error' : 'Interrupted';
    default:
      return undefined;
  }
}

const indented = (text: string): string => printable(text.replaceAll('\r', '')).replace(/^(?=.)/gm, '  ');

const part = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? ['', styled('bold', title), ...lines.map(indented)] : [];

function storyLines(story: Story, today: string): string[] {
  const { item, turnItems, lineage } = story;
  const { goal, outcome } = summaryOf(story);
  const facts = [
    `${item.date} ${item.time}`.trim() || 'undated',
    item.section,
    statusOf(item, today),
    `by ${item.by}`,
    item.branch && `branch ${item.branch}`,
    item.session && `session ${item.session}`,
    item.id,
  ];
  const brief = (other: Item): string => {
    const status = statusOf(other, today);
    return `${status === 'current' ? '' : `[${status}] `}${other.text} (${other.id})`;
  };
  const others = turnItems.filter(({ id }) => id !== item.id && !id.endsWith('.0'));
  return [
    printable(item.text),
    styled('dim', printable(facts.filter(Boolean).join('  '))),
    ...part('Turn', [
      ...(goal ? [`Goal: ${goal}`] : []),
      ...others.map((other) => `${titleOf(other.section)}: ${brief(other)}`),
      ...(outcome ? [`Outcome: ${outcome}`] : []),
    ]),
    ...part(
      'Lineage',
      lineage.map(({ relation, item: other }) => `${titleOf(relation)} ${other.date}: ${brief(other)}`),
    ),
  ];
}

function exchangeLines({ request, steps, reply }: Exchange): string[] {
  const lines = steps.map((step) => cut(oneLine(step), STEP_LIMIT)).filter((line, at, all) => line !== all[at - 1]);
  const surplus = lines.length - STEPS_PRINTED;
  if (surplus > 1) lines.splice(STEPS_PRINTED / 2, surplus, `… ${surplus} more steps; --json gives them all`);
  return [
    ...part('Original request', [request]),
    ...part('Steps', lines),
    ...part('Original reply', reply ? [reply] : []),
  ];
}
