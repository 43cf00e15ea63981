// Memory as a commit, and back. Whoever made the commit is not trusted.
import { FILE_LIMIT } from '../../core/store/folder.ts';
import { decode } from '../../core/text/encoding.ts';
import { changesFrom, type Files, isNewer, kindOf } from './files.ts';
import type { Git } from './git.ts';

export interface Version {
  commit?: string;
  files: Files;
  /** Paths that are unknown, links, too large or not text. */
  refused: string[];
  /** Files of a later format, which are neither taken nor replaced. */
  newer: string[];
}

export async function readVersion(git: Git, commit: string | undefined): Promise<Version> {
  const files = new Map<string, string>();
  const version: Version = { commit, files, refused: [], newer: [] };
  if (!commit) return version;
  const listing = (await git.run(['ls-tree', '-r', '-l', '-z', '--full-tree', commit])).toString();
  const wanted: { name: string; object: string; size: number }[] = [];
  for (const [, mode = '', object = '', size, name = ''] of listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g)) {
    if (kindOf(name) && mode.startsWith('100') && Number(size) <= FILE_LIMIT) {
      wanted.push({ name, object, size: Number(size) });
    } else version.refused.push(name);
  }
  const blobs = await git.run(['cat-file', '--batch'], wanted.map(({ object }) => `${object}\n`).join(''));
  let at = 0;
  for (const { name, size } of wanted) {
    const start = blobs.indexOf('\n', at) + 1;
    const { text, isLossy } = decode(blobs.subarray(start, start + size));
    at = start + size + 1;
    if (isLossy || text.includes('\0')) version.refused.push(name);
    else if (isNewer(name, text)) version.newer.push(name);
    else files.set(name, text);
  }
  return version;
}

/** Points `ref` at a new commit whose memory files are `files`. What was not read from the parent stays as it is. */
export async function writeVersion(git: Git, ref: string, parent: Version, files: Files): Promise<string> {
  const unnamed = `Carryover <carryover@localhost> ${Math.floor(Date.now() / 1000)} +0000`;
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const script = [
    `reset ${ref}\ncommit ${ref}\nmark :1\n`,
    `committer ${(await git.ask('var', 'GIT_COMMITTER_IDENT')) ?? unnamed}\n`,
    data('Update the memory\n'),
    parent.commit ? `from ${parent.commit}\n` : '',
    ...[...parent.files.keys()].flatMap((name) => (files.has(name) ? [] : `D ${name}\n`)),
    ...[...changesFrom(parent.files, files)].map(([name, text]) => `M 100644 inline ${name}\n${data(text)}`),
    '\nget-mark :1\ndone\n',
  ];
  // With --done, a script that a crash cut short commits nothing.
  return (await git.run(['fast-import', '--quiet', '--force', '--done'], script.join(''))).toString().trim();
}
