// A session's exchange for the briefing, in order. Short messages stay whole, and the long ones share what room is left.
import { type Message, messagesOf } from '#diary';
import { type Item, turnOf, wordsOf } from '#format';
import type { Session, Store } from '#store';
import { byTime, count, cut, fairShare, groupBy, shorten, uniqueBy } from '#text';
import { escapeForPrompt, type Line, type Measure } from './wording.ts';

export const MOST_TURNS = 40;
const FILED_SECTIONS = ['decided', 'encountered', 'pending'] as const;
const MOST_FILED_PER_SECTION = 15;
/** Rather than cut every message shorter than this, earlier turns are left out. */
const LEAST_SHARE = 110;
/** In less room than this, a message's start alone reads better than its start and its end. */
const ROOM_FOR_BOTH_ENDS = 250;
/** What was said on the way and what was observed come only while the main messages keep this much. */
const SHARE_WITH_ASIDES = 1000;
const LABELS = { user: 'User', meanwhile: 'Agent, meanwhile', reply: 'Agent', observed: 'Observed' };
/** How much of the common share a message may have. The last turn is where the work stands. */
const WEIGHTS = { user: 1, meanwhile: 0.5, reply: 1, observed: 0.5, filed: 1, lastTurn: 2 };

type Said = Message & { weight: number };
/** `ids` are those of the lines that it stands for. */
export type TurnSaid = { entry: Item; messages: Said[]; ids: string[] };

/** The paragraphs that were filed rejoin the exchange. A failed command says something only about the last turn. */
function withFiled(entry: Item, filed: readonly Item[], isLast: boolean): Said[] {
  const messages: (Message & { isFiled?: boolean })[] = messagesOf(entry);
  for (const message of messages) message.text = message.text.replace(/\*\*| \(not committed\)/g, '');
  for (const line of filed) {
    const holder = messages.find(({ text }) => text.includes(line.text.slice(0, 40)));
    const reply = messages.findLastIndex(({ voice }) => voice === 'reply');
    if (holder) holder.isFiled = true;
    else if (line.kind === 'remark') messages.splice(reply, 0, { voice: 'meanwhile', text: line.text, isFiled: true });
    else if (line.by === 'agent') messages.splice(reply + 1, 0, { voice: 'reply', text: wordsOf(line) });
    else if (line.sources && messages[0]) messages[0].text += ` (${line.text})`;
    else if (isLast && line.by === 'tool') messages.push({ voice: 'observed', text: `[tool output] ${line.text}` });
  }
  const factor = isLast ? WEIGHTS.lastTurn : 1;
  return messages.map((it) => ({ ...it, weight: WEIGHTS[it.isFiled ? 'filed' : it.voice] * factor }));
}

/** The session's first request and its latest turns, without what was dropped, rewound or corrected. */
export function turnsOf(session: Session, store: Store): TurnSaid[] {
  const done = store.shown([session.opening, ...session.lines('done', MOST_TURNS)]);
  const notByTools = '(?![^>]* kind=(?:failure|check|task) )';
  const said = FILED_SECTIONS.flatMap((section) => session.lines(section, MOST_FILED_PER_SECTION, notByTools));
  const failures = session.lines('encountered', 3, '[^>]* kind=failure ');
  const byTurn = groupBy(store.shown([...said, ...failures]), ({ id }) => turnOf(id));
  const linesOf = ({ id }: Item): Item[] => byTurn.get(turnOf(id)) ?? [];
  // A request that is itself a fact must not come back once that fact has ended.
  const hasEnded = ({ isFact, by, id }: Item): boolean =>
    !!isFact && by === 'user' && !store.tolerate(() => store.factsAtHand.get(id) ?? store.facts.get(id));
  const standing = uniqueBy(done, ({ id }) => id).filter((it) => !it.replacedBy && !linesOf(it).some(hasEnded));
  return standing.sort(byTime).map((entry, index) => {
    const filed = linesOf(entry).filter(({ isFact, replacedBy }) => !isFact && !replacedBy);
    const ids = [entry, ...filed].map(({ id }) => id);
    return { entry, ids, messages: withFiled(entry, filed, index === standing.length - 1) };
  });
}

/** The largest share at which all fits, going by lengths alone. */
function shareFor(turns: readonly TurnSaid[], room: number): number {
  const parts = turns.flatMap(({ messages }) => messages.map(({ text, weight }) => ({ length: text.length, weight })));
  return fairShare(parts, room - 10 * (turns.length + parts.length));
}

function render(turns: readonly TurnSaid[], share: number, leftOut: number): Line[] {
  return turns.map(({ entry, messages }, index) => {
    const lines = messages.map(({ voice, text, weight }, at) => {
      const limit = Math.floor(share * weight);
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

/** A line for each turn that fits, the first and the last before others. `total` counts all the session's turns. */
export function exchangeLines(turns: TurnSaid[], room: number, measure: Measure, total: number): Line[] {
  const withoutAsides = (turn: TurnSaid) => ({ ...turn, messages: turn.messages.filter(({ weight }) => weight >= 1) });
  const kept = shareFor(turns, room) < SHARE_WITH_ASIDES ? turns.map(withoutAsides) : [...turns];
  let best: Line[] = [];
  // Cuts fall at the ends of sentences and hosts count in their own units, so the fit is found by trying.
  for (let spare = room, tries = 0; kept.length > 0 && (tries < 3 || best.length === 0); tries++) {
    while (kept.length > 0 && shareFor(kept, spare) < LEAST_SHARE)
      kept.splice(kept.length > 2 ? 1 : 0, Math.ceil(kept.length / 10));
    const share = shareFor(kept, spare);
    const lines = render(kept, share, kept.length > 1 ? total - kept.length : 0);
    const size = measure(lines.map(({ text }) => `${text}\n`).join(''));
    if (size <= room) best = lines;
    if (size <= room && (share === Infinity || size > 0.97 * room)) break;
    spare = Math.floor((spare * room) / size) - 40;
  }
  return best;
}
