// Reading and writing the three files of the facts. Absence ends a fact, so two accidents must not: a file that is
// missing or empty is restored, and one that an editor saved from an old buffer is merged with what came since.
// Both need copies of what was written, which are kept by the `revision` in each file's front matter.
import * as v from 'valibot';
import type { Excerpt, FactFile, FactTexts } from '#facts';
import { FACT_FILES, factSheet, joinRecentWork, mergeFactFile, mergeFacts, splitRecentWork } from '#facts';
import { assertKnownFormat, FORMAT, readField, withoutConflicts } from '#format';
import type { Folder, TextFile } from '#system';
import { FACT_DETAILS, isAsGitLeftIt, LOCAL, LONG_MEMORY, MORE_FACTS, tooLarge, versionOf } from '#system';
import { ifPossible, shortHash, TERMINAL_CODES } from '#text';

export const FACT_FILE_NAMES = { page: LONG_MEMORY, rest: MORE_FACTS, details: FACT_DETAILS } as const;
const COPIES_KEPT = 40;
const EXCERPT = `${LOCAL.revisions}/excerpt.json`;
const LATEST = `${LOCAL.revisions}/latest.json`;

/** The revisions that were written last, and what else the page was condensed from. */
const latestSchema = v.object({
  page: v.string(),
  rest: v.string(),
  cap: v.number(),
  /** Of the two files that can grow large. While they are as they were, hooks read the excerpt in their place. */
  versions: v.string(),
});
const excerptSchema = v.object({ rest: v.string(), details: v.string() });

/** A revision is a count, a dash and a hash, since another clone counts too. */
const revisionOf = (text: string): string => /^\d{1,9}-\w{1,16}$/.exec(readField(text, 'revision') ?? '')?.[0] ?? '';
const countOf = (revision = ''): number => Number.parseInt(revision, 10) || 0;
const copyName = (file: FactFile, revision: string): string => `${LOCAL.revisions}/${file}.${revision}`;

export class FactFiles {
  recent: string[];
  /** A file is missing or empty, and there is no copy of it. */
  readonly isLost?: boolean;
  /** Whether the facts are as they were last condensed. */
  isUntouched: boolean;
  readonly latest?: v.InferOutput<typeof latestSchema>;
  private readonly found = new Map<keyof FactTexts, TextFile | undefined>();
  private readonly texts: Partial<FactTexts>;
  /** Each file as a person left it, before any repair. */
  private readonly asSaved: Partial<FactTexts>;

  constructor(private readonly folder: Folder) {
    this.latest = folder.readState(LATEST, latestSchema);
    const { page, recent } = splitRecentWork(this.readClean('page'));
    this.recent = recent;
    this.texts = { page };
    this.asSaved = { page };
    this.isUntouched = page === this.copyOf('page') && this.latest?.versions === this.versions();
    if (this.isUntouched) return;
    this.asSaved.rest = this.text('rest');
    for (const file of FACT_FILES) if (!this.text(file).trim()) this.texts[file] = this.copyOf(file) ?? '';
    this.isLost = FACT_FILES.some((file) => !this.text(file));
    for (const file of FACT_FILES) this.mergeIfOld(file);
  }

  text(name: keyof FactTexts): string {
    this.texts[name] ??= this.readClean(name);
    return this.texts[name];
  }

  /** The copies go first, so that a kill between the two files is mended like an old buffer. */
  write(texts: FactTexts, excerpt: Excerpt, cap: number, assertHeld: () => void): void {
    // Or sync would take what the lost file held for deleted.
    if (this.isLost) this.folder.remove(LOCAL.merged);
    const stamped = { ...texts };
    for (const file of FACT_FILES) {
      const before = this.asSaved[file] ?? this.text(file);
      if (texts[file] !== before || !revisionOf(before)) {
        // The next save of a buffer that is still open is merged from here.
        if (revisionOf(before)) this.folder.write(copyName(file, revisionOf(before)), before);
        stamped[file] = this.withNextRevision(file, texts[file]);
      }
      if (this.copyOf(file, revisionOf(stamped[file])) !== stamped[file])
        this.folder.write(copyName(file, revisionOf(stamped[file])), stamped[file], assertHeld);
    }
    const latest = { page: revisionOf(stamped.page), rest: revisionOf(stamped.rest), versions: '', cap };
    this.save('details', stamped.details, assertHeld);
    this.folder.writeState(LATEST, latest);
    Object.assign(this.texts, stamped);
    Object.assign(this.asSaved, stamped);
    this.save('rest', stamped.rest, assertHeld);
    this.writeRecentWork(cap, assertHeld);
    this.folder.writeState(EXCERPT, excerpt);
    this.folder.writeState(LATEST, { ...latest, versions: this.versions() });
    this.removeOldCopies();
  }

  writeRecentWork(cap: number, assertHeld: () => void): void {
    this.save('page', joinRecentWork(this.text('page'), this.recent, cap), assertHeld);
  }

  excerpt(): Excerpt | undefined {
    return this.isUntouched ? this.folder.readState(EXCERPT, excerptSchema) : undefined;
  }

  private versions(): string {
    const version = (name: keyof FactTexts): string =>
      this.found.get(name)?.version ?? versionOf(this.folder.stat(FACT_FILE_NAMES[name]));
    return `${version('rest')} ${version('details')}`;
  }

  private readClean(name: keyof FactTexts): string {
    if (!this.found.has(name)) this.found.set(name, readMemoryFile(this.folder, FACT_FILE_NAMES[name]));
    const text = this.found.get(name)?.text.replace(TERMINAL_CODES, '') ?? '';
    return name === 'details' ? text : withoutConflicts(text, (sides) => mergeFactFile(name, sides));
  }

  private copyOf(file: FactFile, revision = this.latest?.[file]): string | undefined {
    return revision ? ifPossible(() => this.folder.read(copyName(file, revision))?.text) : undefined;
  }

  private mergeIfOld(file: FactFile): void {
    const saved = this.asSaved[file] ?? '';
    const isOld = revisionOf(saved) !== '' && countOf(revisionOf(saved)) < countOf(this.latest?.[file]);
    const latest = isOld ? this.copyOf(file) : undefined;
    if (!latest || isAsGitLeftIt(this.folder, FACT_FILE_NAMES[file])) return;
    const base = this.copyOf(file, revisionOf(saved));
    const alone = (text: string): FactTexts => ({ page: '', rest: '', details: this.text('details'), [file]: text });
    const ours = { page: this.text('page'), rest: this.text('rest'), details: this.text('details'), [file]: latest };
    const { page, rest } = mergeFacts([base === undefined ? undefined : alone(base), ours, alone(this.text(file))]);
    Object.assign(this.texts, { page, rest });
  }

  private withNextRevision(file: FactFile, text: string): string {
    const sheet = factSheet(file, text);
    const count = Math.max(countOf(revisionOf(text)), countOf(this.latest?.[file])) + 1;
    sheet.setField('format', `${FORMAT}`);
    sheet.setField('revision', `${count}-${shortHash(text, 4)}`);
    return sheet.toString();
  }

  private save(name: keyof FactTexts, text: string, assertHeld: () => void): void {
    this.text(name);
    const found = this.found.get(name);
    if ((found?.text ?? '') !== text)
      this.found.set(name, this.folder.rewrite(FACT_FILE_NAMES[name], text, found, assertHeld));
  }

  private removeOldCopies(): void {
    for (const name of this.folder.list(LOCAL.revisions)) {
      const [file, revision] = name.split('.') as [FactFile, string];
      const isOld = FACT_FILES.includes(file) && countOf(revision) < countOf(revisionOf(this.text(file))) - COPIES_KEPT;
      if (isOld) this.folder.remove(copyName(file, revision));
    }
  }
}

/** Twice the largest cap. Every hook reads this file, and would keep the session waiting. */
const LONG_MEMORY_LIMIT = 2_000_000;

/** Throws for a file that must be left as it is. */
export function readMemoryFile(folder: Folder, name: string): TextFile | undefined {
  const isTooLarge = name === LONG_MEMORY && (folder.stat(name)?.size ?? 0) > LONG_MEMORY_LIMIT;
  if (isTooLarge) throw tooLarge(folder.path(name), 'is over 2 MB');
  const file = folder.read(name);
  assertKnownFormat(folder.path(name), file?.text);
  return file;
}
