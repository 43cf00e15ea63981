// `/memories`: shows the person long memory and open work, numbered, and acts on those numbers. No model takes part.
import type { Hook } from '../../core/capture/hook.ts';
import type { HookReply } from '../../core/hosts/host.ts';
import { readSessionState, updateSessionState } from '../../core/store/session-state.ts';
import { cut, printable } from '../../core/text/cut.ts';
import { problemLine, UsageProblem } from '../../core/text/problem.ts';
import { closeItems, dropItems, pinItems, rewordItem } from '../../features/notes/correct.ts';
import { readHistory } from '../../features/report/history.ts';
import { longSections, personalSection } from '../../features/report/long-sections.ts';
import { openWork } from '../../features/report/progress.ts';
import { refreshDerived } from '../../features/report/views.ts';
import type { Item } from '../../old/memory/item.ts';
import { Memory } from '../../old/store/memory.ts';

const USAGE = '/memories done 2 5 · /memories wrong 7 [the right text] · /memories pin 3';
const LINE_LIMIT = 240;
const NUMBERS = /^\d+(?:[\s,&]+(?:and\s+)?\d+)*\.?$/;
const ACTIONS = {
  done: { act: closeItems, label: 'Closed' },
  wrong: { act: dropItems, label: 'Dropped' },
  pin: { act: pinItems, label: 'Pinned' },
};

export async function serveMemories(hook: Hook, typed: string): Promise<HookReply> {
  const lines = typed ? change(hook, typed) : list(hook);
  if (typed) await refreshDerived(hook.project);
  return { notice: printable(lines.join('\n')), skipsModel: true };
}

function list({ project, event }: Hook): string[] {
  const store = new Memory(project.memory);
  const history = readHistory(store);
  const isElsewhere = ({ section, pin }: Item): boolean => section === 'pending' && !pin;
  const sections = [
    ...longSections(store, history).map((section) => ({
      ...section,
      items: section.items.filter((item) => !isElsewhere(item)),
    })),
    personalSection(),
    { heading: 'Open work', items: openWork(history).filter(isElsewhere).reverse(), prose: [] },
  ].filter(({ items, prose }) => items.length + prose.length > 0);
  const listed = sections.flatMap(({ items }) => items.map(({ id }) => id));
  updateSessionState(project.memory, event.session, { listed });
  const lineOf = ({ id, date, text }: Item): string =>
    `${String(listed.indexOf(id) + 1).padStart(3)}  ${date && `${date} `}${cut(text, LINE_LIMIT)}`;
  const lines = sections.flatMap(({ heading, items, prose }) => [
    heading,
    ...items.map(lineOf),
    ...prose.map((text) => `     ${cut(text, LINE_LIMIT)}`),
    '',
  ]);
  const last = sections.length > 0 ? USAGE : 'Long memory is empty, and no work is open.';
  return [...lines, ...store.warnings.map(problemLine), last];
}

/** A number means the line that the person last saw beside it in this session, whatever has changed since. */
function change({ project, settings, event }: Hook, typed: string): string[] {
  const [, verb, rest = ''] = /^(done|wrong|pin)\s+(.+)$/is.exec(typed) ?? [];
  const name = verb?.toLowerCase() as keyof typeof ACTIONS;
  const [, number, text] = (name === 'wrong' && !NUMBERS.test(rest) && /^(\d+)[:,]?\s+(.+)$/s.exec(rest)) || [];
  if (!text && !NUMBERS.test(rest)) throw new UsageProblem('That was not understood.', `Type ${USAGE}`);
  const { listed = [] } = readSessionState(project.memory, event.session);
  const ids = [...new Set(number ? [number] : rest.match(/\d+/g))].map((each) => {
    const id = listed[Number(each) - 1];
    if (id) return id;
    throw new UsageProblem(`No line ${each} has been shown in this session.`, 'Type /memories to see the numbers.');
  });
  const noted = text ? rewordItem(project, settings, ids[0] ?? '', text, event.session) : undefined;
  const items = noted ? [noted.item] : ACTIONS[name].act(project, settings, ids);
  // A line that was written anew keeps its number.
  updateSessionState(project.memory, event.session, { listed: listed.map((id) => items[ids.indexOf(id)]?.id ?? id) });
  return [
    ...(noted?.replaced ?? []).map((old) => `No longer holds: ${old.text}`),
    ...items.map((item) => `${noted ? 'Remembered' : ACTIONS[name].label}: ${item.text}`),
    ...(noted?.warnings ?? []).map(problemLine),
    ...(name === 'wrong'
      ? ['The agent in this session has not been told; /reload-memory gives it the memory afresh.']
      : []),
  ];
}
