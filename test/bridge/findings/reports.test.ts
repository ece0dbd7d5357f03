import { existsSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { escapeMarkdown } from '../../../bridge/findings/escape.js';
import { editGlb } from '../../support/gltf-file.js';
import { loadOracle } from '../../support/oracle.js';
import { writeRunner } from '../../support/rigs.js';
import { describeUnless } from '../../support/shared.js';
import { launch, NO_BROWSER } from '../review/browser.js';
import { library } from './library.js';

const CLIP = `<img src=x onerror="alert(1)"> ]]> & 'a' | *b*\u0001`;
const SHOWN = CLIP.replace('\u0001', '\\u0001');

let runner, made;
beforeAll(async () => {
  runner = editGlb(await writeRunner(), (json) => (json.animations[0].name = CLIP));
  made = library(runner, ['error.glb', 'warning.glb', 'accepted.glb'], {
    overrides: [{ files: 'warning.glb', severities: { 'ik-parked': 'warning' } }],
  });
  writeFileSync(made.path('bad & worse.glb'), 'nonsense');
  made.check('accepted.glb', '--update-baseline');
  made.check(made.cwd, '--report', 'out/r.xml', '--report', 'out/r.md', '--report', 'out/r.html');
  made.check('.', '--strict', '--report', 'out/strict.xml');
});

test('Markdown has a line for each cause, and names stay text', () => {
  const text = made.text('out/r.md');
  expect(text).toContain('4 files, 3 clips: 5 errors, 5 warnings. 1 file could not be checked.');
  expect(text.match(/^- \*\*\w+\*\* `ik-parked`/gm)).toHaveLength(2);
  expect(text).toContain(
    `### &lt;img src=x onerror="alert(1)"&gt; \\]\\]&gt; &amp; 'a' \\| \\*b\\*\\\\u0001\n`,
  );
  expect(escapeMarkdown('foot_l _x_ @team #1 http://a\nb')).toBe(
    'foot_l \\_x\\_ @&#8288;team #&#8288;1 http:&#8288;//a\\\\u000ab',
  );
});

test("no report has the machine's folders", () => {
  for (const name of ['r.md', 'r.xml', 'r.html']) expect(made.text(`out/${name}`)).not.toContain(made.cwd);
});

test('a report replaces an earlier one, and any other file or ending is refused before the run', () => {
  const { check, path, text } = library(runner, ['run.glb']);
  check('.', '--report', 'r.md');
  expect(check('.', '--report', 'r.md', '--ignore', 'ik-parked').status).toBe(0);
  expect(text('r.md')).toContain('passed');
  writeFileSync(path('README.md'), 'Mine');
  for (const name of ['README.md', 'r.txt'])
    expect(check('.', '--report', name)).toMatchObject({ status: 2, stdout: '' });
  expect([text('README.md'), existsSync(path('r.txt'))]).toEqual(['Mine', false]);
});

describeUnless(NO_BROWSER, 'reports in a browser', () => {
  let browser, page;
  beforeAll(async () => (page = await (browser = await launch()).newPage()));
  afterAll(() => browser.close());

  test('JUnit parses, and a case fails just where the run does', async () => {
    const cases = (name) =>
      page.evaluate((text) => {
        const xml = new DOMParser().parseFromString(text, 'application/xml');
        return [...xml.querySelectorAll('testcase, parsererror')].map((each) => [
          each.getAttribute('classname'),
          each.getAttribute('name'),
          each.firstElementChild?.tagName ?? 'passed',
        ]);
      }, made.text(name));
    expect(await cases('out/r.xml')).toEqual([
      ['accepted.glb', SHOWN, 'passed'],
      ['bad & worse.glb', 'The file', 'error'],
      ['error.glb', SHOWN, 'failure'],
      ['warning.glb', SHOWN, 'system-out'],
    ]);
    expect((await cases('out/strict.xml'))[3][2]).toBe('failure');
  });

  test('the page asks for nothing, keeps names as text, and draws the gap that three.js measures', async () => {
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(made.path('out/r.html')).href);
    expect([requests.length, await page.locator('img, script').count()]).toEqual([1, 0]);
    expect(await page.locator('h3').allTextContents()).toEqual([SHOWN, SHOWN]);

    const figure = page.locator('figure').first();
    const [, bone, driver] = (await figure.textContent()).match(/(ik_\w+) is parked.* from (\w+)/);
    const frame = Number((await figure.locator('text').first().textContent()).match(/\d+/));
    const clip = (await loadOracle(runner)).clip(0);
    const [from, to] = [bone, driver].map(clip.pose(clip.times()[frame])).map(({ position }) => position);
    const side = await figure.locator('.gap').nth(1).getAttribute('d');
    const [x1, y1, x2, y2] = side.match(/[-\d.]+/g).map(Number);
    expect(Math.atan2(y1 - y2, x2 - x1)).toBeCloseTo(Math.atan2(to.y - from.y, to.z - from.z), 1);
  });
});
