// A revision never loses a wrong turn: one that the new text leaves out is put back.
import { coverage, normalizeWords, wordSet } from '../../core/text/words.ts';
import { type Point, pointsOf, sectionsOf } from './sections.ts';

/** Where the naming of an attempt ends, and the reason against it begins. */
const REASON = /[:;：；。]|\.\s|\s[—–-]\s|\s(?:because|but|since|rejected)\b/i;
const REWORDED_SHARE = 0.6;
/** Past this many changed points, an earlier one is simply put back. */
const MOST_COMPARED = 200;

export interface Kept {
  body: string;
  /** Left out of the new text, and put back. */
  restored: string[];
  /** In the new text in other words. */
  reworded: string[];
}

export function keepWrongTurns(body: string, earlierBodies: readonly string[]): Kept {
  const byWords = (points: Point[]): Map<string, Point> =>
    new Map(points.map((point) => [normalizeWords(point.text) || point.text, point]));
  const present = byWords(pointsOf(body, 'Wrong turns'));
  const earlier = byWords(earlierBodies.flatMap((old) => pointsOf(old, 'Wrong turns')));
  const fresh = [...present.keys()].filter((words) => !earlier.has(words)).slice(0, MOST_COMPARED);
  // Points may have been added to, joined or split.
  const wording = ` ${fresh.join(' ')} `;
  const unclaimed = fresh.map(wordSet);
  const [restored, reworded]: [Point[], Point[]] = [[], []];
  for (const [index, [words, point]] of [...earlier].filter(([words]) => !present.has(words)).entries()) {
    if (index < MOST_COMPARED && wording.includes(` ${words} `)) continue;
    const match = index < MOST_COMPARED ? rewordingOf(point, unclaimed) : -1;
    if (match >= 0) unclaimed.splice(match, 1);
    (match >= 0 ? reworded : restored).push(point);
  }
  return {
    body: restored.length > 0 ? withPoints(body, restored) : body,
    restored: restored.map(({ text }) => text),
    reworded: reworded.map(({ text }) => text),
  };
}

/** The one that names the same attempt, and gives much the same reason. */
function rewordingOf({ text }: Point, candidates: readonly Set<string>[]): number {
  const [attempt, whole] = [wordSet(text.split(REASON)[0] ?? ''), wordSet(text)];
  return candidates.findIndex((words) => coverage(attempt, words) === 1 && coverage(whole, words) >= REWORDED_SHARE);
}

/** Oldest first, so they go above the new ones; and in place of a "None". */
function withPoints(body: string, points: readonly Point[]): string {
  const lines = body.split('\n');
  const sections = sectionsOf(body);
  const section = sections.find(({ title }) => title === 'Wrong turns');
  if (!section) {
    const next = sections.find(({ title }) => title === 'Plan' || title === 'Landmines')?.heading;
    const at = next?.start ?? lines.length;
    return joined(lines.slice(0, at), ['## Wrong turns', '', listed(points)], lines.slice(at));
  }
  const { heading, blocks } = section;
  const isEmpty = blocks.length === 1 && pointsOf(body, 'Wrong turns').length === 0;
  const rest = isEmpty ? (blocks[0]?.end ?? heading.end) : heading.end;
  return joined(lines.slice(0, heading.end), [listed(points)], lines.slice(rest));
}

/** As bullets: a subheading would take in what follows it, or end the section. */
function listed(points: readonly Point[]): string {
  return points
    .map(({ text, markdown }) => (/^[-*+] /.test(markdown) ? `-${markdown.slice(1)}` : `- ${text}`))
    .join('\n');
}

function joined(before: string[], added: string[], after: string[]): string {
  const rest = after.join('\n').replace(/^\n+/, '');
  const gap = rest.startsWith('- ') ? '\n' : '\n\n';
  return `${before.join('\n').trimEnd()}\n\n${added.join('\n')}${gap}${rest}`.trimEnd();
}
