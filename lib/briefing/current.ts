// What still holds. A replaced fact must not come back through the request or the Done line of the turn that stated it.
import { type Item, isLive, turnOf } from '../memory/item.ts';
import { NOT_COMMITTED, repeatsReplaced } from '../memory/timeline.ts';
import { alreadyRedacted } from '../redact/redact.ts';
import { coverage, wordSet } from '../text/words.ts';

const SAME_STATEMENT = 0.8;

export interface Current {
  holds(item: Item): boolean;
  /** Whether a request or a constraint of that turn says what has since been replaced. */
  isOutdated(text: string, turn: string): boolean;
}

export function currentAmong(items: readonly Item[], today: string): Current {
  const ended = new Set<string | undefined>();
  const replaced: Item[] = [];
  const replacements: Item[] = [];
  for (const item of items) {
    if (!isLive(item, today)) ended.add(item.id).add(item.restates);
    for (const id of item.closes ?? []) ended.add(id);
    for (const id of item.replaces ?? []) ended.add(id);
    if (item.replacedBy && item.section !== 'pending') replaced.push(item);
    if (item.replaces && item.section === 'decided') replacements.push(item);
  }
  const states = (text: string, item: Item): boolean => coverage(wordSet(item.text), wordSet(text)) >= SAME_STATEMENT;
  // The replaced item itself may lie further back than the days that were read.
  const isOutOfSight = (turn: string): boolean =>
    replacements.some(({ replaces = [] }) =>
      replaces.some((id) => turnOf(id) === turn && !replaced.some((old) => old.id === id)),
    );
  return {
    holds: (item) => !ended.has(item.id) && !(item.section === 'done' && repeatsReplaced(item, replaced)),
    isOutdated: (text, turn) =>
      isOutOfSight(turn) ||
      (replaced.some(
        (old) =>
          states(text, old) ||
          (turnOf(old.id) === turn &&
            old.by === 'user' &&
            coverage(wordSet(text), wordSet(old.text)) >= SAME_STATEMENT),
      ) &&
        !replacements.some((item) => states(text, item))),
  };
}

/** "Not committed" was true when it was written, and stops being so at the branch's next commit. `items` are oldest first. */
export function withCommitsSince(items: readonly Item[]): Item[] {
  const lastCommit = new Map<string | undefined, number>();
  items.forEach(({ commit, branch }, index) => {
    if (commit) lastCommit.set(branch, index);
  });
  return items.map((item, index) =>
    item.files && index < (lastCommit.get(item.branch) ?? -1)
      ? { ...item, text: alreadyRedacted(item.text.replace(NOT_COMMITTED, '')) }
      : item,
  );
}
