import { PROGRAM } from '../../../support/cli.js';
import { launch, openPage, settled, startReview } from '../browser.js';

let browser;
const cleanUps = [];

export function shareBrowser() {
  beforeAll(async () => void (browser = await launch()));
  afterAll(() => browser.close());
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  });
}

export const afterTest = (cleanUp) => cleanUps.push(cleanUp);

/** The page, once it has settled. It draws nothing in 3D unless `draws` is set. */
export async function opened(url, options = {}) {
  const { page, noise } = await openPage(browser, url, { draws: false, ...options });
  afterTest(() => page.context().close());
  await settled(page);
  return { page, noise };
}

export async function reviewing(path, options = {}) {
  const { url, stop } = await startReview(PROGRAM, path);
  afterTest(stop);
  return { ...(await opened(url, options)), url, stop };
}

export const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });

export const press = (page, name) => button(page, name).click();

export const field = (page, name) => page.getByLabel(name, { exact: true });

export const texts = (page, selector) => page.locator(selector).allTextContents();

/** Waits for an element with this text. */
export const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

export async function type(page, name, text) {
  await field(page, name).fill(text);
  await page.keyboard.press('Enter');
  await settled(page);
}

export async function choose(page, name, option) {
  await field(page, name).focus();
  await field(page, name).selectOption(option);
  await settled(page);
}

export async function openTool(page, label) {
  await press(page, 'All tools');
  await press(page.locator('.menu'), label);
  await settled(page);
}

export async function reload(page) {
  await page.reload();
  await settled(page);
}

/** As when the user returns from another program. */
export const comeBack = (page) => page.evaluate(() => dispatchEvent(new Event('focus')));
