import { createInterface } from 'node:readline/promises';
import { resolveProblem } from '../../core/store/health.ts';
import type { Settings } from '../../core/store/settings.ts';
import { count, listSome, printable } from '../../core/text/cut.ts';
import { refreshIndex } from '../../features/search/refresh.ts';
import { previewLines } from '../../features/sync/preview.ts';
import { BRANCH } from '../../features/sync/remote.ts';
import { type Outcome, sync } from '../../features/sync/sync.ts';
import { type JsonFlag, print, printJson, printWarnings, styled } from './output.ts';
import { openProject, refreshDerived } from './project.ts';

export async function run(remote: string | undefined, { yes, json }: JsonFlag & { yes?: boolean }): Promise<void> {
  const { project, settings } = await openProject('write');
  const isAttended = process.stdin.isTTY === true && process.stdout.isTTY === true && !json;
  const round = async (agrees?: boolean): Promise<Outcome> => {
    const outcome = await sync(project, settings, { remote, yes: agrees, mayPrompt: process.stdin.isTTY });
    await refreshDerived(project);
    if (outcome.received.size > 0) await refreshIndex(project);
    printWarnings(outcome.warnings);
    if (!json && outcome.received.size > 0) print(`Updated ${listSome([...outcome.received].sort(), 4)}.`);
    return outcome;
  };
  let outcome = await round(yes);
  const isFirstPush = outcome.isFirstPush && ['needs-yes', 'pushed'].includes(outcome.status);
  if (isFirstPush && !json) print(...firstPushLines(outcome, settings));
  if (outcome.status === 'needs-yes' && isAttended && (await confirm('Push it? [y/N] '))) outcome = await round(true);

  if (json) printJson(toJson(outcome));
  if (outcome.failure) throw outcome.failure;
  if (outcome.status !== 'needs-yes') resolveProblem(project, 'sync');
  if (!json) print(summaryOf(outcome, remote !== undefined));
}

function firstPushLines({ remote, changes, before, status }: Outcome, settings: Settings): string[] {
  const place = remote?.name === remote?.address ? remote?.name : `${remote?.name} (${remote?.address})`;
  const verb = status === 'pushed' ? 'has shared' : 'will share';
  return [
    styled('bold', printable(`The first push ${verb} this with everyone who can read ${place}:`)),
    ...previewLines(changes, before).map((line) => `  ${line}`),
    settings['sync.share'] === 'knowledge'
      ? 'Your requests stay here: Done and Pending are left out.'
      : 'Done lines quote your requests. To keep them here: `carryover config sync.share knowledge`.',
    `To read every line: \`git grep -h "" ${BRANCH}\`.`,
  ];
}

function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl-D and Ctrl-C close it without an answer.
  const closed = new Promise<string>((done) => terminal.once('close', () => done('')));
  return Promise.race([terminal.question(question).catch(() => ''), closed])
    .then((answer) => /^y(?:es)?$/i.test(answer.trim()))
    .finally(() => terminal.close());
}

function summaryOf({ status, remote, commit, changes }: Outcome, wasNamed: boolean): string {
  const version = `${BRANCH} at ${commit?.slice(0, 7)}`;
  const name = printable(remote?.name ?? '');
  if (status === 'pushed') return `Pushed ${count(changes.size, 'file')} to ${name} (${version}).`;
  if (status === 'unchanged') return `In step with ${name} (${version}).`;
  if (status === 'needs-yes')
    return `Nothing was pushed. To agree, run ${wasNamed ? 'it again with `--yes`' : '`carryover sync --yes`'}.`;
  const saved = changes.size > 0 ? `Saved ${count(changes.size, 'file')} in git` : 'Nothing new to save';
  return `${saved} (${version}). There is no remote to share with.`;
}

const toJson = ({ status, remote, commit, received, changes }: Outcome): object => ({
  status,
  remote: remote?.name ?? null,
  branch: BRANCH,
  commit: commit ?? null,
  received: [...received].sort(),
  changed: [...changes.keys()].sort(),
});
