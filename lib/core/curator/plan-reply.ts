// What each kind of reply changes in the log. No I/O: `Transaction.apply` writes the result.
import type { Change } from '../../old/memory/change.ts';
import { DAYS_LEFT_ALONE, ITEM_LIMIT, type Item, type Kind, turnId, turnOf } from '../../old/memory/item.ts';
import { isLasting, SURE_WEIGHT, weightOf } from '../../old/memory/value.ts';
import { asSentence, count, cut, oneLine } from '../text/cut.ts';
import { Problem } from '../text/problem.ts';
import { addDays, daysBetween, type Stamp } from '../text/time.ts';
import { lackOfGround, literalsMissing, shareIn, touches } from './grounding.ts';
import { isGuess } from './known.ts';
import { type Decision, type Planner, type Proposal, withoutAttribution } from './plan.ts';
import type { Consolidated, Fact, PageLine, Reply, Written } from './reply.ts';
import type { Asked } from './state.ts';
import { isUnplaced } from './view.ts';

/** A habit with less of the user's own words is the agent's idea, or a page's. */
const USERS_SHARE = 0.15;
/** This many lines may always go, or nothing in a young memory could be corrected. */
const LEAST_LOSS = 3;

const PLACES: Record<Fact['kind'], { section: Proposal['section']; kind?: Kind }> = {
  habit: { section: 'decided', kind: 'habit' },
  setup: { section: 'decided', kind: 'habit' },
  decision: { section: 'decided' },
  lesson: { section: 'encountered', kind: 'cause' },
  'wrong-turn': { section: 'encountered', kind: 'wrong-turn' },
  open: { section: 'pending' },
};

/** The model answered in due form, and the answer as a whole will not do. */
export class RefusedReply extends Problem {}

function refuse(reason: string): never {
  throw new RefusedReply(
    `The reply was refused: ${reason}.`,
    'Nothing was changed. If this goes on, check .memory/criteria.md, or choose a stronger `curator.model`.',
  );
}

export function planReply(reply: Reply, asked: Asked, planner: Planner, now: Stamp): Change[] {
  if ('operations' in reply) for (const operation of reply.operations) planner.consider(operation);
  else if ('page' in reply !== (asked.kind === 'consolidate')) refuse('it answers another kind of request');
  const records =
    'page' in reply ? planPage(reply, asked, planner, now) : 'facts' in reply ? planFacts(reply, asked, planner) : [];
  checkLoss(planner);
  return [...planner.decisions.flatMap(changesOf), ...records];
}

function changesOf({ op, targets, witness, written }: Decision, _: number, all: readonly Decision[]): Change[] {
  if (op === 'close') {
    const closed = all.flatMap((other) => (other.op === op && other.witness === witness ? other.targets : []));
    const closes = [...(witness.closes ?? []), ...closed.map(({ id }) => id)];
    const link: Change[] = witness.section === 'done' ? [{ op: 'annotate', item: witness, fields: { closes } }] : [];
    return [...targets.map((item) => ({ op, item })), ...link];
  }
  const by = written?.id ?? `dropped:${turnOf(witness.id)}`;
  const ending = (item: Item): Change[] => [
    { op: 'replace', item, by },
    // If forgetting undoes the replacement, the item is to count as new.
    { op: 'annotate', item, fields: { seen: undefined } },
  ];
  return [...(written ? [{ op: 'put' as const, item: written }] : []), ...targets.flatMap(ending)];
}

/** Only the curator's own lines count, and only those that end with nothing that carries them on. */
function checkLoss({ decisions, grounds }: Planner): void {
  const lines = grounds.view.page.filter(({ by, section }) => by === 'model' && section !== 'pending');
  const isLost = (line: Item): boolean =>
    decisions.some(
      ({ targets, written }) => targets.includes(line) && !(written && shareIn(line.text, written.text) > 0),
    );
  const lost = lines.filter(isLost).length;
  if (lost > Math.max(LEAST_LOSS, lines.length / 4)) {
    refuse(`it would lose ${lost} of the ${lines.length} lines of long memory, which is over a quarter`);
  }
}

/** T2 and M5 are places in the request's lists. */
const idOf = ({ turns, items }: Asked, handle: string): string => {
  const [, list, place] = /^([TM])(\d+)$/i.exec(handle.trim()) ?? [];
  return (list?.toUpperCase() === 'T' ? turns : items)[Number(place) - 1] ?? handle;
};

function planEnded(handles: readonly string[], asked: Asked, planner: Planner): void {
  const { view, turns } = planner.grounds;
  const said = turns.flatMap(({ lines }) => lines.map(({ text }) => text)).join('\n');
  for (const id of handles.map((handle) => idOf(asked, handle))) {
    if (planner.isChanged(id)) continue;
    const item = view.standing.get(id);
    const op = item?.section === 'pending' ? 'close' : 'drop';
    if (op === 'drop' && item && said && !touches(item.text, said)) planner.consider(`no new turn speaks of ${id}`);
    else planner.consider({ op, ids: [id], sources: [turns.at(-1)?.turn ?? id], text: '' });
  }
}

function planFacts(reply: Written, asked: Asked, planner: Planner): Change[] {
  if (!reply.task && reply.facts.length === 0 && !asked.isRetry) refuse('it has neither a task nor a fact');
  const { view, turns, redact } = planner.grounds;
  for (const fact of reply.facts) planner.consider(typeof fact === 'string' ? fact : proposalOf(fact, asked, planner));
  planEnded(reply.ended, asked, planner);

  const changes: Change[] = [];
  const write = (done: Item, name: string, claim: string, fields: Partial<Item>): boolean => {
    const text = redact(cut(oneLine(redact(claim)), ITEM_LIMIT));
    if (!text || lackOfGround(text, planner.evidence)) return false;
    const { date, time, tz, session, branch, author, scripted } = done;
    const place = { date, time, tz, session, branch, author, scripted, id: `${turnOf(done.id)}.${name}` };
    changes.push({ op: 'put', item: { ...place, section: 'done', text, by: 'model', ...fields } });
    return true;
  };
  // A reply without a fact must not cost the user a rule that they stated outright.
  const hasFacts = planner.decisions.some(({ written }) => written);
  const givesWay = (item: Item): boolean =>
    isGuess(item) && (hasFacts || item.by !== 'user' || weightOf(item) < SURE_WEIGHT);
  for (const { turn, done } of turns) {
    const own = view.now.logged.filter(({ id }) => turnOf(id) === turn);
    for (const item of own.filter(givesWay)) changes.push({ op: 'annotate', item, fields: { reviewed: true } });
    if (asked.isRetry) continue;
    const line = reply.done.find((each) => idOf(asked, each.turn) === turn)?.text ?? '';
    const { files, commit, weight } = done;
    const sources = own.filter(({ by }) => by !== 'model').map(({ id }) => id);
    const reviewed = !done.partial && write(done, 'done', line, { files, commit, weight, sources });
    changes.push({ op: 'annotate', item: done, fields: { seen: true, reviewed: reviewed || done.reviewed } });
  }
  const last = turns.at(-1);
  for (const item of view.standing.values()) {
    if (last && !planner.isChanged(item.id) && !view.lockOn(item) && isLeft(item, last.done))
      changes.push({ op: 'annotate', item, fields: { expires: addDays(last.done.date, -1) } });
  }
  if (last && reply.task) {
    const text = [asSentence(reply.task), reply.state].filter(Boolean).join(' → ');
    const sources = turns.filter(({ done }) => done.session === last.done.session).map(({ done }) => done.id);
    write(last.done, 'state', text, { kind: 'state', sources });
  }
  return changes;
}

/** What the agent left open for one task lapses once other sessions have moved on. The user's own requests do not. */
const isLeft = ({ section, scope, said, session, date }: Item, done: Item): boolean =>
  section === 'pending' &&
  scope === 'task' &&
  said === 'agent' &&
  session !== done.session &&
  !done.scripted &&
  daysBetween(date, done.date) >= DAYS_LEFT_ALONE;

function proposalOf(fact: Fact, asked: Asked, planner: Planner): Proposal | string {
  const { text, scope, when } = fact;
  const [repeats = [], replaces = [], sources = []] = [fact.repeats, fact.replaces, fact.from].map((handles) =>
    handles.map((handle) => idOf(asked, handle)).filter((id) => !planner.isChanged(id)),
  );
  const { persons } = planner.evidence;
  const isUsers = fact.said === 'user' && shareIn(text, persons) >= USERS_SHARE;
  if (fact.kind === 'habit' && !isUsers && repeats.length === 0) return 'a habit must be what the user asked for';
  const op = replaces.length > 0 ? 'replace' : repeats.length > 0 ? 'repeat' : 'add';
  const isAsked = fact.kind === 'habit';
  // A bare "yes" can make a decision the user's, or leave work open. It cannot make them the source of a finding.
  const isFinding = !isAsked && fact.kind !== 'decision' && fact.kind !== 'open';
  const said = isFinding && !(isUsers && literalsMissing(text, persons).length === 0) ? 'agent' : fact.said;
  const ids = [...repeats, ...replaces];
  return { op, ids, sources, text, isAsked, ...PLACES[fact.kind], fact: { said, scope, when } };
}

function planPage(reply: Consolidated, asked: Asked, planner: Planner, now: Stamp): Change[] {
  const { view, shown, redact } = planner.grounds;
  const lines = new Set<string>();
  for (const line of reply.page) {
    if (typeof line === 'string') planner.consider(line);
    else for (const id of planLine(line, asked, planner, lines)) lines.add(id);
  }
  planEnded(reply.ended, asked, planner);
  const curated = view.page.filter(({ by }) => by === 'model').length;
  const merged = planner.decisions.filter(({ op }) => op === 'merge').flatMap(({ targets }) => targets.slice(1));
  if (lines.size + merged.length < curated / 2 - 1)
    refuse(`its page has ${count(lines.size, 'line')}, where there were ${curated}`);

  const earlier = view.now.logged.filter(({ kind, replacedBy }) => kind === 'page' && !replacedBy);
  const page: Item = {
    ...now,
    id: `${turnId([now.date, now.time, ...earlier.map(({ id }) => id), ...lines].join())}.page`,
    section: 'done',
    text: redact(`Long memory was consolidated into ${count(lines.size, 'line')}.`),
    by: 'model',
    kind: 'page',
    weight: 1,
    lines: [...lines].filter((id) => !planner.isChanged(id)),
  };
  for (const { written } of planner.decisions) if (written) written.seen = true;
  const weighed = shown.filter((item) => !item.seen && !planner.isChanged(item.id) && !view.lockOn(item));
  return [
    { op: 'put', item: page },
    ...earlier.map((item): Change => ({ op: 'replace', item, by: page.id })),
    ...weighed.map((item): Change => ({ op: 'annotate', item, fields: { seen: true } })),
  ];
}

/** The ids that stand for the line: a new item's, or its sources' if it is kept as it is or its wording is rejected. */
function planLine({ from, text, kind }: PageLine, asked: Asked, planner: Planner, taken: Set<string>): string[] {
  const { view } = planner.grounds;
  const cited = [...new Set(from.map((handle) => idOf(asked, handle)))];
  const free = cited
    .flatMap((id) => view.standing.get(id) ?? [])
    .filter((item) => !view.lockOn(item) && !planner.isChanged(item.id) && !taken.has(item.id));
  // A source that was dropped or corrected during the call must not live on in this wording.
  if (cited.some((id) => asked.items.includes(id) && !view.standing.has(id))) return free.map(({ id }) => id);
  const wording = withoutAttribution(text || (free[0]?.text ?? ''));
  // A merge does not end a fact of which it says nothing.
  const sources = free.filter((item) => touches(item.text, wording));
  const [first] = sources;
  if (!first) return free.map(({ id }) => id);
  const section = first.section === 'done' ? undefined : first.section;
  const place = kind ? PLACES[kind] : { section, kind: isUnplaced(first) ? undefined : first.kind };
  const isAsItWas =
    wording === withoutAttribution(first.text) && place.section === section && place.kind === first.kind;
  if (sources.length === 1 && isAsItWas && isLasting(first)) return [first.id];
  const ids = sources.map(({ id }) => id);
  const said = sources.some((item) => ['user', 'hand'].includes(item.said ?? item.by)) ? 'user' : 'agent';
  const fact = { said, scope: 'project', when: [] } satisfies Proposal['fact'];
  const op = ids.length > 1 ? 'merge' : 'reword';
  const written = planner.consider({ op, ids, sources: ids, text: wording, ...place, fact })?.written;
  return written ? [written.id] : ids;
}
