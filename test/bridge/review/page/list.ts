import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FIGURE } from '../../../../bridge/demo/figure.js';
import { otherPackage, sequencePackage, skeletonPackage } from '../../../support/uasset-file.js';
import { pick, settled } from '../browser.js';
import { bareRunner, folderWith, runnerNamed, runnerWithClips } from '../folders.js';
import { button, comeBack, field, press, reload, reviewing, sees, texts, type } from './session.js';

const names = (page) => texts(page, '.take .name');
const search = (page, text) => page.getByRole('searchbox').fill(text);

export function list() {
  test('the selection and its leg edits stay with their clip when the file gains or loses others', async () => {
    const folder = folderWith({ 'set.glb': await runnerWithClips('Jog', 'Run') });
    const { page } = await reviewing(folder);
    await pick(page, 'run');
    await page.keyboard.press('l');
    await type(page, 'Foot up', '7');

    writeFileSync(join(folder, 'set.glb'), await runnerWithClips('Amble', 'Bolt', 'Jog', 'Run'));
    await comeBack(page);
    await sees(page, '.take', 'Bolt');
    await settled(page);
    expect(await texts(page, '[aria-selected=true] .name')).toEqual(['Run']);
    expect(await texts(page, '.take:has(.unbaked:visible) .name')).toEqual(['Run']);
    expect(await field(page, 'Foot up').inputValue()).toBe('7');

    writeFileSync(join(folder, 'set.glb'), await runnerWithClips('Amble', 'Bolt', 'Jog', 'Dash'));
    await comeBack(page);
    await sees(page, '.notice', 'Run is gone');
    await settled(page);
    expect(await field(page, 'Foot up').inputValue()).toBe('0');
  });

  test('the search, the filter and a reload keep the list true', async () => {
    const deep = 'a/very/deep/tree/of/folders/that/does/not/fit/the/list/hero.glb';
    const folder = folderWith({
      'a.glb': await runnerNamed('Walk_Loop'),
      [deep]: await bareRunner({ name: 'Hover', liftCm: 12 }),
    });
    writeFileSync(join(folder, 'c.glb'), await runnerNamed('Take 001'));
    const { page } = await reviewing(folder);
    expect(await names(page)).toContain('c');

    // Every take here has an error, and some have a warning too.
    await press(page, /^Warnings/);
    expect(await names(page)).toContain('Hover');
    expect(await names(page)).not.toContain('c');
    await page.locator('.folders summary').click();
    await sees(page, '.tree', 'All folders');
    expect(await texts(page, '.tree > :first-child .warning')).toEqual(
      await texts(page, '.segments .warning'),
    );
    await press(page, /^All \d/);
    await search(page, 'float');
    expect(await names(page)).toEqual([]);
    await search(page, 'foot-fl');
    expect(await names(page)).toEqual(['Hover']);
    const [box, text] = await Promise.all(
      ['.home', '.home bdi'].map((part) => page.locator(part).boundingBox()),
    );
    expect(text.x).toBeLessThan(box.x);
    expect(text.x + text.width).toBeCloseTo(box.x + box.width, 0);

    await pick(page, 'c.glb');
    await field(page, 'Include hands').uncheck();
    await search(page, 'hover');
    await sees(page, '.hidden-take', 'c is open, but not listed');
    await settled(page);
    expect(await button(page, 'Apply').isDisabled()).toBe(true);

    writeFileSync(join(folder, 'new.glb'), await runnerNamed('Hover, again'));
    await reload(page);
    expect((await names(page)).sort()).toEqual(['Hover', 'Hover, again']);
    expect(await field(page, 'Include hands').isChecked()).toBe(false);
    await press(page, 'Show all');
    expect(await texts(page, '[aria-selected=true] .name')).toEqual(['c']);
    expect(await button(page, 'Apply').isEnabled()).toBe(true);
  });

  test('takeforge.json governs the list, the findings and the preview, and a change to it is noticed', async () => {
    const folder = folderWith({
      'high.glb': await bareRunner({ name: 'High', liftCm: 12 }),
      'old.glb': await runnerNamed('Old'),
    });
    const { page } = await reviewing(folder);
    await pick(page, 'high');
    await sees(page, '.finding', 'foot-float');
    writeFileSync(join(folder, 'rules.json'), JSON.stringify([{ bone: 'ik_foot_l', driver: 'foot_l' }]));
    writeFileSync(
      join(folder, 'takeforge.json'),
      JSON.stringify({ version: 1, exclude: ['old.glb'], floor: 12, rules: 'rules.json' }),
    );
    await comeBack(page);
    await page.locator('.finding', { hasText: 'foot-float' }).first().waitFor({ state: 'detached' });
    await settled(page);
    expect(await names(page)).toEqual(['High']);
    await sees(page, '.stated', 'Follow rules');
    expect(await texts(page, '.tool-report summary > :first-child')).toEqual(['ik_foot_l']);
  });

  test("a project's packages open in a folder tree by their /Game paths, and are never written", async () => {
    const bones = FIGURE.map(
      ({
        name,
        parent,
        rest: {
          translation: [x, y, z],
          ...rest
        },
      }) => ({ name, parent, rest: { ...rest, translation: [100 * x, 100 * z, 100 * y] } }),
    );
    const clip = (name) =>
      sequencePackage({
        name,
        keyCount: 3,
        tracks: [
          {
            name: 'thigh_l',
            positions: [bones.find((bone) => bone.name === 'thigh_l').rest.translation],
            angles: [
              [0, 0, 0],
              [30, 0, 0],
              [60, 0, 0],
            ],
            scales: [[1, 1, 1]],
          },
        ],
      });
    const folder = folderWith({
      'Game.uproject': '{}',
      'Content/SK_Hero.uasset': skeletonPackage(bones),
      'Content/Textures/T_Skin.uasset': otherPackage('Texture2D'),
      'Content/Hero/Moves/Kick.uasset': clip('Kick'),
      'Content/Hero/Moves/Knee.uasset': clip('Knee'),
      'Content/Villain/Stomp.uasset': clip('Stomp'),
    });
    const { page, noise } = await reviewing(join(folder, 'Game.uproject'));
    expect(await names(page)).toEqual(['Kick', 'Knee', 'Stomp']);
    expect(await texts(page, '.place')).toEqual(['/Game/Hero/Moves/Kick']);
    await sees(page, '.outcome', 'never writes a package');
    expect(await button(page, 'Apply').isDisabled()).toBe(true);

    await page.locator('.folders summary').click();
    await sees(page, '.tree', 'Villain');
    expect(await texts(page, '.tree .name')).toEqual(['All folders', '/Game', 'Hero/Moves', 'Villain']);
    await page.getByRole('treeitem', { name: 'Villain' }).click();
    expect(await names(page)).toEqual(['Stomp']);
    expect(noise).toEqual([]);
  });
}
