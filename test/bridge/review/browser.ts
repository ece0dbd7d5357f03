import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];

const CHROMIUM =
  process.env.TAKEFORGE_CHROMIUM ||
  NAMES.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name))).find(
    (path) => existsSync(path),
  );

export const NO_BROWSER = !CHROMIUM && 'no chromium is on PATH, and TAKEFORGE_CHROMIUM is not set';

/** It draws in software, so that every machine gives the same picture. */
export function launch(flags: readonly string[] = []): Promise<Browser> {
  const args = ['--use-gl=angle', '--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'];
  return chromium.launch({ executablePath: CHROMIUM, args: [...args, ...flags] });
}

export const LAPTOP = { width: 1366, height: 768 };

/** The page at laptop size, paused. */
export async function openPage(
  browser: Browser,
  url: string,
  options: BrowserContextOptions = {},
): Promise<Page> {
  const context = await browser.newContext({ viewport: LAPTOP, reducedMotion: 'reduce', ...options });
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** Waits until every take is checked, and the selected one is loaded and previewed. */
export async function settled(page: Page): Promise<void> {
  await page.locator('body:has(.viewport[aria-busy=false]):not(:has(.icon-checking))').waitFor();
}

/** Selects the first take that a search finds, and then shows the whole list again. */
export async function pick(page: Page, search: string): Promise<void> {
  await page.getByRole('searchbox').fill(search);
  await page.locator('.take').first().click();
  await page.getByRole('searchbox').fill('');
  await page.getByRole('searchbox').blur();
  await settled(page);
}
