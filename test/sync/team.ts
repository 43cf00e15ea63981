import { join } from 'node:path';
import { project, today } from '../support/project.ts';

export const BRANCH = 'carryover-memory';
export const LONG = '.memory/long_memory.md';
export const TODAY = `.memory/sessions/${today()}.md`;

/** One clone for each author, set up with `init`, around a bare repository that has the code and no memory yet. */
export function team(authors = ['Ana', 'Ben'], share = '') {
  const first = project({ author: authors[0] });
  if (share) first.carryover('config', 'sync.share', share);
  const origin = join(first.base, 'origin.git');
  first.git('init', '-q', '--bare', '--template=', origin);
  first.git('remote', 'add', 'origin', origin);
  first.git('push', '-q', '-u', 'origin', 'main');
  const clone = (author) => {
    const made = project({ author, git: false, init: false });
    made.git('clone', '-q', '--template=', origin, '.');
    made.carryover('init', '--no-model');
    if (share) made.carryover('config', 'sync.share', share);
    return made;
  };
  const git = (...args) => first.git('--git-dir', origin, ...args);
  const remote = {
    path: origin,
    git,
    tip: () => git('for-each-ref', '--format=%(objectname)', `refs/heads/${BRANCH}`),
    files: () => git('ls-tree', '-r', '--name-only', BRANCH).split('\n'),
    /** Every line of every commit on the branch. */
    history: () => git('log', '-p', '--text', BRANCH),
    /** Commits to the branch with plain git, as anyone who may push can. */
    tamper(change) {
      const other = project({ git: false, init: false });
      other.git('clone', '-q', '-b', BRANCH, origin, '.');
      change(other);
      other.commit('By hand');
      other.git('push', '-q');
    },
  };
  return { clones: [first, ...authors.slice(1).map(clone)], remote, clone };
}

export function syncInTurn(...clones) {
  for (const clone of clones) clone.carryover('sync', '--yes');
}

export function edit(clone, name, from, to) {
  const before = clone.read(name);
  const after = before.replace(from, to);
  if (after === before) throw new Error(`${name} lacks ${from}`);
  clone.write(name, after);
}

/** Adds lines to long memory, above Recent work. */
export const type = (clone, lines) => edit(clone, LONG, /\n(?=## Recent work)|$/, `\n${lines}\n`);

/** What must be the same in every clone that is in step. */
export const sharedFiles = (clone, names = /^(?:handoffs|long_memory|facts.md|criteria|config)/) =>
  Object.fromEntries(
    clone
      .files('.memory')
      .filter((name) => names.test(name))
      .map((name) => [name, clone.read(`.memory/${name}`).replace(/^revision: .*\n|\n## Recent work[\s\S]*/gm, '')]),
  );

export const handoffText = (diagnosis) =>
  `# Cart total\n\n## Diagnosis\n${diagnosis}\n\n## Root causes\nQuantity is ignored.\n\n## Wrong turns\n- Blamed the cache.\n\n## Plan\n1. Multiply.\n\n## Landmines\n- Discounts round down.\n`;

export function saveHandoff(clone, diagnosis, ...flags) {
  const { code, stderr } = clone.cli(['handoff', 'save', 'cart', ...flags], { input: handoffText(diagnosis) });
  if (code !== 0) throw new Error(stderr);
}
