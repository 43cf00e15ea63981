// Reads one handoff's file. It loads the parsers, so hooks reach it only through `import()`.
import { withoutForgotten } from '../../core/format/passages.ts';
import type { Store } from '../../core/store/store.ts';
import { count, cut, fairShare } from '../../core/text/cut.ts';
import { shortHash } from '../../core/text/hash.ts';
import { Problem } from '../../core/text/problem.ts';
import { stampOf } from '../../core/text/time.ts';
import { normalizeWords } from '../../core/text/words.ts';
import { parseDocument } from './document.ts';
import type { HandoffFile } from './files.ts';
import type { Handoff } from './handoff.ts';
import { describe, textsOf } from './sections.ts';

/** Ten times a long handoff. Only this much is looked into, so that a pasted log cannot hold a start up. */
const OPENING = 200_000;
/** What the briefing has room for. */
const FINDINGS = { length: 850, wrongTurns: 4, landmines: 3 };

export const checksumOf = (body: string): string => shortHash(normalizeWords(body), 4);

/** Without secrets, and without what was forgotten: forgetting cannot edit the host's own files. */
export function readableText({ folder, name, path, isReadOnly }: HandoffFile, store: Store): string {
  const text = folder.read(name)?.text ?? '';
  if (text.includes('\0')) throw new Problem(`${path} is not text, and was ignored.`, 'Save it as UTF-8, or move it.');
  return isReadOnly ? withoutForgotten(store.redact(text), store.ledger) : store.redact(text);
}

export function loadHandoff(file: HandoffFile, store: Store): Omit<Handoff, 'stale' | 'rivals'> | undefined {
  const document = parseDocument(readableText(file, store));
  const { body, status = 'PLANNED', checksum, updated = '' } = document;
  if (!body && !document.description) return undefined;
  const opening = body.slice(0, OPENING);
  const description = store.redact(document.description ?? describe(opening, file.topic));
  // A clone or a restore gives every file a new time, so what the file says of itself is believed first.
  const statedTime = ((!checksum || checksum === checksumOf(body)) && Date.parse(updated)) || Infinity;
  const touchedAt = Math.min(file.folder.stat(file.name)?.mtimeMs ?? Date.now(), statedTime);
  const seen = document.cited.filter((path) => body.includes(path));
  const causes = textsOf(opening, 'Root causes').join(' ');
  const cited = seen.length > 0 ? seen : (causes.match(/(?<![\w/.~-])[\w-]+\/[\w/.-]+\.\w+(?=:\d)/g) ?? []);
  const findings = status === 'RESOLVED' ? [] : findingsIn(opening, description);
  return { ...document, ...file, description, status, touchedAt, date: stampOf(touchedAt).date, cited, findings };
}

function findingsIn(body: string, description: string): string[] {
  const [diagnosis, wrongTurns] = [textsOf(body, 'Diagnosis').join(' '), textsOf(body, 'Wrong turns')];
  const unlisted = wrongTurns.length - FINDINGS.wrongTurns;
  const labelled = (label: string, texts: string[]): string[] => texts.map((text) => `${label}: ${text}`);
  const findings = [
    ...labelled('Diagnosis', diagnosis && diagnosis !== description ? [diagnosis] : []),
    ...labelled('Landmine', textsOf(body, 'Landmines').slice(0, FINDINGS.landmines)),
    ...labelled('Wrong turn', wrongTurns.slice(-FINDINGS.wrongTurns)),
    ...(unlisted > 0 ? [`The file has ${count(unlisted, 'more wrong turn')}.`] : []),
    ...labelled('Likeliest cause', textsOf(body, 'Root causes').slice(0, 1)),
  ];
  const lengths = findings.map(({ length }) => length);
  return findings.map((text) => cut(text, Math.min(320, fairShare(lengths, FINDINGS.length))));
}
