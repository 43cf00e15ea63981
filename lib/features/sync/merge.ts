// The files that travel, and merging another version of them into the store: under its lock, and safe to repeat.
// Masking and erasing come first, so that neither is taken for an edit, and the result is fit to share.
import { mergeDays } from '#diary';
import { condense, Facts, type FactTexts, mergeFacts } from '#facts';
import { COMMENT, isHandEdited, Ledger, parseEntries, unescapeText, wordsOf } from '#format';
import { DEFINITIONS, type Ending, FACT_FILE_NAMES, noteOpenDays, type Project, Transaction } from '#store';
import { CONFIG, CRITERIA, dateOfFile, dayFile, FACT_DETAILS, HANDOFFS, LEDGER, REVISIONS } from '#system';
import { formatJson, formatJsonLines, isDate, unique } from '#text';
import { DEFAULT_CRITERIA } from '../../core/curator/prompts.ts';
import { mapThree, mergeFrontMatter, mergeProse, pick, type Three } from '../../core/format/merge.ts';
import { readField, splitFrontMatter } from '../../core/format/sheet.ts';
import { redactorFor } from '../../core/store/redactor.ts';
import { applyTombstones, withoutErased } from '../forget/erase.ts';
import { markForgetting } from '../forget/forget.ts';
import { formatDocument, parseDocument } from '../handoff/document.ts';
import { hashOfText, isHandoffName, rivalFile, topicOf } from '../handoff/handoff.ts';

/** Texts by their path from `.memory/`, which is also their path in a commit. */
export type Files = ReadonlyMap<string, string>;

/** Merged together, and not one by one. */
export const STATE_FILES: readonly string[] = [...Object.values(FACT_FILE_NAMES), LEDGER, CONFIG];

/** Any other path, in a store or in a commit, is neither read nor written. */
export function kindOf(path: string): 'state' | 'criteria' | 'day' | 'handoff' | 'revision' | undefined {
  const [date = '', name] = [dateOfFile(path), path.slice(path.lastIndexOf('/') + 1)];
  if (path === dayFile(date) && isDate(date)) return 'day';
  const isPortable = /^[^\p{C}\\/:*?"<>|]+\.md$/iu.test(name) && Buffer.byteLength(name) <= 200;
  if (isPortable && path === `${HANDOFFS}/${name}` && isHandoffName(name)) return 'handoff';
  if (isPortable && path === `${REVISIONS}/${name}`) return 'revision';
  return path === CRITERIA ? 'criteria' : STATE_FILES.includes(path) ? 'state' : undefined;
}

/** It counts this clone's writes, and means nothing in another. */
export const withoutRevision = (text: string) => text.replace(/^(\s*---.*\n(?:(?!---).*\n)*?)revision: .*\n/, '$1');

/** Sorted and without repeats. By default without one person's pauses and pruning, which are no business of others. */
export function ledgerOf(text = '', leftOut = ['paused', 'resumed', 'skipped', 'pruned']): string {
  const lines = parseEntries(text).flatMap((entry) => (leftOut.includes(entry.op) ? [] : formatJsonLines([entry])));
  return unique(lines).sort().join('');
}

/** Two revisions of a handoff cannot be spliced: the later stays, and the other is returned as its rival, with a path. */
export function mergeDocument(name: string, texts: Three<string>): { text: string; rival?: [string, string] } {
  const kind = kindOf(name);
  if (kind === 'day') return { text: mergeDays(dateOfFile(name) ?? '', texts) };
  if (kind !== 'handoff') return { text: kind === 'revision' ? pick(texts) : mergeProse(texts) };
  const recency = (text: string): string => `${readField(text, 'updated') ?? ''}\n${text}`;
  const [base, ours, theirs] = texts;
  const [later, earlier] = recency(ours) > recency(theirs) ? [ours, theirs] : [theirs, ours];
  const partOf = (part: 'body' | 'frontMatter') => mapThree(texts, (text) => splitFrontMatter(text)[part]);
  const body = pick(partOf('body'), () => '');
  if (base && body) return { text: mergeFrontMatter(partOf('frontMatter')) + body };
  if (body || later.includes(hashOfText(earlier))) return { text: later };
  return { text: later, rival: [rivalFile(topicOf(name), earlier), earlier] };
}

export const piecesOf = (text: string): string[] => text.split(/^(?=[-*+] |#)/m);

const isPrivateOpen = (text = ''): boolean => text.split(/<private\b/i).length > text.split(/<\/private\b/i).length;

/** `unmask` puts the originals back into a text that was merged from the masked one. */
function mask(text: string, scan: (piece: string) => string) {
  // A `<private>` that is never closed swallows no other item.
  const reach = COMMENT.test(text) ? text.toLowerCase().lastIndexOf('</private') : Infinity;
  const pieces: string[] = [];
  let start = 0;
  for (const piece of piecesOf(text)) {
    pieces.push(start <= reach && isPrivateOpen(pieces.at(-1)) ? pieces.pop() + piece : piece);
    start += piece.length;
  }
  const masked = pieces.map(scan);
  const putBack = (merged: string, original: string, index: number): string => {
    const piece = masked[index]?.trim() ?? '';
    if (piece === original.trim()) return merged;
    if (merged.includes(piece)) return merged.replace(piece, () => original.trim());
    // A teammate has changed its words, and nobody else has its private passages.
    const passages = /<private\b(?:[\s\S]*<\/private\s*>|[\s\S]*\S)/i.exec(original)?.[0];
    return passages ? `${merged}\n${passages}\n` : merged;
  };
  return { masked: masked.join(''), unmask: (merged: string) => pieces.reduce(putBack, merged) };
}

function maskPiece(piece: string, redact: (text: string) => string): string {
  const comment = new RegExp(` ?${COMMENT.source}$`).exec(piece.split('\n', 1)[0] ?? '')?.[0] ?? '';
  const words = piece.replace(comment, '').trimEnd();
  // Words are judged as they read: Markdown's escapes would hide some secrets, and invent others.
  if (redact(unescapeText(words)) === unescapeText(words)) return piece;
  return redact(words.replaceAll('\\_', '_')).replace(/$/m, () => comment) + piece.slice(piece.trimEnd().length);
}

/** A file that a side lacks says nothing. With `author`, what was written here and bears no name gets that one. */
type Incoming = { theirs: Files; base?: Files; names?: string[]; author?: string; sharesAll?: boolean };
type Merge = Incoming & { store: Transaction; merged: Map<string, string>; received: string[] };

const ENDINGS: Record<string, Ending> = { closed: { ticked: true }, lapsed: { lapsed: true } };

export function mergeIncoming(store: Transaction, project: Project, incoming: Incoming): Merge {
  const [{ folder, warnings, assertHeld, ledger }, { settings }] = [store, project];
  const { base, theirs, names = [...theirs.keys()] } = incoming;
  // The cap is the one setting that travels, since the page could not be the same for everyone without it.
  const { fallback, accepts } = DEFINITIONS.longMemoryBytes;
  const capIn = (files?: Files) => [Number(files?.get(CONFIG)?.match(/"longMemoryBytes": *(\d+)/)?.[1])].find(accepts);
  const baseCap = capIn(base) ?? fallback;
  const cap = pick([baseCap, settings.longMemoryBytes, capIn(theirs) ?? baseCap], Math.max);
  const merged = new Map([[CONFIG, formatJson({ longMemoryBytes: cap })]]);
  const received = cap === settings.longMemoryBytes ? [] : [CONFIG];
  if (received.length > 0) project.set('longMemoryBytes', cap);
  store.save();

  const [ownLedger, theirLedger] = [folder.read(LEDGER)?.text ?? '', theirs.get(LEDGER) ?? ''];
  const known = new Set(ownLedger.split('\n'));
  const news = parseEntries(theirLedger).filter((entry) => !known.has(JSON.stringify(entry)));
  if (news.some(({ op }) => op === 'forgotten')) markForgetting(project);
  if (news.length > 0) received.push(LEDGER);
  for (const entry of news) store.adopt(entry);
  store.saveLog();
  for (const name of names.filter((each) => kindOf(each) !== 'state')) {
    const isPruned = settings.retentionDays > 0 && (dateOfFile(name) ?? store.today) < ledger.prunedBefore;
    if (!isPruned) mergeFile({ ...incoming, store, merged, received }, name);
  }

  const merge = { ...incoming, store: new Transaction(folder, warnings, assertHeld, store.cap), merged, received };
  const ledgers = [new Ledger(ownLedger), new Ledger(theirLedger)] as const;
  if (names.includes(FACT_DETAILS)) mergeFactFiles(merge, ...ledgers);
  if (received.some(dateOfFile)) noteOpenDays(merge.store);
  if (received.some(dateOfFile)) merge.store.renewRecentWork();
  // Either side may have built on something before it heard that it was forgotten.
  const isErasingDue = ledgers.some((each) => each.byId('forgotten').size < ledger.byId('forgotten').size);
  if (isErasingDue) applyTombstones(merge.store);
  else merge.store.save();
  merged.set(LEDGER, ledgerOf(folder.read(LEDGER)?.text));
  return merge;
}

/** `accept` takes the merged text, and returns what the person's own file should hold, if that has changed. */
function sidesOf({ store, base, theirs, merged, received }: Merge, name: string, own: string) {
  const erase = (text = ''): string => withoutErased(name, withoutRevision(text), store.ledger) ?? '';
  const piecesIn = (text = ''): string[] => piecesOf(text).map((piece) => piece.trim());
  // Condensing moves lines between the two files of facts.
  const places = kindOf(name) === 'state' ? [FACT_FILE_NAMES.page, FACT_FILE_NAMES.rest] : [name];
  const published = new Set(places.flatMap((place) => piecesIn(theirs.get(place))));
  const scannedBefore = new Set(own ? places.flatMap((place) => piecesIn(base?.get(place))) : []);
  const scan = (piece: string): string => {
    if (scannedBefore.has(piece.trim()) || name === FACT_DETAILS) return piece;
    // Once it is published, a value that is private to this person stays: it may be a teammate's own word.
    return maskPiece(piece, published.has(piece.trim()) ? redactorFor(store.folder, piece) : store.redact);
  };
  const { masked, unmask } = mask(erase(own), scan);
  const was = erase(base?.get(name));
  const other = erase(mask(erase(theirs.get(name)), scan).masked);
  const accept = (text: string): string | undefined => {
    merged.set(name, text);
    if (text !== masked && (other !== was || !own)) received.push(name);
    return text === masked ? undefined : unmask(text);
  };
  return { was, ours: erase(masked), other, accept };
}

function mergeFile(merge: Merge, name: string): void {
  const { store, author } = merge;
  const found = store.folder.read(name);
  const date = kindOf(name) === 'day' && found?.text.trim() && dateOfFile(name);
  const { was, ours, other, accept } = sidesOf(merge, name, date ? `${store.day(date)}` : (found?.text ?? ''));
  // Every clone starts with the default criteria.
  const base = was || (name === CRITERIA ? DEFAULT_CRITERIA : undefined);
  if (!other.trim() && (!ours.trim() || ours === DEFAULT_CRITERIA)) return;
  const { text, rival } = mergeDocument(name, [base, ours.trim() ? ours : other, other.trim() ? other : ours]);
  if (rival) store.folder.write(...rival);
  if (rival) merge.merged.set(...rival);
  const isUnsigned = author && kindOf(name) === 'handoff' && !other && !parseDocument(text).author;
  const changed = accept(isUnsigned ? formatDocument({ ...parseDocument(text), author }) : text);
  if (changed) store.folder.rewrite(name, changed, found, store.assertHeld);
}

function mergeFactFiles(merge: Merge, ownLedger: Ledger, theirLedger: Ledger): void {
  const { store, author } = merge;
  const own = store.facts.texts();
  const sideOf = (name: keyof FactTexts) => sidesOf(merge, FACT_FILE_NAMES[name], own[name]);
  const sides = { page: sideOf('page'), rest: sideOf('rest'), details: sideOf('details') };
  const isNews = Object.values(sides).some(({ was, other }) => other !== was);
  const base = new Facts((name) => sides[name].was);
  const ours = new Facts((name) => sides[name].ours);
  const theirs = isNews ? new Facts((name) => sides[name].other || sides[name].was) : base;
  const texts = isNews && mergeFacts([base.texts(), ours.texts(), theirs.texts()]);
  const facts = texts ? new Facts((name) => texts[name]) : ours;
  const held = new Map(ours.all().map((fact) => [fact.id, fact]));
  const shared = new Map(theirs.all().map((fact) => [fact.id, fact]));
  const byWords = new Map(theirs.all().map((fact) => [wordsOf(fact), fact]));
  for (const fact of facts.all()) {
    const { id } = fact;
    // With no common version, only the ledger shows that a side has ended a fact. One that knew has brought it back,
    // unless what the branch knows may have come from this clone, in a sync that could not merge the facts.
    const [lacking, having] = shared.has(id) ? [ownLedger, theirLedger] : [theirLedger, ownLedger];
    const isBack = having.has('deleted', id) && (!shared.has(id) || sides.page.was !== '');
    const ending = isBack || (shared.has(id) && held.has(id)) ? undefined : lacking.find('deleted', id);
    // A rewording outlives a deleted line, but not a close, a drop or a correction.
    if (ending && (ending.to || !isHandEdited(fact))) facts.remove(id);
    // Words that the branch has keep their author. Any others that were typed or reworded here are this person's.
    const signed = byWords.get(wordsOf(fact)) ?? (fact.author && !shared.has(id) ? fact : { author });
    if (author && (isHandEdited(fact) || !fact.author)) facts.update(id, { author: signed.author });
  }
  const kept = new Set(facts.all().map(({ id }) => id));
  for (const fact of [...base.all(), ...held.values()].filter(({ id }) => !kept.has(id))) {
    // The diary says how a fact ended, even where only facts are shared.
    const how = store.ledger.find('deleted', fact.id)?.to;
    if (how && store.facts.get(fact.id)) store.end(fact, ENDINGS[how] ?? { replacedBy: how });
    if (!isHandEdited(fact)) store.record('deleted', fact.id);
  }
  condense(facts, store.cap());
  const after = facts.texts();
  const [page, rest, details] = (['page', 'rest', 'details'] as const).map((name) => sides[name].accept(after[name]));
  if (page ?? rest ?? details) store.setFacts({ ...after, page: page ?? own.page, rest: rest ?? own.rest });
  for (const { id, quote } of facts.all())
    if (quote && !merge.sharesAll) facts.update(id, { quote: shared.get(id)?.quote });
  merge.merged.set(FACT_FILE_NAMES.details, facts.texts().details);
}
