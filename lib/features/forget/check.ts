// After forgetting: every file is read again, so that the report says what is so and not what was intended.
import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unescapeText } from '../../core/format/line.ts';
import { claudeHome, slugOf } from '../../core/hosts/claude/host.ts';
import { codexHome } from '../../core/hosts/codex/config.ts';
import { geminiHome } from '../../core/hosts/gemini/host.ts';
import { namesIn } from '../../core/hosts/past.ts';
import { FILE_LIMIT } from '../../core/store/folder.ts';
import { askGit } from '../../core/store/git.ts';
import { type Project, personalStore } from '../../core/store/project.ts';
import { type Settings, settingsFile } from '../../core/store/settings.ts';
import { homeFolder, readIfPresent } from '../../core/store/system.ts';
import { decode } from '../../core/text/encoding.ts';
import { errorCode } from '../../core/text/problem.ts';
import type { Plan, Target } from './plan.ts';

/** The lists are of full paths. */
export interface Checked {
  files: number;
  holding: string[];
  /** What an agent wrote for itself, where it may stand in other words. */
  mayHold: string[];
  unread: string[];
}

const INSTRUCTIONS = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', 'AGENTS.override.md', 'GEMINI.md'];

const filesIn = (folder: string): string[] => namesIn(folder, { recursive: true }).map((name) => join(folder, name));

/** What the hosts read as their own memory: the notes that they write themselves, and their instructions. */
function hostFiles({ root, worktree }: Project): { notes: string[]; instructions: string[] } {
  const claudeFolders = [claudeHome(), join(root, '.claude'), join(worktree, '.claude')];
  const inClaude = (...names: string[]): string[] => claudeFolders.flatMap((top) => names.map((it) => join(top, it)));
  const settings = inClaude('settings.json', 'settings.local.json').map(readIfPresent).join('\n');
  const chosen = settings.match(/(?<="autoMemoryDirectory"\s*:\s*")[^"]+/g) ?? [];
  const usual = [join(claudeHome(), 'projects', slugOf(root), 'memory'), join(codexHome(), 'memories')];
  const patterns = INSTRUCTIONS.map((name) => `*/${name}`);
  const nested = askGit(worktree, ['ls-files', '-coz', '--exclude-standard', '--', ...patterns])?.split('\0') ?? [];
  const homes = [root, worktree, codexHome(), geminiHome(), ...claudeFolders];
  const named = homes.flatMap((home) => INSTRUCTIONS.map((name) => join(home, name)));
  return {
    notes: [...usual, ...chosen.map((folder) => resolve(root, folder.replace(/^~/, homeFolder)))].flatMap(filesIn),
    instructions: [...named, ...nested.map((name) => join(worktree, name)), ...inClaude('rules').flatMap(filesIn)],
  };
}

export function checkFiles(project: Project, settings: Settings, { holds }: Plan, { by }: Target): Checked {
  const { notes, instructions } = hostFiles(project);
  // The name of a file of ours may hold it too.
  const names = new Map([...notes, ...instructions].map((path) => [path, '']));
  for (const folder of [project.memory, personalStore(), project.gitFolder ?? []].flat())
    for (const name of folder.walk()) names.set(folder.path(name), name);
  const checked: Checked = { files: 0, holding: [], mayHold: [], unread: [] };
  for (const [path, name] of names) {
    try {
      const stats = statSync(path);
      if (!stats.isFile()) continue;
      if (stats.size > FILE_LIMIT) checked.unread.push(path);
      else if (holds(`${name}\n${unescapeText(decode(readFileSync(path)).text)}`)) checked.holding.push(path);
      else if (by !== 'text' && notes.includes(path)) checked.mayHold.push(path);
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
