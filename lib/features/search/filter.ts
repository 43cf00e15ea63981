import type { Item, Section } from '../../core/memory/item.ts';
import { branchTest, sectionOf } from './entries.ts';

export interface Filter {
  since?: string;
  section?: Section;
  branch?: string;
  /** A file or a folder, from the project's root or by the end of its path. */
  file?: string;
}

/** Rules out what it can before an entry is parsed. */
export function shapeTest({ section, branch }: Filter): (shape: number) => boolean {
  const isOnBranch = branch === undefined ? undefined : branchTest(branch);
  return (shape) => (!section || (sectionOf(shape) ?? section) === section) && (!isOnBranch || isOnBranch(shape));
}

export const passes = (
  item: Item,
  { since = '', section, branch, file }: Filter,
  fullText: string = item.text,
): boolean =>
  item.date >= since &&
  (!section || item.section === section) &&
  (branch === undefined || item.branch === branch) &&
  (file === undefined || [fullText, ...(item.files ?? [])].some((text) => mentions(text, file)));

/** `cart.ts` is not mentioned by `minicart.ts` or by `cart.tsx`. A name without its ending stands for any. */
function mentions(text: string, path: string): boolean {
  const goesOn = path.includes('.') ? /^\.?[\w-]/ : /^[\w-]/;
  for (let at = text.indexOf(path); at >= 0; at = text.indexOf(path, at + 1)) {
    if (!/[\w.-]/.test(text.charAt(at - 1)) && !goesOn.test(text.substr(at + path.length, 2))) return true;
  }
  return false;
}
