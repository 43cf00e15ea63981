// Each folder here was written by the commit that names it, and must open whole in every later release.
// Never regenerate or edit one.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { project, REPOSITORY } from '../support/project.ts';

export const NEXT_MORNING = '2026-03-20T09:00:00Z';
export const folderOf = (release) => join(REPOSITORY, 'test/released', release);
export const stored = (release, name) => readFileSync(join(folderOf(release), name), 'utf8');

export function nextMorning(shop) {
  shop.clock = Date.parse(NEXT_MORNING);
  return shop;
}

/** Options for a run in a process of its own. */
export const atNextMorning = (env = {}) => ({
  env: {
    ...env,
    NODE_OPTIONS: `--import ${join(REPOSITORY, 'sandbox/clock.mjs')} ${env.NODE_OPTIONS ?? ''}`,
    SAMPLE_TIME: NEXT_MORNING,
  },
});

/** The project as the release left it. `init` has not been run again. */
export function leftBy(release) {
  const shop = nextMorning(project({ init: false }));
  for (const name of shop.files(join(folderOf(release), 'memory'))) {
    const text = stored(release, `memory/${name}`).replaceAll('{BASE}', shop.base);
    shop.write(`.memory/${name.replace(/^(?=gitignore|local\/)/, '.')}`, text);
  }
  shop.write('.git/carryover/marker.json', shop.read('.memory/.local/marker.json'));
  cpSync(join(folderOf(release), 'personal'), join(shop.home, '.local/share/carryover/memory'), { recursive: true });
  return shop;
}
