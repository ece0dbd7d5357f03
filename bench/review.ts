import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { runnerGlb } from '../bridge/demo/runner.js';
import { median } from '../core/math/scalar.js';
import { launch, NO_BROWSER, openPage, settled } from '../test/bridge/review/browser.js';
import { startReview } from '../test/bridge/review/programs.js';
import { PROGRAM } from './process.js';
import type { Row } from './row.js';

const TAKES = 1000;
const ONE_FRAME_MS = 16.7;

/** The Review page on a folder of 1,000 parked takes, each in a file of its own. */
export async function run(): Promise<Row[]> {
  if (NO_BROWSER) return [{ measure: 'Review page', value: `skipped: ${NO_BROWSER}` }];
  const scratch = mkdtempSync(join(tmpdir(), 'takeforge-bench-'));
  const runner = await runnerGlb({ seconds: 2.4 });
  for (let take = 0; take < TAKES; take++) writeFileSync(join(scratch, `run_${take}.glb`), runner);
  const browser = await launch();
  const start = performance.now();
  const review = await startReview(PROGRAM, scratch, {
    TAKEFORGE_HOME: join(scratch, '.home'),
  });
  try {
    return await measure(await openPage(browser, review.url), start);
  } finally {
    review.stop();
    await browser.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function measure(page: Page, start: number): Promise<Row[]> {
  const since = (time: number): string => `${((performance.now() - time) / 1000).toFixed(1)} s`;
  await page.locator('.pane.preview').waitFor();
  const first = since(start);
  await settled(page);
  const all = since(start);
  const [search, scroll] = (await page.evaluate(timeList)).map(median);
  const opening = [];
  for (let take = 0; take < 9; take++) opening.push(await page.evaluate(timeNextTake));

  await page.getByRole('button', { name: 'Apply to 1000 takes…' }).click();
  const applyStart = performance.now();
  await page.getByRole('button', { name: 'Apply to 1000 takes', exact: true }).click();
  await page.getByText('changed 1000 of').waitFor();
  const withinAFrame = (measure: string, ms: number): Row => ({
    measure,
    value: `${ms.toFixed(1)} ms`,
    target: { text: 'one frame at 60 Hz', met: ms < ONE_FRAME_MS },
  });
  return [
    { measure: 'from the command to the first take and its preview', value: first },
    { measure: 'from the command to all 1,000 checked', value: all },
    withinAFrame('a key typed in the search, with layout', search),
    withinAFrame('a scroll of the list, with layout', scroll),
    { measure: 'the next take loaded, checked and previewed', value: `${median(opening).toFixed(0)} ms` },
    { measure: 'all 1,000 tried, and then written', value: since(applyStart) },
  ];
}

/** Runs in the page. */
function timeList(): number[][] {
  const field = document.querySelector<HTMLInputElement>('[type=search]')!;
  const scroller = document.querySelector('.takes > .scrolling')!;
  const timed = (target: Element, event: string): number => {
    const start = performance.now();
    target.dispatchEvent(new Event(event));
    document.body.getBoundingClientRect();
    return performance.now() - start;
  };
  return [
    ['r', 'ru', 'run', 'run_', 'run_1', 'run_12', 'run_1', 'run', ''].map(
      (text) => ((field.value = text), timed(field, 'input')),
    ),
    [8, 7, 6, 5, 4, 3, 2, 1, 0].map(
      (step) => ((scroller.scrollTop = 5000 * step), timed(scroller, 'scroll')),
    ),
  ];
}

/** Runs in the page. */
function timeNextTake(): Promise<number> {
  const start = performance.now();
  dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown' }));
  return new Promise((resolve) =>
    new MutationObserver(() => resolve(performance.now() - start)).observe(
      document.querySelector('.viewport')!,
      { attributes: true },
    ),
  );
}
