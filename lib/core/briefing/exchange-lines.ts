// A session's exchange for the briefing, in order. Short messages stay whole, and the long ones share what room is left.
import { type Message, messagesOf } from '../diary/exchange.ts';
import { type Item, SECTIONS, turnOf, wordsOf } from '../format/item.ts';
import type { Session } from '../store/sessions.ts';
import type { Store } from '../store/store.ts';
import { count, cut, oneLine, shorten } from '../text/cut.ts';
import { byTime } from '../text/time.ts';
import { escapeForPrompt, type Line } from './wording.ts';

export const MOST_TURNS = 40;
/** Rather than cut every message shorter than this, earlier turns are left out. */
const LEAST_SHARE = 110;
/** In less room than this, a message's start alone reads better than its start and its end. */
const ROOM_FOR_BOTH_ENDS = 250;
/** What was said on the way and what was observed come only while the main messages keep this much. */
const SHARE_WITH_ASIDES = 1000;
const LABELS = { user: 'User', meanwhile: 'Agent, meanwhile', reply: 'Agent', observed: 'Observed' };
/** How much of the common share a message may have. The last turn is where the work stands. */
const WEIGHTS = { user: 1, meanwhile: 0.5, reply: 1, observed: 0.5, lastTurn: 2 };

interface Said extends Message {
  /** It opens by saying that it is a finding or a decision. */
  isFiled?: boolean;
}

export interface TurnSaid {
  entry: Item;
  messages: Said[];
  /** The ids of the lines that it stands for. */
  ids: string[];
}

/** The paragraphs that were filed rejoin the exchange. A failed command says something only about the last turn. */
function withFiled(entry: Item, filed: readonly Item[], isLast: boolean): Said[] {
  const messages: Said[] = messagesOf(entry).map(({ voice, text }) => ({
    voice,
    text: text.replace(/\*\*| \(not committed\)/g, ''),
  }));
  for (const line of filed) {
    const holder = messages.find(({ text }) => oneLine(text).includes(line.text.slice(0, 60)));
    if (holder) holder.isFiled = true;
    else if (line.by === 'user' && line.sources && messages[0]) messages[0].text += ` (${line.text})`;
    else if (line.by === 'agent' && line.kind !== 'task')
      messages.splice(messages.findLastIndex(({ voice }) => voice === 'reply') + 1, 0, {
        voice: 'reply',
        text: wordsOf(line),
      });
    else if (isLast && line.kind === 'failure')
      messages.push({ voice: 'observed', text: `[tool output] ${line.text}` });
  }
  return messages;
}

/** The session's first request and its latest turns, without what was dropped, rewound or corrected. */
export function turnsOf(session: Session, store: Store): TurnSaid[] {
  const [done = [], ...others] = SECTIONS.map((section) => store.shown(session.lines(section, MOST_TURNS)));
  const lines = others.flat();
  // A request that is itself a fact must not come back once that fact has ended.
  const hasEnded = ({ isFact, by, id }: Item): boolean =>
    !!isFact && by === 'user' && !store.tolerate(() => store.facts.get(id));
  const withdrawn = lines.filter(hasEnded).map(({ id }) => turnOf(id));
  const entries = new Map([...store.shown([session.opening]), ...done].map((entry) => [entry.id, entry]));
  const standing = [...entries.values()].filter(({ replacedBy, id }) => !replacedBy && !withdrawn.includes(turnOf(id)));
  return standing.sort(byTime).map((entry, index) => {
    const filed = lines.filter(
      ({ id, isFact, replacedBy }) => turnOf(id) === turnOf(entry.id) && !isFact && !replacedBy,
    );
    const messages = withFiled(entry, filed, index === standing.length - 1);
    return { entry, messages, ids: [entry, ...filed].map(({ id }) => id) };
  });
}

const weightOf = ({ voice, isFiled }: Said, isLast: boolean): number =>
  (isFiled ? 1 : WEIGHTS[voice]) * (isLast ? WEIGHTS.lastTurn : 1);

/** The largest share at which all fits, going by lengths alone. */
function shareFor(turns: readonly TurnSaid[], room: number): number {
  const parts = turns.flatMap(({ messages }, index) =>
    messages.map((message) => ({ length: message.text.length, weight: weightOf(message, index === turns.length - 1) })),
  );
  let left = room - 10 * (turns.length + parts.length);
  let weights = parts.reduce((sum, { weight }) => sum + weight, 0);
  for (const { length, weight } of parts.sort((a, b) => a.length / a.weight - b.length / b.weight)) {
    if (length / weight > left / weights) return left / weights;
    left -= length;
    weights -= weight;
  }
  return left >= 0 ? room : 0;
}

function render(turns: readonly TurnSaid[], share: number, leftOut: number): Line[] {
  return turns.map(({ entry, messages }, index) => {
    const lines = messages.map((message, at) => {
      const { voice, text } = message;
      const limit = Math.floor(share * weightOf(message, index === turns.length - 1));
      // The next request may be the answer to a closing question.
      const kept = limit >= ROOM_FOR_BOTH_ENDS || /[?？]$/.test(text) ? shorten(text, limit) : cut(text, limit);
      const label = messages[at - 1]?.voice === voice ? '' : `${LABELS[voice]}: `;
      return label + kept.replaceAll('\n', kept === text ? '\n  ' : ' ');
    });
    const day = index > 0 && turns[index - 1]?.entry.date !== entry.date ? `${entry.date} ` : '';
    const gap = index === 0 && leftOut > 0 ? `\n[… ${count(leftOut, 'turn')} left out]` : '';
    return { key: entry.id, text: escapeForPrompt(`- ${day}${entry.time} ${lines.join('\n  ')}${gap}`) };
  });
}

const withoutAsides = (turns: readonly TurnSaid[]): TurnSaid[] =>
  turns.map((turn, index) => ({
    ...turn,
    messages: turn.messages.filter(
      ({ voice, isFiled }) => index === turns.length - 1 || isFiled || voice === 'user' || voice === 'reply',
    ),
  }));

/** A line for each turn that fits, the first and the last before others. `total` counts all the session's turns. */
export function exchangeLines(
  turns: TurnSaid[],
  room: number,
  measure: (text: string) => number,
  total: number,
): Line[] {
  const kept = shareFor(turns, room) < SHARE_WITH_ASIDES ? withoutAsides(turns) : [...turns];
  let best: Line[] = [];
  // Cuts fall at the ends of sentences and hosts count in their own units, so the fit is found by trying.
  for (let spare = room, tries = 0; kept.length > 0 && (tries < 3 || best.length === 0); tries++) {
    while (kept.length > 0 && shareFor(kept, spare) < LEAST_SHARE) kept.splice(kept.length > 2 ? 1 : 0, 1);
    const lines = render(kept, shareFor(kept, spare), kept.length > 1 ? total - kept.length : 0);
    const size = measure(lines.map(({ text }) => `${text}\n`).join(''));
    if (size <= room) best = lines;
    if (size <= room && shareFor(kept, spare) === spare) break;
    spare = Math.floor((spare * room) / size) - 40;
  }
  return best;
}
