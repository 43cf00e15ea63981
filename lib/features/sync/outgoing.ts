// What a commit is to hold, given the store and what the branch holds already.
import { DEFAULT_CRITERIA, readCriteria } from '../../core/curator/prompts.ts';
import { FACT_FILES, Facts } from '../../core/facts/facts.ts';
import { isHandEdited, wordsOf } from '../../core/format/item.ts';
import { formatEntries, parseEntries } from '../../core/format/ledger.ts';
import { FACT_FILE_NAMES } from '../../core/store/fact-files.ts';
import { CONFIG, CRITERIA, dayFile, LEDGER } from '../../core/store/layout.ts';
import type { Transaction } from '../../core/store/transaction.ts';
import { Problem } from '../../core/text/problem.ts';
import { withoutErased } from '../forget/erase.ts';
import { formatDocument, parseDocument } from '../handoff/document.ts';
import { FACT_PARTS, type Files, kindOf, ownText, publishedAs, withoutRevision } from './files.ts';
import { mask } from './mask.ts';

/** When one person paused capture, and how long they keep old days, is no business of another clone. */
const OWN_OPERATIONS = ['paused', 'resumed', 'skipped', 'pruned'];
/** What pruning carried over from an older day. */
const CARRIED = /\n## From (\d{4}-\d\d-\d\d)\n[\s\S]*?(?=\n## |$)/g;

/** Sorted and without repeats, so that it is the same in every clone. */
export function ledgerOf(text = '', leftOut = OWN_OPERATIONS): string {
  const lines = parseEntries(text).flatMap((entry) => (leftOut.includes(entry.op) ? [] : formatEntries([entry])));
  return [...new Set(lines)].sort().join('');
}

interface Sharing {
  theirs: Files;
  /** All of the branch's files, read or not. */
  present: ReadonlyMap<string, unknown>;
  sharesAll: boolean;
  cap: number;
  author?: string;
}

/** An empty text is a file that the branch should not have. What is held back or missing here stays as it is there. */
export function filesToShare(store: Transaction, names: readonly string[], sharing: Sharing): Files {
  const { theirs, present, sharesAll, cap, author } = sharing;
  const files = new Map(sharedFacts(store, sharing));
  files.set(LEDGER, ledgerOf(store.folder.read(LEDGER)?.text));
  files.set(CONFIG, `${JSON.stringify({ longMemoryBytes: cap }, null, 2)}\n`);
  for (const name of names.filter((each) => kindOf(each) !== 'state')) {
    const isDefault = name === CRITERIA && !theirs.has(name) && readCriteria(store.folder) === DEFAULT_CRITERIA.trim();
    let own = isDefault || (kindOf(name) === 'day' && !sharesAll) ? '' : ownText(store, name);
    if (kindOf(name) === 'handoff' && own.trim() && author && !theirs.has(name) && !parseDocument(own).author) {
      own = formatDocument({ ...parseDocument(own), author });
      store.folder.rewrite(name, own, store.folder.read(name), store.lock.assertHeld);
    }
    own = own.replace(CARRIED, (part, date: string) => (present.has(dayFile(date)) ? '' : part));
    const text = own.trim() ? masked(store, name, own, theirs) : (theirs.get(name) ?? '');
    files.set(name, withoutErased(name, text, store.ledger) ?? '');
  }
  return files;
}

function masked(store: Transaction, name: string, own: string, theirs: Files): string {
  const text = mask(own, store.folder, publishedAs(name, theirs)).masked;
  if (text.match(/\[secret:[^\]]*\]/g)?.some((handle) => !`${own}${theirs.get(name)}`.includes(handle))) {
    const cause = `${store.folder.path(name)} holds a secret. It is masked in the commit, and still in your file.`;
    store.warnings.push(new Problem(cause, 'Remove it there.'));
  }
  return text;
}

function sharedFacts(store: Transaction, { theirs, sharesAll, cap, author }: Sharing): [string, string][] {
  const shared = new Facts((name) => theirs.get(FACT_FILE_NAMES[name]) ?? '');
  const byId = new Map(shared.all().map((fact) => [fact.id, fact]));
  const byWords = new Map(shared.all().map((fact) => [wordsOf(fact), fact]));
  // Words that the branch has keep their author. Any others that were typed or reworded here are this person's.
  const sign = (facts: Facts): void => {
    for (const fact of facts.all().filter((each) => isHandEdited(each) || !each.author)) {
      const signed = byWords.get(wordsOf(fact)) ?? (fact.author && !byId.has(fact.id) ? fact : { author });
      if (signed.author !== fact.author) facts.update(fact.id, { author: signed.author });
    }
  };
  sign(store.facts);
  store.save(cap);
  const own = store.facts.texts();
  for (const file of FACT_FILES) own[file] = masked(store, FACT_FILE_NAMES[file], withoutRevision(own[file]), theirs);
  const facts = new Facts((name) => own[name]);
  sign(facts);
  for (const { id, quote } of facts.all()) if (quote && !sharesAll) facts.update(id, { quote: byId.get(id)?.quote });
  // Which file a line stands in can differ between clones, and is not worth a commit of its own.
  const texts = (contentOf(facts) === contentOf(shared) ? shared : facts).texts();
  return FACT_PARTS.map((name) => [FACT_FILE_NAMES[name], texts[name]]);
}

function contentOf(facts: Facts): string {
  const lines = FACT_FILES.flatMap((file) => facts.sheet(file).parts).flatMap(({ heading, under, text }) =>
    `${under ? '' : heading}${text}`.split('\n').flatMap((line) => (line ? `${under} ${line}` : [])),
  );
  return `${lines.sort().join('\n')}\n${facts.texts().details}`;
}
