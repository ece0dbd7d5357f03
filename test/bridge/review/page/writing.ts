import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { runnerGlb } from '../../../../bridge/demo/runner.js';
import { takeforge } from '../../../support/cli.js';
import { expectOnDrivers } from '../../../support/rigs.js';
import { pick, settled } from '../browser.js';
import { folderWith, runnerNamed, runnerWithClips } from '../folders.js';
import { button, field, press, reload, reviewing, sees, texts } from './session.js';

async function writeGltf(path, options) {
  const io = new NodeIO();
  await io.write(path, await io.readBinary(await runnerGlb(options)));
}

export function writing() {
  test('a .gltf whose .bin is replaced or deleted is never baked from the old motion', async () => {
    const [folder, other] = [folderWith({}), folderWith({})];
    await writeGltf(join(folder, 'run.gltf'), {});
    await writeGltf(join(other, 'run.gltf'), { rootMotion: true });
    const travelling = readFileSync(join(other, 'run.bin'));
    const { page } = await reviewing(folder);
    writeFileSync(join(folder, 'run.bin'), travelling);
    await press(page, 'Apply');
    await sees(page, '.notice.error', 'changed since it was previewed');

    rmSync(join(folder, 'run.bin'));
    await reload(page);
    await sees(page, '.placeholder', 'run.bin');
    writeFileSync(join(folder, 'run.bin'), travelling);
    await reload(page);
    await press(page, 'Apply');
    await sees(page, '.notice.clean', 'Wrote run.gltf');
    await expectOnDrivers(join(folder, 'run.gltf'));
  });

  test('Undo takes back only its own write, and waits in the history after a refusal and a reload', async () => {
    const parked = await runnerWithClips('Jog', 'Run');
    const folder = folderWith({ 'set.glb': parked });
    const read = () => readFileSync(join(folder, 'set.glb'));
    const { page } = await reviewing(folder);
    await pick(page, 'jog');
    await press(page, 'Apply');
    await button(page, 'Undo').waitFor();
    takeforge(['sync-ik', 'set.glb', '--clip', 'Run'], { cwd: folder });
    const theirs = read();
    await press(page, 'Undo');
    await sees(page, '.notice.error', 'Nothing was undone');
    expect(read().equals(theirs)).toBe(true);
    await button(page, 'Errors 0').waitFor();

    takeforge(['undo', 'set.glb'], { cwd: folder });
    await reload(page);
    await press(page, 'History');
    await press(page, 'Undo');
    await sees(page, '.notice.clean', 'Undone');
    expect(read().equals(parked)).toBe(true);
  });

  test('Apply to many lists each take, and counts only those that change and stay ticked', async () => {
    const [run, jog] = [await runnerNamed('Run'), await runnerNamed('Jog')];
    const folder = folderWith({ 'feet.glb': await runnerNamed('Feet'), 'run.glb': run, 'jog.glb': jog });
    takeforge(['sync-ik', 'feet.glb', '--no-hands'], { cwd: folder });
    const { page } = await reviewing(folder);
    await pick(page, 'feet');
    await field(page, 'Include hands').uncheck();
    await sees(page, '.outcome', /With these options nothing changes, and it keeps \d findings?/);

    await press(page, 'Apply to 3 takes…');
    await sees(page, 'dialog', '1 of them would not change');
    expect((await texts(page, '.forecasts li')).sort()).toEqual([
      'Feetfeet.glbalready in sync',
      'Jogjog.glbwould be repaired',
      'Runrun.glbwould be repaired',
    ]);
    await field(page, 'Jog').uncheck();
    await press(page, 'Apply to 1 take');
    await sees(page, '.notice.clean', 'changed 1 of 1 take');
    expect(readFileSync(join(folder, 'jog.glb')).equals(jog)).toBe(true);
    await press(page, 'Dismiss');
    await settled(page);
    await press(page, 'History');
    await press(page, 'Undo');
    await sees(page, '.notice.clean', 'Undone');
    expect(readFileSync(join(folder, 'run.glb')).equals(run)).toBe(true);
  });

  test('an FBX is repaired in place', async () => {
    const folder = folderWith({ 'run.glb': await runnerNamed('Run') });
    takeforge(['convert', 'run.glb', '--out', 'run.fbx'], { cwd: folder });
    const { page } = await reviewing(join(folder, 'run.fbx'));
    await sees(page, '.outcome', 'Changes run.fbx in place');
    await press(page, 'Apply');
    await sees(page, '.pane.original', 'IK bones in sync');
    expect(takeforge(['check', 'run.fbx'], { cwd: folder }).status).toBe(0);
  });
}
