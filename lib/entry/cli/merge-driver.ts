// Called by git at the top of the working tree, with three temporary files. The result goes into `ours`.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { mergeDetails } from '../../core/facts/details.ts';
import { mergeFactFile } from '../../core/facts/merge.ts';
import { joinRecentWork, splitRecentWork } from '../../core/facts/recent-work.ts';
import { FORMAT } from '../../core/format/item.ts';
import { mapThree, type Three } from '../../core/format/merge.ts';
import { formatOf } from '../../core/format/sheet.ts';
import { Folder } from '../../core/store/folder.ts';
import { FACT_DETAILS, LEDGER, LONG_MEMORY, MEMORY_FOLDER, MORE_FACTS } from '../../core/store/layout.ts';
import { Store } from '../../core/store/store.ts';
import { decode, encode } from '../../core/text/encoding.ts';
import { Problem, UsageProblem } from '../../core/text/index.ts';
import { withoutErased } from '../../features/forget/erase.ts';
import { convertFiles } from '../../features/migrate/convert.ts';
import { ledgerOf, mergeDocument, withoutRevision } from '../../features/sync/merge.ts';

export function run(basePath: string, oursPath: string, theirsPath: string, path: string): void {
  const [, top = '', name] = /^(.*\/)?\.memory\/(.+)/s.exec(path) ?? [];
  if (!name) throw new UsageProblem(`${path} is not in ${MEMORY_FOLDER}/.`, 'Use this driver only for that folder.');
  const { folder, ledger } = new Store(new Folder(resolve(top, MEMORY_FOLDER)));
  const read = (file: string): string => {
    const { text, isLossy } = decode(readFileSync(file));
    if (isLossy) throw new Problem(`${path} was not merged.`, 'Save it as UTF-8 on both branches.');
    if (formatOf(text) > FORMAT) throw new Problem(`${path} has a newer format.`, 'Upgrade Carryover.');
    return withoutErased(name, withoutRevision(convertFiles(new Map([[name, text]])).get(name) ?? ''), ledger) ?? '';
  };
  const { text, rival } = merge(name, [read(basePath) || undefined, read(oursPath), read(theirsPath)]);
  writeFileSync(oursPath, encode(text, decode(readFileSync(oursPath)).style));
  if (rival) folder.write(...rival);
  if (rival) process.stderr.write(`Both sides revised ${path}. Commit the other text too: ${folder.path(rival[0])}\n`);
}

/** Git hands over one file at a time, so the page stays as long as it comes out until it is next condensed. */
function merge(name: string, texts: Three<string>): ReturnType<typeof mergeDocument> {
  if (name === LEDGER) return { text: ledgerOf(`${texts[1]}\n${texts[2]}`, []) };
  if (name === FACT_DETAILS) return { text: mergeDetails(texts) };
  if (name === MORE_FACTS) return { text: mergeFactFile('rest', texts) };
  if (name !== LONG_MEMORY) return mergeDocument(name, texts);
  const pages = mapThree(texts, (text) => splitRecentWork(text).page);
  return { text: joinRecentWork(mergeFactFile('page', pages), splitRecentWork(texts[1]).recent, Infinity) };
}
