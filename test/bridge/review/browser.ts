import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];

const CHROMIUM =
  process.env.TAKEFORGE_CHROMIUM ||
  NAMES.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name))).find(
    (path) => existsSync(path),
  );

export const NO_BROWSER = !CHROMIUM && 'no chromium is on PATH, and TAKEFORGE_CHROMIUM is not set';

/** It draws in software, so that every machine gives the same picture. */
export function launch(): Promise<Browser> {
  const args = ['--use-gl=angle', '--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-quic'];
  return chromium.launch({ executablePath: CHROMIUM, args });
}

interface Started {
  line: string;
  /** Its exit status, and the signal that killed it. */
  ended: Promise<unknown[]>;
  stop(): void;
}

/** Starts a Node program and returns its first line of output. */
export async function started(args: string[], env = {}): Promise<Started> {
  const child = spawn(process.execPath, args, {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, ...env },
  });
  const [line] = await once(createInterface({ input: child.stdout }), 'line');
  return { line, ended: once(child, 'exit'), stop: () => void child.kill() };
}

/** Runs `takeforge review`. */
export async function startReview(
  program: string,
  path: string,
  env = {},
): Promise<Started & { url: string }> {
  const review = await started([program, 'review', path, '--no-open'], env);
  return { ...review, url: review.line.slice(review.line.indexOf('http')) };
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
