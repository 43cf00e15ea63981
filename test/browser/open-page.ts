import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../../demo/browser.ts';

/** Gives a function that opens a project's page. A test fails if its page logs an error or requests anything. */
export function pageOpener() {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  return async (shop, options = {}) => {
    const address = pathToFileURL(shop.json('report', 'html').path).href;
    const page = await browser.newPage({ offline: true, ...options });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => faults.push(message.text()));
    page.on('request', (request) => request.url().startsWith(address) || faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(address);
    return page;
  };
}

export const firstDay = (page) => page.locator('.day h3 span').first().textContent();
export const shows = (read) => expect.poll(read, { timeout: 20_000 });
