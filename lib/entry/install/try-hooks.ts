// Runs a host's hooks as they are registered, on one turn in a scratch folder: is it saved, and handed back?
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HookEntry, HookName, HostSetup } from '../../core/hosts/host.ts';
import { Folder } from '../../core/store/folder.ts';
import { LOCAL, MEMORY_FOLDER } from '../../core/store/layout.ts';
import { INERT_VARIABLE } from '../../core/store/program.ts';
import type { Project } from '../../core/store/project.ts';
import { realPath } from '../../core/store/system.ts';
import { Problem } from '../../core/text/problem.ts';

const [PROMPT, REPLY] = ['Rename the sample helper', 'The sample helper has its new name.'];
const [SHELL, SHELL_FLAG] = process.platform === 'win32' ? ['powershell', '-Command'] : ['/bin/sh', '-c'];

export function tryHooks({ root }: Project, setup: HostSetup, entries: readonly HookEntry[]): Problem[] {
  const scratch = new Folder(realPath(mkdtempSync(join(tmpdir(), 'carryover-doctor-'))));
  const run = (name: HookName, fields: object): string => {
    const entry = entries.find(({ hook }) => hook === name);
    const input = JSON.stringify({ hook_event_name: entry?.event, session_id: name, cwd: scratch.root, ...fields });
    const env = { ...process.env, CLAUDE_PROJECT_DIR: root, CARRYOVER: undefined, [INERT_VARIABLE]: undefined };
    const options = { cwd: root, env, input, encoding: 'utf8', timeout: 30_000, windowsHide: true } as const;
    return spawnSync(SHELL, [SHELL_FLAG, entry?.command ?? ''], options).stdout ?? '';
  };
  try {
    scratch.writeState(`${MEMORY_FOLDER}/${LOCAL.marker}`, { root: scratch.root, author: '', hosts: [] });
    const lines = setup.sampleTurn(PROMPT, REPLY, new Date().toISOString());
    scratch.write('turn.jsonl', lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    run('stop', { transcript_path: scratch.path('turn.jsonl') });
    const started = run('session-start', { source: 'startup' });
    if (started.includes(PROMPT)) return [];
    const said = /"systemMessage":"(.*?)"}/.exec(started)?.[1];
    const cause = `${setup.title}'s hooks did not save a sample turn and hand it back.`;
    return [new Problem(cause, said ?? 'Run `carryover init`, and check that `node -v` works.')];
  } finally {
    rmSync(scratch.root, { recursive: true, force: true });
  }
}
