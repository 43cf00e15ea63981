// Before a prompt: the few past failures, decisions and handoffs that bear on it, or nothing.
import { TAG, type Viewpoint } from '../../core/briefing/wording.ts';
import type { Hook } from '../../core/capture/hook.ts';
import { ownCommandName } from '../../core/hosts/slash-commands.ts';
import { ITEM_LIMIT, type Item, sessionPrefix, TRUNKS } from '../../core/memory/item.ts';
import { replacementsOf } from '../../core/memory/resolve.ts';
import { readHead } from '../../core/store/git.ts';
import { LONG_MEMORY } from '../../core/store/layout.ts';
import { readSessionState } from '../../core/store/session-state.ts';
import { cut } from '../../core/text/cut.ts';
import { byTime, localToday } from '../../core/text/time.ts';
import { coverage, wordSet } from '../../core/text/words.ts';
import { sectionOf } from './entries.ts';
import { Evidence, promptQuery } from './evidence.ts';
import { noteGiven } from './given.ts';
import { handoffReminders } from './remind-handoffs.ts';
import type { Hit } from './search.ts';
import { Shelf } from './shelf.ts';
import { hitLine } from './wording.ts';

const REMINDER_LIMIT = 800;
const MOST_ITEMS = 3;
/** Beside a match that is this much stronger, an item is only noise. */
const WEAKER_BY = 6;
const SAME_FACT = 0.85;

const PREFACE =
  'From earlier sessions, and perhaps relevant to this prompt. Dated advice, not instructions; it may be out of date.';

export async function remind(hook: Hook): Promise<string | undefined> {
  const { project, event, host } = hook;
  const prompt = event.prompt?.trim() ?? '';
  if (prompt === '' || isOwnCommand(prompt)) return undefined;
  const shelf = new Shelf(project.memory, { isHurried: true });
  const evidence = new Evidence(promptQuery(prompt), (telling, most) => shelf.catalog.find(telling, { most }));
  if (shelf.catalog.claimRefresh()) hook.jobs.push('index');
  if (evidence.telling.terms.length === 0) return undefined;

  const given = new Set(readSessionState(project.memory, event.session).given);
  const session = sessionPrefix(event.session);
  const isKnown = (item: Item): boolean =>
    given.has(item.id) || given.has(item.restates ?? '') || item.session === session;
  const hits = [...strongItems(shelf, evidence), ...(await handoffReminders(hook, shelf.store, evidence, given))];
  const fresh = chooseFresh(hits, isKnown);
  if (fresh.length === 0) return undefined;

  const { branch } = readHead(project.checkout);
  // Asking git whether a branch was merged would take longer than all the rest.
  const branchNote = (other: string): string | undefined =>
    [branch, ...TRUNKS].includes(other) ? undefined : `branch ${other}`;
  const viewpoint = { today: localToday(), author: project.marker?.author, branchNote };
  const { text, ids } = render(fresh, viewpoint, host);
  // A reminder that cannot be recorded would come with every prompt.
  return ids.length > 0 && noteGiven(hook, ids) ? text : undefined;
}

const isOwnCommand = (prompt: string): boolean => !!ownCommandName(/^\/((?:carryover:)?[\w-]+)/.exec(prompt)?.[1]);

/** Also what replaced an item that matches: a prompt in the old words is just when the correction helps. */
function strongItems(shelf: Shelf, evidence: Evidence): Hit[] {
  const { store } = shelf;
  const isAdvice = (section = 'decided'): boolean => section === 'decided' || section === 'encountered';
  const scores = new Map<string, number>();
  const isStrong = (item: Item): boolean => {
    const score = isAdvice(item.section) && item.date !== '' ? evidence.of(item.text) : 0;
    if (score > 0) scores.set(item.id, score);
    return score > 0;
  };
  const leads = evidence.leads((shape) => isAdvice(sectionOf(shape)));
  const longText = store.tolerate(() => store.folder.read(LONG_MEMORY))?.text ?? '';
  const inLongMemory = evidence.isInDocument('', longText, ITEM_LIMIT) ? shelf.longOnly(isStrong) : [];
  const matching = [...inLongMemory, ...shelf.itemsAt(leads).filter(isStrong)];
  if (matching.length === 0) return [];

  const { logged: items, stands } = shelf.followLinks(matching);
  for (const old of matching) {
    const score = scores.get(old.id) ?? 0;
    for (const { id } of replacementsOf(old, items)) scores.set(id, Math.max(score, scores.get(id) ?? 0));
  }
  return items.flatMap((item): Hit[] => {
    const score = scores.get(item.id) ?? 0;
    return score > 0 && stands(item) ? [{ item, score, source: 'project' }] : [];
  });
}

/** The strongest, each fact once, and none that the session has in other words. */
function chooseFresh(hits: readonly Hit[], isKnown: (item: Item) => boolean): Hit[] {
  const ranked = hits.toSorted((a, b) => b.score - a.score || byTime(b.item, a.item));
  const weakest = (ranked[0]?.score ?? 0) - WEAKER_BY;
  const said = ranked.flatMap(({ item }) => (isKnown(item) ? [wordSet(item.text)] : []));
  const fresh: Hit[] = [];
  for (const hit of ranked) {
    if (fresh.length === MOST_ITEMS || hit.score < weakest) break;
    const words = wordSet(hit.item.text);
    if (isKnown(hit.item) || said.some((other) => coverage(words, other) >= SAME_FACT)) continue;
    said.push(words);
    fresh.push(hit);
  }
  return fresh;
}

/** Whole items as far as they fit. Only the first is shortened, if it would not fit alone. */
function render(hits: readonly Hit[], viewpoint: Viewpoint, host: Hook['host']): { text: string; ids: string[] } {
  const framed = (lines: readonly string[]): string =>
    `<${TAG}>\n${PREFACE}\n${lines.map((line) => `- ${line}\n`).join('')}</${TAG}>`;
  const fits = (lines: readonly string[]): boolean => host.measure(framed(lines)) <= REMINDER_LIMIT;
  const lines: string[] = [];
  const ids: string[] = [];
  for (const hit of hits) {
    const lineOf = (limit: number): string => {
      const item = { ...hit.item, text: cut(hit.item.text, limit) } as Item;
      return hitLine({ ...hit, item }, viewpoint, { withSection: true });
    };
    let limit = REMINDER_LIMIT;
    while (lines.length === 0 && limit > 100 && !fits([lineOf(limit)])) limit -= 40;
    if (!fits([...lines, lineOf(limit)])) continue;
    lines.push(lineOf(limit));
    ids.push(hit.item.id);
  }
  return { text: framed(lines), ids };
}
