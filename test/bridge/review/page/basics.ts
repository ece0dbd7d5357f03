import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchCopy, scratchFolder, takeforge } from '../../../support/cli.js';
import { describeWithData, sharedData } from '../../../support/shared.js';
import { pick } from '../browser.js';
import { folderWith, runnerNamed } from '../folders.js';
import { button, field, press, reviewing, sees, texts } from './session.js';

const MARKUP = '<img src=x onerror=console.error(1)>';

const ikFaultsIn = (folder) =>
  takeforge(['check', folder, '--json'])
    .json.files.flatMap(({ clips = [] }) => clips.flatMap(({ findings }) => findings))
    .filter(({ code }) => code.startsWith('ik-'));

/** The share of the body's pixels in the first pane that are not the body's in the second. */
function paneDifference(page) {
  return page.evaluate(async () => {
    // The canvas can be read only in the frame that drew it, and a hidden layer's key asks for one.
    dispatchEvent(new KeyboardEvent('keydown', { key: 't' }));
    dispatchEvent(new KeyboardEvent('keydown', { key: 't' }));
    await new Promise(requestAnimationFrame);
    const source = document.querySelector('canvas');
    const [width, height] = [Math.floor(source.width / 2), source.height];
    const context = new OffscreenCanvas(source.width, height).getContext('2d', { willReadFrequently: true });
    context.drawImage(source, 0, 0);
    const [first, second] = [0, source.width - width].map(
      (x) => context.getImageData(x, 0, width, height).data,
    );
    let [body, apart] = [0, 0];
    for (let alpha = 3; alpha < first.length; alpha += 4) {
      if (first[alpha] < 255) continue;
      body++;
      if (second[alpha] < 128) apart++;
    }
    return apart / body;
  });
}

export function basics() {
  test('it shows the dragged legs of a parked folder, and repairs it', async () => {
    const run = await runnerNamed('Run');
    const folder = folderWith({
      'run.glb': run,
      'travel.glb': await runnerNamed(MARKUP, { rootMotion: true }),
      'jog.glb': await runnerNamed('Jog'),
      'cut.glb': run.subarray(0, 900),
    });
    const { page, noise } = await reviewing(folder, { draws: true });
    expect((await texts(page, '.take .name')).sort()).toEqual([MARKUP, 'Jog', 'Run', 'cut.glb']);
    await pick(page, 'onerror');
    expect(await page.locator('img').count()).toBe(1);
    await pick(page, 'cut');
    expect(await page.locator('.placeholder').textContent()).toContain('truncated');

    await pick(page, 'run.glb');
    const [finding] = ikFaultsIn(join(folder, 'run.glb')).sort((a, b) => b.measured.value - a.measured.value);
    await page.locator('.finding', { hasText: finding.bone }).click();
    expect(await field(page, 'Frame').inputValue()).toBe(String(finding.frames.worst));
    for (const layer of ['IK', 'Trails']) await press(page, layer);
    expect(await paneDifference(page)).toBeGreaterThan(0.15);
    await page.keyboard.press('g');
    expect(await paneDifference(page)).toBeLessThan(0.01);
    expect(readFileSync(join(folder, 'run.glb')).equals(run)).toBe(true);

    await press(page, 'Apply');
    await sees(page, '.pane.original', 'IK bones in sync');
    await press(page, 'Apply to 2 takes…');
    await press(page, 'Apply to 2 takes');
    await page.getByText('changed 2 of 2 takes').waitFor();
    expect(ikFaultsIn(folder)).toEqual([]);
    expect(noise).toEqual([]);
  });

  test('it hides its token, survives a reload, and says when a folder is empty or the bridge is gone', async () => {
    const { page, stop } = await reviewing(scratchFolder());
    expect(page.url()).toMatch(/\/review\/$/);
    await page.reload();
    await page.getByText('No takes here').waitFor();
    stop();
    expect(await page.getByRole('alert').textContent()).toContain('has ended');
  });

  describeWithData('on real files', () => {
    const copied = (names) => {
      const folder = scratchFolder();
      for (const name of names) scratchCopy(sharedData(name), join(folder, name));
      return folder;
    };

    test('after Apply to all, check finds no IK fault in the parked folder', async () => {
      const folder = copied(readdirSync(sharedData('parked')).map((name) => `parked/${name}`));
      const { page, noise } = await reviewing(folder);
      await press(page, /^Apply to \d+ takes…$/);
      await press(page, /^Apply to \d+ takes$/);
      await page.getByText(/changed (\d\d) of \1 takes$/).waitFor();
      expect(ikFaultsIn(folder)).toEqual([]);
      expect(noise).toEqual([]);
    });

    test('compressed meshes, missing textures and bare skeletons are drawn with a clean console', async () => {
      const meshes = [
        'rigs/mannequiny-draco.glb',
        'rigs/mannequiny-meshopt.glb',
        'rigs/kenney-platformer/character.glb',
        'mocap/fbx/maya_kenney_character_7700_binary.fbx',
        'gltf-spec/RiggedSimple/glTF-Embedded/RiggedSimple.gltf',
      ];
      const skeletons = ['mocap/cmu/09_01_run.bvh'];
      const { page, noise } = await reviewing(copied([...meshes, ...skeletons]), { draws: true });
      for (const name of [...meshes, ...skeletons]) {
        await pick(page, name);
        expect([name, await button(page, 'Mesh').isEnabled()]).toEqual([name, meshes.includes(name)]);
        expect(await texts(page, '.legend .warning')).toEqual(
          name.includes('kenney-platformer') ? [expect.stringContaining('colormap.png')] : [],
        );
      }
      expect(noise).toEqual([]);
    });
  });
}
