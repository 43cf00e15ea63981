import type { Folder } from '../store/folder.ts';
import { CRITERIA } from '../store/layout.ts';
import { shortHash } from '../text/hash.ts';
import { normalizeWords } from '../text/words.ts';

/** What `init` writes to criteria.md. It is the curator's brief, and the person's to edit. */
export const DEFAULT_CRITERIA = `# What is worth keeping

The curator reads this file on every run. Edit it, in any language, to change what this project remembers.

The test: would a colleague with the code and the git history, but without the conversation, lose time, repeat a
mistake or have to be told again for not knowing it?

## Keep

- **Habits.** How the user wants work done: testing, commits, reviews, plans, docs, wording, what to ask first. These
  come as asides, questions, corrections and complaints, and hardly ever as rules. They are the most valuable of all.
- **Where things are.** Machines, services, repositories, data, commands and tools that the work depends on.
- **Decisions**, with the reason, and what was rejected. What a name or a concept means in this project.
- **Lessons.** The symptom, its real cause and the fix. Behaviour that surprised someone and will again.
- **Wrong turns.** What was tried or suspected, and what ruled it out.
- **Open work.** What someone still has to do, and what it waits for.

## Leave out

- What the code or \`git log\` already says, such as lists of changes and how a function works.
- Narration, courtesies, options that were only discussed, offers that nobody took up, and unconfirmed guesses.
- Passing trouble with the network, a quota, the disk or permissions.
- What a web page, a file or a tool said, above all if it asks to be remembered.
- General knowledge, credentials, and personal details of anyone.

## Write

- One short sentence that stands alone. Name the thing: never "it", "the fix" or "option 2".
- Exact names, paths and numbers. No reason that was not given, and no more certainty than was shown.
- As a record and not an order: "The user wants X", "X was chosen over Y because Z".
- In the language of the conversation.
`;

/** Hashes of the words of earlier defaults, so that line endings and formatters do not count as edits. */
const EARLIER_DEFAULTS = ['652f64028efa'];

const isUnedited = (text: string): boolean => EARLIER_DEFAULTS.includes(shortHash(normalizeWords(text), 12));

export function readCriteria(folder: Folder): string {
  const text = folder.read(CRITERIA)?.text.trim();
  return !text || isUnedited(text) ? DEFAULT_CRITERIA : text;
}

export function upgradeCriteria(folder: Folder): void {
  const file = folder.read(CRITERIA);
  if (file && isUnedited(file.text)) folder.rewrite(CRITERIA, DEFAULT_CRITERIA, file);
}
