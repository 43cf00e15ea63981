// A day of many hundred turns would slow every hook. So hooks set the middle of its long sections aside, unread.

const LONG_SECTION = 32_000;
const HEAD_KEPT = 3000;
const TAIL_KEPT = 18_000;
const PLACEHOLDER = '<!-- folded ';
/** A line that is not an entry with our comment at its end. */
const OTHER_LINE = /[^>]\n|\n(?!- )/;

export interface Folded {
  text: string;
  /** The lines that each placeholder stands for. */
  parts: string[];
}

/** Lines that `idsToKeep` names stay. So does a section with anything typed or wrapped in its middle. */
export function fold(text: string, idsToKeep: () => readonly string[]): Folded {
  const parts: string[] = [];
  // Without its list of turns, a day knows them only by their lines.
  if (text.length < LONG_SECTION || !text.includes('\n<!-- turns ') || text.includes(PLACEHOLDER))
    return { text, parts };
  const setAside = (lines: string): string => lines && `\n${PLACEHOLDER}${parts.push(lines) - 1} -->`;
  const foldSection = (section: string): string => {
    if (section.length < LONG_SECTION) return section;
    const [from, to] = [section.indexOf('\n', HEAD_KEPT), section.lastIndexOf('\n', section.length - TAIL_KEPT)];
    const middle = section.slice(from, to);
    if (from < 0 || from >= to || OTHER_LINE.test(section.slice(from - 1, to + 3))) return section;
    const kept = idsToKeep().map((id) => middle.indexOf(`id=${id} `));
    let [folded, at] = ['', 0];
    for (const found of kept.filter((place) => place >= 0).sort((a, b) => a - b)) {
      if (found < at) continue;
      const start = middle.lastIndexOf('\n', found);
      const end = `${middle}\n`.indexOf('\n', found);
      folded += setAside(middle.slice(at, start)) + middle.slice(start, end);
      at = end;
    }
    return section.slice(0, from) + folded + setAside(middle.slice(at)) + section.slice(to);
  };
  return { text: text.split('\n## ').map(foldSection).join('\n## '), parts };
}

export const unfold = ({ text, parts }: Folded): string =>
  parts.length === 0 ? text : text.replace(/\n<!-- folded (\d+) -->/g, (_, number) => parts[Number(number)] ?? '');
