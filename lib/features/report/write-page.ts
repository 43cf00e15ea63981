// Gathers what the page shows, and writes it.
import { basename } from 'node:path';
import { LOCAL, LONG_MEMORY } from '../../core/store/layout.ts';
import { programOf } from '../../core/store/program.ts';
import type { Project } from '../../core/store/project.ts';
import type { Settings } from '../../core/store/settings.ts';
import type { Problem } from '../../core/text/problem.ts';
import { DROPPED, type Item, statusOf } from '../../old/memory/item.ts';
import { Memory } from '../../old/store/memory.ts';
import { briefingWithHandoffs } from '../handoff/active.ts';
import { readHandoffs } from '../handoff/read.ts';
import { readHistory } from './history.ts';
import { type PageContent, pageHtml } from './html.ts';
import { isBookkeeping, longSections, personalSection } from './long-sections.ts';
import type { PageItem } from './page-data.ts';
import { openWork } from './progress.ts';

export const renderPage = async ({ project }: { project: Project }, settings: Settings): Promise<string> =>
  pageHtml(await gatherPage(project, new Memory(project.memory), settings), await import('./assets.mjs'));

async function gatherPage(project: Project, store: Memory, settings: Settings): Promise<PageContent> {
  const history = readHistory(store);
  const { today } = history;
  const shown = history.items.filter((item) => item.replacedBy !== DROPPED && !isBookkeeping(item));
  const personal = personalSection();
  return {
    name: basename(project.root),
    data: {
      today,
      program: programOf(project),
      items: [
        ...shown.map((item) => pageItem(item, today)),
        ...personal.items.map((item) => ({ ...pageItem(item, today), isPersonal: true })),
      ],
      long: [...longSections(store, history), ...(personal.items.length > 0 ? [personal] : [])].map(
        ({ heading, items, prose }) => ({ heading, ids: items.map(({ id }) => id), prose }),
      ),
      open: openWork(history).map(({ id }) => id),
      decisions: shown.filter(({ section }) => section === 'decided').map(({ id }) => id),
      handoffs: await readHandoffs(project, { warnings: store.warnings }),
    },
    briefing: (await briefingWithHandoffs(project)).text,
    longMemory: {
      bytes: store.tolerate(() => store.folder.stat(LONG_MEMORY))?.size ?? 0,
      cap: settings.longMemoryBytes,
    },
  };
}

function pageItem(item: Item, today: string): PageItem {
  const { id, date, time, section, text, by, branch, kind, pin, replacedBy } = item;
  const status = statusOf(item, today);
  return { id, date, time, section, text, by, branch, kind, pin, replacedBy, ...(status !== 'current' && { status }) };
}
