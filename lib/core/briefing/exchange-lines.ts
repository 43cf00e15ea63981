// A session's exchange for the briefing, in order. Short messages stay whole, and the long ones share what room is left.
import { type Message, messagesOf } from '../diary/exchange.ts';
import { type Item, SECTIONS, turnOf, wordsOf } from '../format/item.ts';
import type { Session } from '../store/sessions.ts';
import type { Store } from '../store/store.ts';
import { count, shorten } from '../text/cut.ts';
import { byTime } from '../text/time.ts';
import { escapeForPrompt, type Line } from './wording.ts';

const MOST_TURNS = 40;
/** Where a failed command still says something about the state of the work. */
const TURNS_WITH_FAILURES = 2;
/** Rather than cut every message shorter than this, earlier turns are left out. */
const LEAST_SHARE = 110;
const LABELS = { user: 'User', meanwhile: 'Agent, meanwhile', reply: 'Agent' };
/** How much of the common share a message may have. The last turn is where the work stands. */
const WEIGHTS = { user: 1, meanwhile: 0.5, reply: 1, lastTurn: 3 };

export interface TurnSaid {
  entry: Item;
  messages: Message[];
  /** The ids of the lines that it stands for. */
  ids: string[];
}

const forReading = (text: string): string => text.replaceAll('**', '').replace(' (not committed)', '');

/** The session's first request and its latest turns, without what was dropped, rewound or corrected. */
export function turnsOf(session: Session, store: Store): TurnSaid[] {
  const [done = [], ...others] = SECTIONS.map((section) => store.shown(session.lines(section, MOST_TURNS)));
  const lines = others.flat();
  // A request that is itself a fact must not come back once that fact has ended.
  const ended = lines.filter(
    ({ isFact, id }) => isFact && !store.tolerate(() => store.facts.sheet('page').find(id) ?? store.facts.get(id)),
  );
  const entries = [...new Map([...store.shown([session.opening]), ...done].map((entry) => [entry.id, entry])).values()];
  const standing = entries.filter(
    (entry) =>
      !entry.replacedBy &&
      !entry.isFact &&
      !ended.some(({ by, id }) => by === 'user' && turnOf(id) === turnOf(entry.id)),
  );
  return standing.sort(byTime).map((entry, index) => {
    const own = lines.filter(({ id, isFact, replacedBy }) => turnOf(id) === turnOf(entry.id) && !isFact && !replacedBy);
    const isLate = index >= standing.length - TURNS_WITH_FAILURES;
    const messages = messagesOf(entry).map((message) => ({ ...message, text: forReading(message.text) }));
    const said = messages
      .map(({ text }) => text)
      .join(' ')
      .replace(/\s+/g, ' ');
    const filed = own.filter(
      ({ kind, by }) =>
        kind !== 'check' &&
        kind !== 'task' &&
        (kind !== 'failure' || isLate) &&
        (by !== 'user' || messages[0]?.text.length === 1),
    );
    const extra = filed
      .filter(({ text }) => !said.includes(text.slice(0, 60)))
      .map((line) => `${line.by === 'tool' ? '[tool output] ' : ''}${wordsOf(line)}`);
    const reply = messages.at(-1);
    if (reply) reply.text = [reply.text, ...extra].join('\n');
    return { entry, messages, ids: [entry, ...own].map(({ id }) => id) };
  });
}

function render(turns: readonly TurnSaid[], share: number, leftOut: number): Line[] {
  return turns.map(({ entry, messages }, index) => {
    const boost = index === turns.length - 1 ? WEIGHTS.lastTurn : 1;
    const lines = messages.map(
      ({ voice, text }) =>
        `${LABELS[voice]}: ${shorten(text, Math.floor(share * boost * WEIGHTS[voice])).replaceAll('\n', '\n  ')}`,
    );
    const day = index > 0 && turns[index - 1]?.entry.date !== entry.date ? `${entry.date} ` : '';
    const gap = index === 0 && leftOut > 0 ? `\n[… ${count(leftOut, 'turn')} left out]` : '';
    return { key: entry.id, text: escapeForPrompt(`- ${day}${entry.time} ${lines.join('\n  ')}${gap}`) };
  });
}

/** The largest share at which all fits, going by lengths alone. */
function shareFor(turns: readonly TurnSaid[], room: number): number {
  const parts = turns.flatMap(({ messages }, index) =>
    messages.map(({ voice, text }) => ({
      length: text.length,
      weight: WEIGHTS[voice] * (index === turns.length - 1 ? WEIGHTS.lastTurn : 1),
    })),
  );
  let left = room - turns.length * 8 - parts.length * 10;
  let weights = parts.reduce((sum, { weight }) => sum + weight, 0);
  for (const { length, weight } of parts.sort((a, b) => a.length / a.weight - b.length / b.weight)) {
    if (length / weight > left / weights) return left / weights;
    left -= length;
    weights -= weight;
  }
  return left >= 0 ? room : 0;
}

/** A line for each turn that fits. The first is always among them, since it says what the work is. `total` counts all the session's turns. */
export function exchangeLines(
  turns: readonly TurnSaid[],
  room: number,
  measure: (text: string) => number,
  total = turns.length,
): Line[] {
  const kept = [...turns];
  for (let spare = room; kept.length > 0; ) {
    const share = shareFor(kept, spare);
    if (share < LEAST_SHARE) {
      kept.splice(Math.max(0, Math.min(1, kept.length - 2)), 1);
      continue;
    }
    const lines = render(kept, share, kept.length > 1 ? total - kept.length : 0);
    const size = measure(lines.map(({ text }) => `${text}\n`).join(''));
    if (size <= room) return lines;
    spare = Math.floor((spare * room) / size) - 20;
  }
  return [];
}
