// After forgetting: every file is read again, so that the report says what is so and not what was intended.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { projectsFolder } from '../../core/hosts/claude/host.ts';
import { codexHome } from '../../core/hosts/codex/config.ts';
import { geminiHome } from '../../core/hosts/gemini/home.ts';
import { DEFAULT_HOST } from '../../core/hosts/index.ts';
import { namesIn } from '../../core/hosts/past.ts';
import { FILE_LIMIT, type Folder } from '../../core/store/folder.ts';
import { askGit } from '../../core/store/git.ts';
import type { Project } from '../../core/store/project.ts';
import { type Settings, settingsFile } from '../../core/store/settings.ts';
import { decode } from '../../core/text/encoding.ts';
import { errorCode } from '../../core/text/problem.ts';

export interface Checked {
  files: number;
  /** Full paths. */
  holding: string[];
  unread: string[];
}

const INSTRUCTIONS = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', 'AGENTS.override.md', 'GEMINI.md'];

/** What the hosts read or write as their own memory. It reaches the agent just as ours does. */
function hostFiles({ root, worktree }: Project): string[] {
  const roots = [...new Set([root, worktree])];
  const folders = [
    DEFAULT_HOST.notesFolder?.(root, undefined),
    join(codexHome(), 'memories'),
    join(projectsFolder(), '../rules'),
    ...roots.map((folder) => join(folder, '.claude/rules')),
  ];
  const inSubfolders = INSTRUCTIONS.map((name) => `*/${name}`);
  const nested = askGit(worktree, ['ls-files', '-coz', '--exclude-standard', '--', ...inSubfolders])?.split('\0') ?? [];
  const names = new Set([...INSTRUCTIONS, '.claude/CLAUDE.md', ...nested]);
  return [
    ...roots.flatMap((folder) => [...names].map((name) => join(folder, name))),
    join(projectsFolder(), '../CLAUDE.md'),
    join(codexHome(), 'AGENTS.md'),
    join(geminiHome(), 'GEMINI.md'),
    ...folders.flatMap((folder) =>
      folder ? namesIn(folder, { recursive: true }).map((name) => join(folder, name)) : [],
    ),
  ];
}

export function checkFiles(
  project: Project,
  settings: Settings,
  stores: readonly Folder[],
  holds: (text: string) => boolean,
): Checked {
  const checked: Checked = { files: 0, holding: [], unread: [] };
  const ours = [...stores, ...(project.gitFolder ? [project.gitFolder] : [])].flatMap((folder) =>
    folder.walk().map((name) => ({ name, path: folder.path(name) })),
  );
  for (const { name, path } of [...ours, ...hostFiles(project).map((path) => ({ name: '', path }))]) {
    try {
      const stats = statSync(path);
      if (!stats.isFile()) continue;
      if (stats.size > FILE_LIMIT) checked.unread.push(path);
      else if (holds(name) || holds(decode(readFileSync(path)).text)) checked.holding.push(path);
      checked.files++;
    } catch (error) {
      // Locks and cursors come and go, and most of the hosts' files do not exist.
      if (!['ENOENT', 'ENOTDIR'].includes(errorCode(error))) checked.unread.push(path);
    }
  }
  // The values are searched, since the file escapes them and holds other projects' settings too.
  const commands = Object.entries(settings).filter(([key]) => /\.(?:command|folder|model)$/.test(key));
  const [folder, name] = settingsFile(project, 'own');
  if (commands.some(([, value]) => holds(`${value}`))) checked.holding.push(folder.path(name));
  return checked;
}
