import { join } from 'node:path';
import { homeFolder } from '../../store/system.ts';
import { headOf, isInside, namesIn } from '../past.ts';

export const geminiHome = (): string => join(process.env.GEMINI_CLI_HOME || homeFolder(), '.gemini');

/** Where the host keeps the sessions that were started inside these folders. */
export function chatFolders(roots: readonly string[]): string[] {
  const projects = join(geminiHome(), 'tmp');
  return namesIn(projects)
    .filter((name) => isInside(headOf(join(projects, name, '.project_root')).trim(), roots))
    .map((name) => join(projects, name, 'chats'));
}
