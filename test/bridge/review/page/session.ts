import { PROGRAM } from '../../../support/cli.js';
import { LAPTOP, launch, openPage, settled } from '../browser.js';
import { startReview } from '../programs.js';

/** Only WebGL then goes through the emulated GPU, which is several times slower than Chromium's own 2D drawing. */
const NO_GPU_FOR_2D = ['--disable-gpu-compositing', '--disable-gpu-rasterization'];
/** Chromium then reads the canvas back in order to show it, and warns of its own doing so. */
const READ_BACK = /GPU stall due to ReadPixels/;

let browser;
/** By whether it draws. Starting a tab costs more than most tests, and each review has an origin and storage of its own. */
const tabs = new Map();
const cleanUps = [];

export function shareBrowser() {
  beforeAll(async () => void (browser = await launch(NO_GPU_FOR_2D)));
  afterAll(() => browser.close());
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  });
}

export const afterTest = (cleanUp) => cleanUps.push(cleanUp);

/**
 * The page once it has settled, and all that it writes to the console or asks of another site. Drawing in software is
 * slow, so it has no WebGL unless `draws` is set.
 */
export async function opened(url, { draws = false, viewport = LAPTOP } = {}) {
  if (!tabs.has(draws)) {
    tabs.set(draws, await openPage(browser, 'about:blank'));
    if (!draws)
      await tabs
        .get(draws)
        .context()
        .addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  }
  const page = tabs.get(draws);
  const noise = [];
  const listeners = Object.entries({
    console: (message) => READ_BACK.test(message.text()) || noise.push(message.text()),
    pageerror: (error) => noise.push(error.message),
    request: (request) => new URL(request.url()).origin === new URL(url).origin || noise.push(request.url()),
  });
  for (const [event, listener] of listeners) page.on(event, listener);
  afterTest(async () => {
    for (const [event, listener] of listeners) page.off(event, listener);
    await page.unrouteAll();
  });
  await page.setViewportSize(viewport);
  await page.goto(url);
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

/** Accepts the first finding of this code, and waits until the page shows that. */
export async function accept(page, code, reason = '') {
  await press(page.locator('.finding-row', { hasText: code }).first(), 'Accept…');
  await field(page, 'Reason').fill(reason);
  await page.keyboard.press('Enter');
  await sees(page, '.accepted summary', 'accepted');
  await settled(page);
}

export async function reload(page) {
  await page.reload();
  await settled(page);
}

/** As when the user returns from another program. */
export const comeBack = (page) => page.evaluate(() => dispatchEvent(new Event('focus')));
