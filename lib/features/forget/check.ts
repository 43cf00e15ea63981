// After forgetting: every file is read again, so that the report says what is so and not what was intended.
import { readFileSync } from 'node:fs';
import { FILE_LIMIT, type Folder } from '../../core/store/folder.ts';
import { decode } from '../../core/text/encoding.ts';
import { errorCode } from '../../core/text/problem.ts';

export interface Checked {
  files: number;
  /** Full paths. */
  holding: string[];
  unread: string[];
}

export function checkFiles(folders: readonly Folder[], holds: (text: string) => boolean): Checked {
  const checked: Checked = { files: 0, holding: [], unread: [] };
  for (const folder of folders) {
    for (const name of folder.walk()) {
      const path = folder.path(name);
      try {
        const stats = folder.stat(name);
        if (!stats?.isFile()) continue;
        if (stats.size > FILE_LIMIT) checked.unread.push(path);
        else if (holds(name) || holds(decode(readFileSync(path)).text)) checked.holding.push(path);
        checked.files++;
      } catch (error) {
        // Locks and cursors come and go.
        if (errorCode(error) !== 'ENOENT') checked.unread.push(path);
      }
    }
  }
  return checked;
}
