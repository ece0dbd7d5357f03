import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readAsset } from '../../../../bridge/workspace/read.js';
import { timeRange } from '../../../../core/animation/timeline.js';
import { TOOLS } from '../../../../core/tools/index.js';
import { takeforge } from '../../../support/cli.js';
import { pick, settled } from '../browser.js';
import { editedRunner, folderWith, runnerNamed, standingBvh } from '../folders.js';
import { button, choose, field, openTool, press, reviewing, sees, texts, type } from './session.js';

export function tools() {
  test('every tool of the registry has its tab, its fields, and a report or a prompt', async () => {
    const { page, noise } = await reviewing(folderWith({ 'run.glb': await runnerNamed('Run') }));
    for (const { id, label, options, output } of TOOLS) {
      await openTool(page, label);
      expect(await texts(page, '.tabs [aria-pressed=true]')).toEqual([label]);
      expect([id, await page.locator('.apply').isVisible()]).toEqual([id, output.mode !== 'none']);
      if (id === 'leg-bake') continue;
      const [form, report] = await texts(page, '.tools .scrolling > div');
      // Fix's codes are chosen by their repairs.
      for (const [name, spec] of Object.entries(options))
        if (`${id} ${name}` !== 'fix only') expect(form).toContain(spec.label);
      const outcome = await texts(page, '.apply .outcome');
      expect([id, report + outcome]).toEqual([id, expect.stringMatching(/\w/)]);
      expect(await texts(page, '.tool-report .note.warning')).toEqual([]);
    }
    await page.locator('.finding', { hasText: 'ik-parked' }).first().click();
    expect(await texts(page, '.tabs [aria-pressed=true]')).toEqual(['Sync IK Bones']);
    expect(noise).toEqual([]);
  });

  test('options are checked by name, a preview may be shorter, and Apply writes it', async () => {
    const folder = folderWith({
      'run.glb': await runnerNamed('Run'),
      'rules.json': '{ "version": 1, "rulez": [] }',
      'left.json': JSON.stringify([{ bone: 'ik_foot_l', driver: 'foot_l' }]),
    });
    const { page } = await reviewing(folder);
    await field(page, /rules file/i).setInputFiles(join(folder, 'rules.json'));
    await sees(page, '.notice.error', 'rules.json cannot be used');
    await field(page, /rules file/i).setInputFiles(join(folder, 'left.json'));
    await sees(page, '.tools', 'In use');
    await settled(page);
    expect(await texts(page, '.tool-report summary > :first-child')).toEqual(['ik_foot_l']);
    await openTool(page, 'Resample');
    await type(page, 'Frame rate', '-5');
    await sees(page, '.tool-report', 'Frame rate must be a number above 0');
    expect(await button(page, 'Apply').isDisabled()).toBe(true);

    await openTool(page, 'Trim');
    await sees(page, '.tool-report', 'Set Frames');
    await type(page, 'Frames', '6-18');
    await sees(page, '.pane.preview', '13 frames at 30 fps');
    expect(await page.locator('.cut').count()).toBe(2);
    await press(page, 'Apply');
    await sees(page, '.place', 'run_Trim.glb');
    expect(timeRange((await readAsset(join(folder, 'run_Trim.glb'))).clips[0]).end).toBeCloseTo(0.4);
  });

  test('bones that a preview adds are baked in every clip of the copy', async () => {
    const plain = await editedRunner((json) => {
      for (const node of json.nodes)
        node.name = node.name.replace(/^ik_(foot|hand)/, (_, end) => `prop_${end.length}${end[0]}`);
      json.animations = ['Jog', 'Run'].map((name) => ({ ...json.animations[0], name }));
    });
    const folder = folderWith({ 'set.glb': plain });
    const { page } = await reviewing(folder);
    await openTool(page, 'Add IK Bones');
    await sees(page, '.pane.preview', 'IK bones in sync');
    await sees(page, '.outcome', 'all 2 clips');
    await press(page, 'Apply');
    await sees(page, '.place', 'set_IkBones.glb');
    const { json } = takeforge(['sync-ik', 'set_IkBones.glb', '--dry-run', '--json'], { cwd: folder });
    expect(json.files[0].clips.map(({ status }) => status)).toEqual(['in-sync', 'in-sync']);
  });

  test('a bone map is corrected from the list and in the viewport, used, and saved for --map', async () => {
    const folder = folderWith({ 'stand.bvh': standingBvh(), 'hero.glb': await runnerNamed('Run') });
    const { page, noise } = await reviewing(folder, { draws: true });
    await pick(page, 'stand');
    await openTool(page, 'Retarget');
    await choose(page, 'Target skeleton', 'hero.glb');
    await sees(page, '.pane.preview', 'After Retarget');
    await page.getByText('Correct the bone map').click();
    await choose(page, 'Left toes', 'None');
    await sees(page, '.tool-report', /The source lacks:.*leftToes/);
    await press(page, 'Target');
    await press(page, 'Pick Spine');
    await button(page.locator('.pane.preview'), 'spine_02').dispatchEvent('click');
    await sees(page, '.bone-map select', 'spine_02 (2)');
    await settled(page);

    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save…')]);
    await download.saveAs(join(folder, 'map.json'));
    expect(JSON.parse(readFileSync(join(folder, 'map.json'), 'utf8'))).toMatchObject({
      source: { leftToes: null, rightToes: 'ball_r' },
      target: { spine: ['spine_01', 'spine_02'], leftToes: 'ball_l' },
    });
    await press(page, 'Apply');
    await sees(page, '.place', 'hero_stand_Retarget.glb');
    takeforge(['retarget', 'stand.bvh', '--to', 'hero.glb', '--map', 'map.json', '--out', 'theirs.glb'], {
      cwd: folder,
    });
    const [ours, theirs] = await Promise.all(
      ['hero_stand_Retarget.glb', 'theirs.glb'].map((name) => readAsset(join(folder, name))),
    );
    expect(ours.clips.at(-1).tracks).toEqual(theirs.clips.at(-1).tracks);
    expect(noise).toEqual([]);
  });
}
