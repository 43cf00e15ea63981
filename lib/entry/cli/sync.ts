import { withoutComment } from '#format';
import type { Project } from '#store';
import { count, listSome, printable, unique } from '#text';
import { refreshDerived } from '../../features/report/views.ts';
import { refreshIndex } from '../../features/search/search-index.ts';
import { kindOf } from '../../features/sync/merge.ts';
import { BRANCH, sync } from '../../features/sync/sync.ts';
import { type JsonFlag, print, printJson } from './shared.ts';

export { mergeForGit as 'merge-driver' } from '../../features/sync/track.ts';

type Flags = JsonFlag & { yes?: boolean };

export async function run(project: Project, asked: string | undefined, { yes, json }: Flags): Promise<void> {
  const outcome = sync(project, asked, yes, process.stdin.isTTY);
  const { status, remote, commit, changes, failure, hadAgreed } = outcome;
  const [received, changed] = [unique(outcome.received).sort(), [...changes.keys()].sort()];
  if (received.length > 0) for (const refresh of [refreshDerived, refreshIndex]) refresh(project);
  if (!failure && status !== 'needs-yes') project.health.update('sync');
  const summary = { status, remote: remote?.name ?? null, branch: BRANCH, commit: commit ?? null, received, changed };
  if (json) printJson(summary);
  else if (received.length > 0) print(`Updated ${listSome(received, 4)}.`);
  if (failure) throw failure;
  if (json) return;
  if (remote && !hadAgreed && changes.size > 0) print(...previewOf(outcome));
  if (status === 'needs-yes' && (await confirm('Push it? [y/N] '))) return run(project, asked, { yes: true });
  const [name, version] = [printable(remote?.name ?? ''), `${BRANCH} at ${commit?.slice(0, 7)}`];
  if (status === 'pushed') print(`Pushed ${count(changes.size, 'file')} to ${name} (${version}).`);
  else if (status === 'unchanged') print(`In step with ${name} (${version}).`);
  else if (status === 'local') print(`Saved in git (${version}). There is no remote to share with.`);
  else print(`Nothing was pushed. To agree, run ${asked ? 'it again with `--yes`' : '`carryover sync --yes`'}.`);
}

/** Every line that the remote does not have yet. The diary would be too long to read here. */
function previewOf({ remote, changes, before, status, sharesAll }: ReturnType<typeof sync>): string[] {
  const verb = status === 'pushed' ? 'has shared' : 'will share';
  const title = `The first push ${verb} this with everyone who can read ${remote?.address}:`;
  const known = new Set([...before.values()].join('\n').split('\n'));
  const days = [...changes.keys()].filter((name) => kindOf(name) === 'day');
  const texts = [...changes].reverse().flatMap(([name, text]) => {
    const lines = text.split('\n').filter((line) => !known.has(line) && !/^(?:|---|format: \d+)$/.test(line));
    const isShown = name.endsWith('.md') && !days.includes(name) && lines.some((line) => line[0] !== '#');
    return isShown ? [name, ...lines.map((line) => `  ${withoutComment(line)}`)] : [];
  });
  const scope = sharesAll
    ? `With it go the facts' quotes, and ${count(days.length, 'daily file')} of your requests and the replies. To keep those here: \`carryover config sync.share knowledge\`.`
    : "Your diary and the facts' quotes stay here. Each fact goes with its author, branch and search words.";
  return [title, ...texts, scope, `To read every line: \`git grep -h "" ${BRANCH}\`.`].map(printable);
}

async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  process.stdout.write(question);
  // A terminal gives one line at a time, and none after Ctrl-D.
  for await (const line of process.stdin) return /^\s*y(?:es)?\s*$/i.test(`${line}`);
  return false;
}
