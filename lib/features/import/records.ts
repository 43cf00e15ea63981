// A notes file as records. What stands under one heading stays together, unless a part has its own day, section or box.
import { BODY_LIMIT, type Section } from '../../core/format/item.ts';
import { dateIn, isOnlyADay } from './dates.ts';
import { outlineOf, type Part, sectionNamed, textOf } from './outline.ts';

export interface NoteRecord {
  text: string;
  date?: string;
  section?: Section;
}

/** What the headings above say: `topics` are those that name neither a day nor a section, and `label` names one. */
type Place = Omit<NoteRecord, 'text'> & { topics: string[]; label?: string };

const REASON = /^\W*(?:why|reason|rationale|because|action|how to apply|consequences|alternatives|status)\W*(?::|$)/i;
const DECISION = /^[#* -]{0,12}decision(?:\**:|\W*$| \d)/im;
const NOTHING = /^\W*(?:none|nothing|n\/a|no \w+s\b).{0,25}$/i;

function sectionOf({ head, depth, isListed, isChecked }: Part, above?: Section): Section | undefined {
  if (isChecked !== undefined) return isChecked ? 'done' : 'pending';
  if (/^\W*todo\W*:/i.test(head)) return 'pending';
  if (NOTHING.test(head)) return undefined;
  // Prose or a subheading under "Next steps" may be about anything.
  return above !== 'pending' || isListed || (depth && isOnlyADay(head)) ? above : undefined;
}

/** A reason, a further field or an announced list goes with what stands before it. */
function withReasons(parts: readonly Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    const label = part.isListed || part.depth ? undefined : /^\*\*[^*]+(?::\*\*|\*\*:)/.exec(part.head)?.[0];
    const isAnnounced = !last?.isListed && !part.depth && /^.*[:：]\W*$/.test(last?.raw ?? '');
    const goesOn = REASON.test(part.head.split('\n')[0] ?? '') || isAnnounced || (label && !last?.head.includes(label));
    if (!last || !goesOn || part.isChecked !== undefined) joined.push(part);
    else if (last.depth) last.parts.push(part);
    else
      Object.assign(last, {
        head: `${last.head}\n${textOf(part)}`,
        raw: `${last.raw}\n${textOf(part)}`,
        isBare: false,
      });
  }
  return joined;
}

/** `name` is the file's, without its ending. */
export function readRecords(markdown: string, name: string): NoteRecord[] {
  function dateOf({ head, depth, parts }: Part): string | undefined {
    if (!depth) return dateIn(head, 'entry', markdown);
    const intro = parts.filter((part) => !part.depth || /^date$/i.test(part.head));
    return dateIn(head, 'heading', markdown) ?? dateIn(intro.map(textOf).join('\n'), 'field', markdown);
  }
  const standsApart = (part: Part, isDated: boolean): boolean =>
    !!sectionOf(part) ||
    (part.parts.length > 0 && (sectionNamed(part.head) ?? 'encountered') !== 'encountered') ||
    !!(isDated ? part.depth && dateIn(part.head, 'heading', markdown) : dateOf(part)) ||
    part.parts.some((inner) => standsApart(inner, isDated));

  function recordsOf(part: Part, above: Place, isTitle = false): NoteRecord[] {
    const { head, depth } = part;
    const [first = ''] = depth ? [head] : head.split('\n');
    const ownDate = dateOf(part) ?? (depth ? undefined : dateIn(head, 'field', markdown));
    const isOneDecision = part.parts.some((each) => each.depth && DECISION.test(each.raw));
    const parts = withReasons(part.parts);
    const place = { ...above, date: ownDate ?? above.date, section: sectionOf(part, above.section) };
    const named = sectionNamed(first);
    const isLabel = parts.length > 0 && (depth || part.isBare) && (named || (ownDate && isOnlyADay(first)));
    const inner = named ? { ...place, section: named, label: first } : place;
    const below = isLabel || isTitle ? inner : { ...place, topics: [...place.topics, first] };
    const isFrame = isTitle && parts.length > 0 && !isOneDecision && (depth === -1 || !ownDate);
    if (isLabel || isFrame || (depth && parts.length > 0 && textOf(part).length > BODY_LIMIT)) {
      const titles = parts.filter((each) => each.depth === 1);
      return parts.flatMap((each) => recordsOf(each, below, each.depth === 1 && titles.length === 1));
    }
    const apart = parts.filter((each) => (depth ? standsApart(each, !!ownDate) : !!sectionOf(each)));
    const rest = depth ? parts.filter((each) => !apart.includes(each)).map(textOf) : [];
    const label = above.label && !place.section ? [above.label] : [];
    const text = [[...place.topics, ...label, head].join(' — '), ...rest].join('\n');
    const own = { text, date: place.date, section: place.section ?? (DECISION.test(text) ? 'decided' : undefined) };
    const isOnlyTopic =
      depth &&
      rest.length === 0 &&
      (apart.length > 0 || isTitle || (place.topics.length === 0 && (named || isOnlyADay(head))));
    return [...(isOnlyTopic ? [] : [own]), ...apart.flatMap((each) => recordsOf(each, below))];
  }
  return recordsOf(outlineOf(markdown, name), { topics: [] }, true);
}
