import { join } from 'node:path';
import { readAsset } from '../../../../bridge/workspace/read.js';
import { writeCopy } from '../../../../bridge/workspace/write-asset.js';
import { pick, settled } from '../browser.js';
import { bareRunner, folderWith, runnerNamed, runnerWithFaults, standingBvh } from '../folders.js';
import { button, choose, field, openTool, press, reviewing, sees, texts, type } from './session.js';

/** Clicks each finding of these codes, and compares its figure with the timeline's. */
async function expectHeightsToAgree(page, hasText = /^foot-(float|sink)/) {
  const findings = await page.locator('.finding', { hasText }).all();
  expect(findings.length).toBeGreaterThan(0);
  for (const finding of findings) {
    await finding.dispatchEvent('click');
    const [code, text] = [await finding.locator('strong').textContent(), await finding.textContent()];
    const cm = Number(/([\d.]+) cm/.exec(text)[1]) * (code.endsWith('sink') ? -1 : 1);
    const heights = (await texts(page, '.readout.heights span')).map((text) =>
      parseFloat(code === 'toe-sink' ? text.split('tip').at(-1) : text),
    );
    expect(Math.min(...heights.map((height) => Math.abs(height - cm)))).toBeLessThan(0.11);
  }
}

export function views() {
  test('the timeline shows the height that a finding names, and the hands; Findings starts at its top', async () => {
    const folder = folderWith({
      'high.glb': await bareRunner({ liftCm: 12 }),
      'low.glb': await bareRunner({ liftCm: -8 }),
      'toes.glb': await runnerWithFaults('toe-sink'),
    });
    const { page } = await reviewing(folder, { viewport: { width: 1366, height: 620 } });
    const scroller = page.locator('.findings-panel .scrolling');
    await pick(page, 'high');
    expect(await texts(page, '.readout.gaps .hands')).toEqual([expect.stringMatching(/^[\d.]+ → 0 cm$/)]);
    await expectHeightsToAgree(page);
    await settled(page);
    expect(await scroller.evaluate((element) => ((element.scrollTop = 30), element.scrollTop))).toBe(30);
    await pick(page, 'low');
    expect(await scroller.evaluate((element) => element.scrollTop)).toBe(0);
    await expectHeightsToAgree(page);
    await pick(page, 'toes');
    await expectHeightsToAgree(page, /^toe-sink/);
  });

  test("a BVH's guessed unit is shown, and one that is typed reaches the copy", async () => {
    const folder = folderWith({ 'stand.bvh': standingBvh() });
    const { page } = await reviewing(folder);
    await sees(page, '.unit-field', 'guessed');
    expect(await field(page, 'Centimetres per unit').inputValue()).toBe('100');
    await type(page, 'Centimetres per unit', '50');
    await sees(page, '.unit-field', 'as stated');
    await openTool(page, 'Resample');
    await press(page, 'Apply');
    await sees(page, '.place', 'stand_Resample.glb');
    const [before, after] = await Promise.all(
      ['stand.bvh', 'stand_Resample.glb'].map((name) => readAsset(join(folder, name))),
    );
    const shinCm = ({ skeleton, space }) =>
      space.cmPerUnit * Math.hypot(...skeleton.find(({ name }) => name === 'foot_l').rest.translation);
    expect(shinCm(after) / shinCm(before)).toBeCloseTo(0.5);
  });

  test('curves and markers have lanes, and nothing is cut off at 960 px', async () => {
    const folder = folderWith({ 'run.glb': await runnerNamed('Run') });
    const curve = {
      name: 'FootLock_L',
      interpolation: 'linear',
      times: Float32Array.of(0, 0.8),
      values: Float32Array.of(0, 1),
    };
    const changes: any = [
      { kind: 'set-curves', clip: 0, curves: [curve] },
      { kind: 'set-markers', clip: 0, markers: [{ name: 'LeftPlant', seconds: 0.2 }] },
    ];
    await writeCopy(await readAsset(join(folder, 'run.glb')), changes, join(folder, 'marked.glb'), {
      run: false,
    });
    const { page } = await reviewing(join(folder, 'marked.glb'), { viewport: { width: 960, height: 700 } });
    await button(page, 'LeftPlant').last().click();
    expect(await field(page, 'Frame').inputValue()).toBe('6');
    await press(page, '1 curve');
    expect(await texts(page, '.lane-names .curve > *')).toEqual(['FootLock_L', '0.25']);

    const cutOff = () =>
      page.locator('button:visible, input:visible').evaluateAll((controls) =>
        controls
          .filter((control) => {
            const panel = control.closest('header, nav, main, aside').getBoundingClientRect();
            return control.getBoundingClientRect().right > Math.min(panel.right, innerWidth);
          })
          .map(({ outerHTML }) => outerHTML),
      );
    expect(await cutOff()).toEqual([]);
    await page.keyboard.press('l');
    expect(await cutOff()).toEqual([]);
  });

  test('a take with no mesh borrows one on the same skeleton, and refuses another', async () => {
    const folder = folderWith({
      'bare.glb': await bareRunner(),
      'hero.glb': await runnerNamed('Hero'),
      'other.bvh': standingBvh().replace(/(JOINT|ROOT) /g, '$1 x'),
    });
    const { page } = await reviewing(folder, { draws: true });
    await pick(page, 'bare');
    expect(await button(page, 'Mesh').isDisabled()).toBe(true);
    expect(await texts(page, '.lender option:checked')).toEqual(['Borrow a mesh…']);
    await choose(page, 'Borrow a mesh', 'hero.glb');
    expect(await button(page, 'Mesh').isEnabled()).toBe(true);
    await pick(page, 'other');
    await sees(page, '.legend', 'hero.glb has another skeleton');
  });
}
