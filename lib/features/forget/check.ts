// After forgetting: every file is read again, so that the report says what is so and not what was intended.
import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unescapeText } from '../../core/format/line.ts';
import { claudeHome, slugOf } from '../../core/hosts/claude/host.ts';
import { codexHome } from '../../core/hosts/codex/config.ts';
import { geminiHome } from '../../core/hosts/gemini/home.ts';
import { namesIn } from '../../core/hosts/past.ts';
import { FILE_LIMIT } from '../../core/store/folder.ts';
import { askGit } from '../../core/store/git.ts';
import { type Project, personalStore } from '../../core/store/project.ts';
import { type Settings, settingsFile } from '../../core/store/settings.ts';
import { homeFolder, readIfPresent } from '../../core/store/system.ts';
import { decode } from '../../core/text/encoding.ts';
import { errorCode } from '../../core/text/problem.ts';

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

/** The memory that the hosts write for themselves. It reaches the agent just as ours does. */
function hostNotes(root: string, claudeFolders: readonly string[]): string[] {
  const settings = claudeFolders.flatMap((folder) =>
    ['settings.json', 'settings.local.json'].map((name) => join(folder, name)),
  );
  const chosen = settings.flatMap(
    (path) => /"autoMemoryDirectory"\s*:\s*"([^"]+)"/.exec(readIfPresent(path) ?? '')?.[1] ?? [],
  );
  const usual = [join(claudeHome(), 'projects', slugOf(root), 'memory'), join(codexHome(), 'memories')];
  return [...usual, ...chosen.map((folder) => resolve(root, folder.replace(/^~/, homeFolder)))].flatMap(filesIn);
}

/** `isByMeaning`: an item was forgotten, and not a literal text. */
export function checkFiles(
  project: Project,
  settings: Settings,
  holds: (text: string) => boolean,
  isByMeaning: boolean,
): Checked {
  const roots = [project.root, project.worktree];
  const claudeFolders = [claudeHome(), ...roots.map((root) => join(root, '.claude'))];
  const notes = hostNotes(project.root, claudeFolders);
  const nested = askGit(project.worktree, [
    'ls-files',
    '-coz',
    '--exclude-standard',
    '--',
    ...INSTRUCTIONS.map((name) => `*/${name}`),
  ]);
  const theirs = [
    ...[...roots, ...claudeFolders, codexHome(), geminiHome()].flatMap((folder) =>
      INSTRUCTIONS.map((name) => join(folder, name)),
    ),
    ...(nested?.split('\0') ?? []).map((name) => join(project.worktree, name)),
    ...claudeFolders.flatMap((folder) => filesIn(join(folder, 'rules'))),
    ...notes,
  ];
  const ours = [project.memory, personalStore(), project.gitFolder].flatMap(
    (folder) => folder?.walk().map((name) => [folder.path(name), name] as const) ?? [],
  );
  const checked: Checked = { files: 0, holding: [], mayHold: [], unread: [] };
  for (const [path, name] of new Map([...theirs.map((path) => [path, ''] as const), ...ours])) {
    try {
      const stats = statSync(path);
      if (!stats.isFile()) continue;
      if (stats.size > FILE_LIMIT) checked.unread.push(path);
      else if (holds(`${name}\n${unescapeText(decode(readFileSync(path)).text)}`)) checked.holding.push(path);
      else if (isByMeaning && notes.includes(path)) checked.mayHold.push(path);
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
