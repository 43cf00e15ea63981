// Merges another version of the memory into the store. It runs under the store's lock, and is safe to repeat.
import { DEFAULT_CRITERIA } from '../../core/curator/prompts.ts';
import { Facts, type FactTexts } from '../../core/facts/facts.ts';
import { mergeFacts } from '../../core/facts/merge.ts';
import { isHandEdited } from '../../core/format/item.ts';
import { Ledger, parseEntries } from '../../core/format/ledger.ts';
import { pick } from '../../core/format/merge-parts.ts';
import { FACT_FILE_NAMES } from '../../core/store/fact-files.ts';
import { CONFIG, CRITERIA, dateOfFile, LEDGER } from '../../core/store/layout.ts';
import { noteOpenDays } from '../../core/store/open-lines.ts';
import type { Project } from '../../core/store/project.ts';
import { recentEntries } from '../../core/store/sessions.ts';
import { DEFINITIONS, type Settings, saveSetting } from '../../core/store/settings.ts';
import { ifPossible } from '../../core/store/system.ts';
import { type Ending, Transaction } from '../../core/store/transaction.ts';
import { applyTombstones, withoutErased } from '../forget/erase.ts';
import { markForgetting } from '../forget/forget.ts';
import { FACT_PARTS, type Files, kindOf, mergeDocument, ownText, publishedAs, withoutRevision } from './files.ts';
import { mask } from './mask.ts';

/** `base` is what the store had taken in before. A file that a side lacks says nothing. */
type Incoming = Record<'base' | 'theirs', Files>;

const ENDINGS: Record<string, Ending> = { closed: { ticked: true }, lapsed: { lapsed: true } };

function capIn(config = ''): number | undefined {
  const cap: unknown = ifPossible(() => JSON.parse(config).longMemoryBytes);
  return DEFINITIONS.longMemoryBytes.accepts(cap) ? cap : undefined;
}

/** Returns the files that changed, the cap, and the store as it is now. */
export function mergeIncoming(opened: Transaction, project: Project, settings: Settings, incoming: Incoming) {
  const { folder, lock, ledger } = opened;
  const { base, theirs } = incoming;
  // The cap is the one setting that travels, since the page could not be the same for everyone without it.
  const baseCap = capIn(base.get(CONFIG)) ?? DEFINITIONS.longMemoryBytes.fallback;
  const ownCap = capIn(folder.read(CONFIG)?.text) ?? baseCap;
  const cap = pick([baseCap, ownCap, capIn(theirs.get(CONFIG)) ?? baseCap], Math.max);
  const received = cap === settings.longMemoryBytes ? [] : [CONFIG];
  if (received.length > 0) saveSetting(project, 'longMemoryBytes', cap);
  opened.save(cap);

  const [ownLedger, theirLedger] = [folder.read(LEDGER)?.text ?? '', theirs.get(LEDGER) ?? ''];
  const known = new Set(parseEntries(ownLedger).map((entry) => JSON.stringify(entry)));
  const news = parseEntries(theirLedger).filter((entry) => !known.has(JSON.stringify(entry)));
  if (news.some(({ op }) => op === 'forgotten')) markForgetting(project);
  if (news.length > 0) received.push(LEDGER);
  opened.adopt(news);
  opened.saveLog();
  for (const name of theirs.keys()) {
    const isPruned = settings.retentionDays > 0 && (dateOfFile(name) ?? opened.today) < ledger.prunedBefore;
    if (kindOf(name) !== 'state' && !isPruned) received.push(...mergeFile(opened, name, incoming));
  }

  const store = new Transaction(folder, lock);
  const ledgers = [new Ledger(ownLedger), new Ledger(theirLedger)] as const;
  received.push(...mergeFactFiles(store, incoming, ledgers));
  if (received.some(dateOfFile)) {
    noteOpenDays(store);
    store.setRecentWork(recentEntries(store));
  }
  // Either side may have built on something before it heard that it was forgotten.
  const isErasingDue = ledgers.some((each) => each.idsOf('forgotten').size < ledger.idsOf('forgotten').size);
  if (isErasingDue) applyTombstones(store, cap);
  else store.save(cap);
  store.warnings.push(...opened.warnings);
  return { received, cap, store };
}

/** All sides are masked and erased from first, so that neither is taken for an edit. */
function sidesOf(store: Transaction, name: string, own: string, { base, theirs }: Incoming) {
  const erase = (text = ''): string => withoutErased(name, withoutRevision(text), store.ledger) ?? '';
  const published = publishedAs(name, base, theirs);
  const scan = (text: string) =>
    name.endsWith('.md') ? mask(text, store.folder, published) : { masked: text, unmask: String };
  const clean = (text?: string): string => erase(scan(erase(text)).masked);
  const { masked, unmask } = scan(erase(own));
  /** Undefined if the file is to stay as it is. */
  const unmasked = (merged: string) => (merged === masked ? undefined : unmask(merged));
  return { was: clean(base.get(name)), ours: erase(masked), other: clean(theirs.get(name)), unmasked };
}

function mergeFile(store: Transaction, name: string, incoming: Incoming): string[] {
  const found = store.folder.read(name);
  const { was, ours, other, unmasked } = sidesOf(store, name, ownText(store, name), incoming);
  if (!other.trim()) return [];
  // Every clone starts with the default criteria.
  const base = was || (name === CRITERIA ? DEFAULT_CRITERIA : undefined);
  const { text, rival } = mergeDocument(name, [base, ours.trim() ? ours : other, other]);
  if (rival) store.folder.write(...rival);
  const changed = unmasked(text);
  if (changed) store.folder.rewrite(name, changed, found, store.lock.assertHeld);
  return [changed && name, rival?.[0]].flatMap((path) => path || []);
}

function mergeFactFiles(store: Transaction, incoming: Incoming, [ownLedger, theirLedger]: readonly [Ledger, Ledger]) {
  const own = store.facts.texts();
  const sideOf = (name: keyof FactTexts) => sidesOf(store, FACT_FILE_NAMES[name], own[name], incoming);
  const sides = { page: sideOf('page'), rest: sideOf('rest'), details: sideOf('details') };
  const base = new Facts((name) => sides[name].was);
  const ours = new Facts((name) => sides[name].ours);
  const theirs = new Facts((name) => sides[name].other || sides[name].was || sides[name].ours);
  const texts = mergeFacts([base.texts(), ours.texts(), theirs.texts()]);
  const merged = new Facts((name) => texts[name]);
  // With no common version, only the ledger shows that a side has ended a fact. One that knew has brought it back.
  const endUnheard = (having: Facts, its: Ledger, lacking: Facts, other: Ledger): void => {
    const unheard = having.all().filter(({ id }) => other.has('deleted', id) && !its.has('deleted', id));
    for (const fact of unheard) if (!lacking.get(fact.id) && !isHandEdited(fact)) merged.remove(fact.id);
  };
  endUnheard(ours, ownLedger, theirs, theirLedger);
  endUnheard(theirs, theirLedger, ours, ownLedger);
  const kept = new Set(merged.all().map(({ id }) => id));
  for (const fact of [...base.all(), ...ours.all()].filter(({ id }) => !kept.has(id))) {
    // The diary says how a fact ended, even where only facts are shared.
    const how = store.ledger.find('deleted', fact.id)?.to;
    if (how && store.facts.get(fact.id)) store.end(fact, ENDINGS[how] ?? { replacedBy: how });
    if (!isHandEdited(fact)) store.record('deleted', fact.id);
  }
  const after = merged.texts();
  const result = { ...own };
  for (const name of FACT_PARTS) result[name] = sides[name].unmasked(after[name]) ?? own[name];
  const changed = FACT_PARTS.filter((name) => result[name] !== own[name]);
  if (changed.length > 0) store.setFacts(result);
  return changed.map((name) => FACT_FILE_NAMES[name]);
}
