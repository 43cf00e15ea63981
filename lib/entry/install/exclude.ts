// Keeps our personal files out of git through .git/info/exclude, which is itself never tracked.
import { Folder } from '../../core/store/folder.ts';
import type { Project } from '../../core/store/project.ts';

const FILE = 'info/exclude';
const BLOCK = /^# carryover\n[\s\S]*?^# end carryover\n/m;

export function excludeFromGit({ checkout }: Project, paths: readonly string[]): void {
  if (!checkout) return;
  const folder = new Folder(checkout.commonDir);
  const found = folder.read(FILE);
  const others = (found?.text ?? '').replace(BLOCK, '');
  const block = paths.length > 0 ? `# carryover\n${paths.map((path) => `/${path}\n`).join('')}# end carryover\n` : '';
  // Ours go first, so that the rest need not end in a newline.
  if (block + others !== (found?.text ?? '')) folder.rewrite(FILE, block + others, found);
}
