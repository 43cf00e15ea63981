// Makes docs/memory-page.png: `npm run build && npx tsx demo/screenshot.ts`.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { REPOSITORY } from '../sandbox/scratch.ts';
import { friday, inBakery, monday, setClock } from './bakery.ts';
import { launchBrowser } from './browser.ts';
import { playFriday } from './friday.ts';
import { playYear } from './year.ts';

await inBakery(async (scratch) => {
  playYear(scratch);
  playFriday(scratch, friday);
  setClock(scratch, `${monday}T09:00Z`);
  const { path } = JSON.parse(scratch.carryover('report', 'html', '--json'));
  // Coloured fringes suit only the screen that they were drawn for.
  const browser = await launchBrowser('--disable-lcd-text');
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 1400 } });
    await page.goto(pathToFileURL(path).href);
    await page.screenshot({ path: join(REPOSITORY, 'docs/memory-page.png') });
  } finally {
    await browser.close();
  }
});
