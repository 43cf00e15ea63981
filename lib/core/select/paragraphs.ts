// Breaks a Markdown message into passages: paragraphs, list entries and table rows, each with its heading.
import { code, oneLine } from '../text/cut.ts';

export interface Passage {
  text: string;
  /** The heading, or the line ending in a colon, that it stands under. */
  heading: string;
  /** The number or letter of a list entry or of a heading; '-' for a bullet or a row; empty for a paragraph. */
  marker: string;
  /** Passages between the same two headings or rules share it. */
  part: number;
  isTitle: boolean;
}

const BULLET = /^(\s*)[-*+•]\s+(?:\[[ xX]\] )?(.*)/;
const NUMBERED =
  /^(?:(?:option|approach|opción|variante|варіант) (\d|[a-f])(?:[.):]|(?= [-–—(]))|\(?(\d{1,2}|[a-f])[.)](?= )|(?:方案|案)(\d|[a-f])[:：]?)[ –—-]*(.+)/i;
const TITLE = /^#{1,6} +(.*)|^\*\*([^*]{1,100})\*\*:?$/;
/** A fenced block this short is a command or a value, and belongs to the sentence that leads up to it. */
const INLINED_CODE = 100;
const DETAILS_JOINED = 180;

/** Without emphasis, link targets and decorative marks. Code spans stay. */
export const plainText = (markdown: string): string =>
  oneLine(
    markdown
      .replace(/\*\*(?=[^\s/*])(?!\.\w{1,4}\b[^*]*$)([^*\n]{1,300})\*\*/g, '$1')
      .replace(/!?\[([^\][\n]{1,200})\]\([^)\s]{1,500}\)/g, '$1')
      .replace(/[✅❌⚠✓✔❓]\ufe0f? ?/g, ''),
  );

/** Splits at the end of a sentence, but not inside a code span. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let from = 0;
  for (const { 0: mark, index } of text.matchAll(/`[^`]{0,200}`|\b(?:e\.g|i\.e|vs|etc)\. |[.!?] +|[。！？] */g)) {
    if (!/^[.!?。！？]/.test(mark) || (index - from < 3 && /^\d/.test(text.slice(from, index)))) continue;
    sentences.push(text.slice(from, index + 1));
    from = index + mark.length;
  }
  return from < text.length ? [...sentences, text.slice(from)] : sentences;
}

export const endsInColon = (text: string): boolean => text.endsWith(':') || text.endsWith('：');

class PassageReader {
  readonly passages: Passage[] = [];
  private heading = '';
  private leadIn = '';
  private part = 0;
  /** The passage that a wrapped line would continue. */
  private open?: Passage;
  private fenced?: string[];

  read(line: string): void {
    const trimmed = line.trim();
    if (trimmed.startsWith('```')) this.toggleFence();
    else if (this.fenced) this.fenced.push(trimmed);
    else if (/^[-=*_]{3,}$/.test(trimmed)) this.beginPart('');
    else if (trimmed === '' || trimmed.startsWith('>')) this.open = undefined;
    else if (trimmed.startsWith('|')) this.readRow(trimmed);
    else this.readProse(line, trimmed);
  }

  private toggleFence(): void {
    const snippet = this.fenced?.filter((line) => line && !/^(?:#|\/\/)/.test(line));
    const last = this.passages.at(-1);
    if (snippet?.length === 1 && last && endsInColon(last.text) && snippet.join().length <= INLINED_CODE) {
      last.text += ` ${code(snippet.join())}`;
      last.isTitle = false;
    }
    this.fenced = this.fenced ? undefined : [];
    this.open = undefined;
  }

  private readRow(row: string): void {
    // The row above the rule only names the columns.
    if (/^[\s|:-]+$/.test(row)) this.passages.pop();
    else this.addEntry(row.split('|').map(plainText).filter(Boolean).join(' – '), '-');
  }

  private readProse(line: string, trimmed: string): void {
    const title = TITLE.exec(trimmed);
    const bullet = BULLET.exec(line);
    const text = plainText(title?.[1] ?? title?.[2] ?? bullet?.[2] ?? trimmed);
    const last = this.passages.at(-1);
    const isEntry = bullet !== null || NUMBERED.test(text);
    if (title) {
      const name = text.replace(/[:：]$/, '');
      if (!isEntry || trimmed.startsWith('#')) this.beginPart(name);
      this.addEntry(`${name}${/[.!?。？]$/.test(name) ? '' : ':'}`, '', true);
    } else if (isEntry && last?.marker && (/^\s\s/.test(line) || (last.isTitle && bullet))) {
      // A long run of details is broken up, so that each part can be quoted by itself.
      const run = last.text.length - last.text.lastIndexOf('. ') + text.length;
      last.text += `${/[:.：。]$/.test(last.text) ? '' : run > DETAILS_JOINED ? '.' : ';'} ${text}`;
    } else if (isEntry) this.addEntry(text, '-');
    else if (this.open && !/[.!?。:：]$/.test(this.open.text) && /^[a-z`(]/.test(text)) this.open.text += ` ${text}`;
    else {
      this.leadIn = '';
      this.addEntry(text, '');
      if (endsInColon(text)) this.leadIn = (sentencesOf(text).at(-1) ?? '').slice(0, -1);
    }
  }

  private beginPart(heading: string): void {
    this.part++;
    [this.heading, this.leadIn, this.open] = [heading, '', undefined];
  }

  private addEntry(text: string, unnumbered: string, isTitle = false): void {
    const numbered = NUMBERED.exec(text);
    const marker = (numbered?.[1] ?? numbered?.[2] ?? numbered?.[3])?.toUpperCase() ?? unnumbered;
    const passage = {
      text: numbered?.[4] ?? text,
      heading: this.leadIn || this.heading,
      marker,
      part: this.part,
      isTitle,
    };
    if (text) this.passages.push(passage);
    this.open = isTitle ? undefined : passage;
  }
}

/** Block quotes and longer code are someone else's words, and are left out. */
export function passagesOf(markdown: string): Passage[] {
  const reader = new PassageReader();
  for (const line of markdown.split('\n')) reader.read(line);
  return reader.passages;
}
