// What a person wrote around the items of a memory file.
import { alreadyRedacted, type Redactor } from '../redact/redact.ts';
import { oneLine } from '../text/cut.ts';
import { type Item, typedId } from './item.ts';
import type { Sheet } from './sheet.ts';

/** Each paragraph as an item, so that it can be found and shown like one. */
export function proseItems(sheet: Sheet, date: string, redact: Redactor): Item[] {
  const lines = sheet.parts.flatMap((part) => [...sheet.blocksIn(part).map(({ raw, item }) => (item ? '' : raw)), '']);
  const prose = lines.join('\n').replace(/<!--[\s\S]*?-->/g, '');
  const paragraphs = prose.trim() ? redact(prose).split(/\n\s*\n/) : [];
  return paragraphs.map(oneLine).flatMap((text) => {
    const item = { date, time: '', section: 'encountered', text: alreadyRedacted(text), by: 'hand' } as const;
    return text ? { ...item, id: typedId(date, text) } : [];
  });
}
