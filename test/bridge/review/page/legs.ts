import { join } from 'node:path';
import { readAsset } from '../../../../bridge/workspace/read.js';
import { positionAt } from '../../../../core/animation/motion.js';
import { Playback } from '../../../../core/animation/playback.js';
import * as vec3 from '../../../../core/math/vec3.js';
import { boneOf } from '../../../support/clips.js';
import { describeWithData, sharedData } from '../../../support/shared.js';
import { pick } from '../browser.js';
import { folderWith, runnerNamed } from '../folders.js';
import { button, field, press, reload, reviewing, sees, texts, type } from './session.js';

async function posing(options = {}) {
  const folder = folderWith({ 'run.glb': await runnerNamed('Run') });
  const { page, noise } = await reviewing(folder, options);
  await page.keyboard.press('l');
  return { page, noise, folder };
}

/** On each frame of the run: the left ankle's height and the leg's length, in centimetres. */
async function measureLeg(path) {
  const asset = await readAsset(path);
  const times = Float64Array.from({ length: 25 }, (_, frame) => frame / 30);
  const playback = Playback.of({ ...asset, clip: asset.clips[0] }, times);
  return Array.from(times, (_, frame) => {
    const [hip, knee, ankle] = ['thigh_l', 'calf_l', 'foot_l'].map((name) =>
      positionAt(playback.component(boneOf(asset, name)), frame),
    );
    return { height: 100 * ankle[1], length: 100 * (vec3.distance(hip, knee) + vec3.distance(knee, ankle)) };
  });
}

/** By frame, how much higher the left ankle is in the baked copy. */
async function measureLift(folder) {
  const [before, after] = await Promise.all(
    ['run.glb', 'run_Legs.glb'].map((name) => measureLeg(join(folder, name))),
  );
  return (frame) => after[frame].height - before[frame].height;
}

export function legs() {
  test('a foot that is dragged and keyed is baked to a copy', async () => {
    const { page, noise, folder } = await posing({ draws: true });
    for (const key of ['k', 'End', 'k', 'Home', 'Shift+ArrowRight', 'ArrowRight', 'ArrowRight'])
      await page.keyboard.press(key);
    await page.locator('.handle.foot.left').hover();
    const { x, y } = await page.locator('.handle.foot.left').boundingBox();
    await page.mouse.down();
    await page.mouse.move(x + 11, y - 20, { steps: 2 });
    await page.mouse.up();
    const liftCm = Number(await field(page, 'Foot up').inputValue());
    expect(liftCm).toBeGreaterThan(5);
    await field(page, 'Roll').fill('30');
    for (const key of ['Enter', 'Control+z']) await page.keyboard.press(key);
    expect(await page.locator('.leg-key').count()).toBe(3);
    await press(page, 'Bake to a copy');
    await sees(page, '.place', 'run_Legs.glb');

    const liftAt = await measureLift(folder);
    expect(liftAt(0)).toBeCloseTo(0, 1);
    expect(Math.abs(liftAt(12) - liftCm)).toBeLessThan(0.1);
    expect(noise).toEqual([]);
  });

  test('a typed value survives a click on the timeline and a reload; Escape drops one, and undo and redo work', async () => {
    const { page } = await posing();
    const lift = field(page, 'Foot up');
    await lift.fill('6');
    await page.locator('.lanes .ruler').click();
    expect(await field(page, 'Frame').inputValue()).toBe('12');
    expect(await lift.inputValue()).toBe('6');
    await lift.fill('40');
    await page.keyboard.press('Escape');
    expect(await lift.inputValue()).toBe('6');

    await press(page, 'Undo a leg edit');
    expect(await lift.inputValue()).toBe('0');
    await page.keyboard.press('Control+y');
    expect(await lift.inputValue()).toBe('6');
    expect(await button(page, 'Redo a leg edit').isDisabled()).toBe(true);
    await reload(page);
    expect(await lift.inputValue()).toBe('6');
    expect(await page.locator('.unbaked').isVisible()).toBe(true);
  });

  test('one click on Bake writes a value that is still being typed, and an edit made meanwhile is kept', async () => {
    const { page, folder } = await posing();
    const held = new Promise<any>((resolve) => page.route('**/apply', resolve));
    await field(page, 'Foot up').fill('6');
    await press(page, 'Bake to a copy');
    const request = await held;
    await field(page, 'Roll').fill('15');
    await page.keyboard.press('Enter');
    await request.continue();
    await sees(page, '.notice', 'made meanwhile');
    expect(await field(page, 'Roll').inputValue()).toBe('15');
    expect((await measureLift(folder))(3)).toBeCloseTo(6, 1);
  });

  test('a leg keeps its length unless Stretch is raised', async () => {
    const { page, folder } = await posing();
    const [{ length }] = await measureLeg(join(folder, 'run.glb'));
    const growth = [];
    for (const [stretch, copy] of [
      ['0', 'run_Legs.glb'],
      ['1', 'run_2_Legs.glb'],
    ]) {
      await pick(page, 'run.glb');
      await type(page, 'Foot forward', '35');
      await type(page, 'Stretch', stretch);
      await press(page, 'Bake to a copy');
      await sees(page, '.place', copy);
      growth.push(Math.max(...(await measureLeg(join(folder, copy))).map((frame) => frame.length - length)));
    }
    expect(growth[0]).toBeLessThan(0.01);
    expect(growth[1]).toBeGreaterThan(5);
  });

  describeWithData('on real files', () => {
    test("raising the left foot does not tick the right foot's slide", async () => {
      const { page } = await reviewing(sharedData('rigs/mannequiny.glb'));
      await pick(page, 'run');
      await page.keyboard.press('l');
      await type(page, 'Foot up', '20');
      const rightSlides = '.finding:has-text("foot-slide"):has-text("foot.r")';
      expect(await page.locator(rightSlides).count()).toBeGreaterThan(0);
      expect(await texts(page, `${rightSlides}:has(.tag.clean)`)).toEqual([]);
    });
  });
}
