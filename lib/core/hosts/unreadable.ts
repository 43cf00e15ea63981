// Sessions that a host keeps in a form which cannot be imported. They are named, with the way to make them readable.
import { join } from 'node:path';
import { count } from '../text/cut.ts';
import { Problem } from '../text/problem.ts';
import { codexHome } from './codex/config.ts';
import { chatFolders, geminiHome } from './gemini/home.ts';
import { namesIn } from './past.ts';

const FORMS = [
  {
    name: /\.jsonl\.zst$/,
    cause: 'compressed with zstd',
    fix: 'Unpack it with `zstd -d`, and import again.',
  },
  {
    name: /(?:^|[\\/])session-[^\\/]*\.json$/,
    cause: "in Gemini CLI's older format, one JSON document",
    fix: 'Resume it once in a current Gemini CLI, which converts it, and import again.',
  },
];

export function whyUnreadable(path: string): Problem | undefined {
  const form = FORMS.find(({ name }) => name.test(path));
  return form && new Problem(`${path} was not imported: it is ${form.cause}.`, form.fix);
}

/** One problem for each form. A compressed file does not show whose it is, so those of all projects are counted. */
export function unreadableSessions(roots: readonly string[]): Problem[] {
  const sha256 = (text: string): string =>
    process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('hex');
  const paths = [
    ...['sessions', 'archived_sessions'].map((name) => join(codexHome(), name)),
    ...chatFolders(roots),
    // Older versions named a project's folder by this hash.
    ...roots.map((root) => join(geminiHome(), 'tmp', sha256(root), 'chats')),
  ].flatMap((folder) => namesIn(folder, { recursive: true }).map((name) => join(folder, name)));
  const present = new Set(paths);
  const isConverted = (path: string): boolean => present.has(path.replace(/\.jsonl\.zst$|\.json$/, '.jsonl'));
  return FORMS.flatMap(({ name, cause, fix }) => {
    const [first, ...others] = [...present].filter((path) => name.test(path) && !isConverted(path));
    const more = others.length > 0 ? ` So are ${count(others.length, 'more session')}.` : '';
    return first ? new Problem(`${first} was not imported: it is ${cause}.${more}`, fix) : [];
  });
}
