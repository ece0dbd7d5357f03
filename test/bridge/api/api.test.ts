import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  check,
  curves,
  footLock,
  inspect,
  read,
  retarget,
  syncIk,
  TakeForgeError,
  write,
} from '../../../bridge/api/index.js';
import { scratchFolder, takeforge } from '../../support/cli.js';
import { loadOracle, validatorErrors } from '../../support/oracle.js';
import { expectOnDrivers, writeRunner } from '../../support/rigs.js';

const codesIn = (file) => check(file).clips.flatMap(({ findings }) => findings.map(({ code }) => code));

test('a tool leaves its input as it was, and a write in place can be undone', async () => {
  const path = await writeRunner();
  const [original, parked] = [readFileSync(path), await read(path)];
  const { file, reports } = syncIk(parked);
  expect(reports.map(({ status }) => status)).toEqual(['repaired']);
  expect([parked, file].map((each) => codesIn(each).includes('ik-parked'))).toEqual([true, false]);
  await write(file);
  await expectOnDrivers(path);
  takeforge(['undo', path]);
  expect(readFileSync(path).equals(original)).toBe(true);
});

test('tools follow one another in memory, with one write', async () => {
  const [runner, out] = [await read(await writeRunner()), join(scratchFolder(), 'out.glb')];
  const added = retarget(runner, syncIk(runner, { includeHands: false }).file, {
    name: 'Dash',
    then: [],
    dropReferencePose: true,
  }).file;
  await write(syncIk(footLock(added).file).file, out);
  expect((await loadOracle(out)).clips.map(({ name }) => name)).toEqual(['Run', 'Dash']);
  expect(readFileSync(out, 'latin1')).toContain('"dropReferencePose":true');
  expect(await validatorErrors(out)).toEqual([]);
  await expectOnDrivers(out);
  await expect(write(added, out)).rejects.toMatchObject({ code: 'exists' });
});

test('an FBX gets the curves, and a note for the markers that it cannot hold', async () => {
  const [folder, runner] = [scratchFolder(), await read(await writeRunner())];
  await write(runner, join(folder, 'plain.fbx'));
  for (const source of [runner, await read(join(folder, 'plain.fbx'))]) {
    const [out, notes] = [join(scratchFolder(), 'out.fbx'), []];
    await write(curves(source, { preset: 'lyra' }).file, out, { onNote: (note) => notes.push(note) });
    expect(notes).toContainEqual(expect.stringContaining('FBX holds no markers'));
    expect(inspect(await read(out)).clips[0].curves).toMatchObject([{ name: 'Distance' }]);
  }
});

test('errors name the file and carry a code', async () => {
  await expect(read('missing.glb')).rejects.toBeInstanceOf(TakeForgeError);
  const path = await writeRunner();
  const { file } = syncIk(await read(path));
  appendFileSync(path, 'new');
  await expect(write(file)).rejects.toMatchObject({ code: 'stale', message: expect.stringContaining(path) });
});
