// npm run ts -- scripts/take-review-pictures.ts <parked folder> <search>
// Takes the pictures in docs/images from the built program, on the first take that the search finds.
import { join } from 'node:path';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { launch, openPage, pick, settled } from '../test/bridge/review/browser.js';
import { startReview } from '../test/bridge/review/programs.js';

const [folder, search] = process.argv.slice(2);
if (!search) throw new Error('Name a folder of parked clips, and words that find one of its takes.');

const [browser, review] = await Promise.all([launch(), startReview(join('dist', 'takeforge.cjs'), folder)]);
try {
  const whole = await atWorstFrame({});
  await whole.screenshot({ path: join('docs', 'images', 'review-page.png') });
  const sharp = await atWorstFrame({ viewport: { width: 1482, height: 763 }, deviceScaleFactor: 1.5 });
  await sharp.locator('.viewport').screenshot({ path: join('docs', 'images', 'in-game-view.png') });
} finally {
  review.stop();
  await browser.close();
}

async function atWorstFrame(options: BrowserContextOptions): Promise<Page> {
  const page = await openPage(browser, review.url, options);
  await settled(page);
  await pick(page, search);
  await page.locator('.finding').first().click();
  await page.mouse.move(0, 0);
  // A dithered gradient would double the size of the file.
  await page.locator('.viewport').evaluate(({ style }) => (style.background = '#23272f'));
  return page;
}
