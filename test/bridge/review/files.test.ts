import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { checkTake } from '../../../bridge/review/shared/findings.js';
import { scratchCopy, takeforge } from '../../support/cli.js';
import { editedRunner, folderWith, runnerNamed, runnerWithClips } from './folders.js';
import { reviewClient } from './page-client.js';

const FOOT_LOCK = { tool: 'foot-lock', options: { speed: 240 } };
const SYNC = { tool: 'sync-ik', options: {} };
const stops = [];
afterEach(() => stops.splice(0).forEach((stop) => stop()));

async function reviewOf(path, env?) {
  const review = await reviewClient(path, env);
  stops.push(review.stop);
  return review;
}

test('a path that does not exist is refused by name', () => {
  const { status, stderr } = takeforge(['review', 'no such folder', '--no-open']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('no such folder')]);
});

test('the list has each fault, broken file and file without clips, and follows the folder', async () => {
  const run = await runnerNamed('Run');
  const folder = folderWith({
    'run.glb': run,
    'cut.glb': run.subarray(0, 500),
    'still.glb': await editedRunner((json) => delete json.animations),
  });
  const { listed, call } = await reviewOf(folder);
  const sources = await listed();
  expect(sources['run.glb'].takes[0].faults[0]).toMatchObject({ code: 'ik-parked', severity: 'error' });
  expect(sources['cut.glb'].failure.message).toContain('truncated');
  expect(sources['still.glb'].takes[0].faults.map(({ code }) => code)).toContain('no-clips');

  rmSync(join(folder, 'still.glb'));
  writeFileSync(join(folder, 'cut.glb'), run);
  await call('refresh', {});
  expect(Object.values(await listed()).map(({ id, takes }) => [id, takes[0].name])).toEqual([
    ['cut.glb', 'Run'],
    ['run.glb', 'Run'],
  ]);
});

test('the list and the page find what check finds by comparing the clips of a set', async () => {
  const folder = folderWith({ 'bare.glb': await runnerWithClips('Jog', 'Run') });
  const set = join(folder, 'set.glb');
  takeforge(['curves', 'bare.glb', '--clip', 'Jog', '--markers', 'L,R', '--out', set], { cwd: folder });
  const { findings } = takeforge(['check', set, '--clip', 'Run', '--json']).json.files[0].clips[0];
  const { listed, get } = await reviewOf(set);
  const toCodes = (some) => new Set(some.map(({ code }) => code));
  expect(toCodes(findings)).toContain('markers-missing');
  expect(toCodes((await listed())['set.glb'].takes[1].faults)).toEqual(toCodes(findings));
  expect(toCodes(checkTake(await get('take', 'set.glb')).findings)).toEqual(toCodes(findings));
});

test('Apply writes the bytes that the command line writes, and Undo restores the file', async () => {
  const parked = await runnerNamed('Run');
  const controls = { version: 1, left: { roll: 20 } };
  const [ours, theirs] = [0, 1].map(() =>
    folderWith({ 'run.glb': parked, 'hero.glb': parked, 'legs.json': JSON.stringify(controls) }),
  );
  for (const args of [
    ['foot-lock', '--speed', '240'],
    ['leg', 'bake', '--controls', 'legs.json'],
    ['trim', '--frames', '2-9'],
    ['retarget', '--to', 'hero.glb'],
    ['sync-ik'],
  ])
    takeforge([...args, 'run.glb'], { cwd: theirs });
  const { apply, call } = await reviewOf(ours);
  expect((await apply('run.glb', FOOT_LOCK)).written).toBe('run_FootLock.glb');
  expect((await apply('run.glb', { tool: 'leg-bake', options: { controls } })).written).toBe('run_Legs.glb');
  await apply('run.glb', { tool: 'trim', options: { frames: '2-9' } });
  await apply('run.glb', { tool: 'retarget', options: { target: 'hero.glb' } });
  const { written, write } = await apply('run.glb', SYNC);
  expect(written).toBe('run.glb');
  const contents = (folder) =>
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);
  expect(contents(ours)).toEqual(contents(theirs));

  expect((await call('undo', { write })).status).toBe(200);
  expect(readFileSync(join(ours, 'run.glb')).equals(parked)).toBe(true);
  expect((await call('undo', { write })).status).toBe(422);
});

test('a copy never overwrites another, and only its own copies join the review of one file', async () => {
  const folder = folderWith({ 'run.glb': await runnerNamed('Run'), 'run_Legs.glb': 'theirs' });
  const { apply, listed, call } = await reviewOf(join(folder, 'run.glb'));
  await apply('run.glb', { tool: 'leg-bake', options: { controls: { version: 1, left: { bank: 10 } } } });
  await call('refresh', {});
  expect(Object.keys(await listed())).toEqual(['run.glb', 'run_2_Legs.glb']);
  expect(readFileSync(join(folder, 'run_Legs.glb'), 'utf8')).toBe('theirs');
});

test('a file that changed since the preview, or is read-only, is left as it is', async () => {
  const folder = folderWith({ 'run.glb': await runnerNamed('Run') });
  const path = join(folder, 'run.glb');
  const { apply, get } = await reviewOf(folder);
  const { fingerprint } = (await get('take', 'run.glb')).take;
  const exported = await runnerNamed('Run', { rootMotion: true });
  writeFileSync(path, exported);
  expect((await apply('run.glb', SYNC, fingerprint)).error.code).toBe('stale');
  chmodSync(path, 0o444);
  expect((await apply('run.glb', SYNC)).error.code).toBe('read-only');
  expect(readFileSync(path).equals(exported)).toBe(true);
});

test('Ctrl+C in the middle of a write lets it finish, and leaves no temporary file', async () => {
  const parked = await runnerNamed('Run');
  const interrupt = `const fs = require('fs'), { fsyncSync } = fs;
    fs.fsyncSync = (file) => (process.kill(process.pid, 'SIGINT'), fsyncSync(file));
    require('module').syncBuiltinESMExports();`;
  const [folder, hooks] = [folderWith({ 'run.glb': parked }), folderWith({ 'interrupt.cjs': interrupt })];
  const { apply, ended } = await reviewOf(folder, {
    NODE_OPTIONS: `--require ${JSON.stringify(join(hooks, 'interrupt.cjs'))}`,
  });
  await apply('run.glb', SYNC).catch(() => {});
  expect(await ended).toEqual([130, null]);
  expect(readdirSync(folder)).toEqual(['run.glb']);
  expect(readFileSync(join(folder, 'run.glb')).equals(parked)).toBe(false);
});

test('it reaches only the files that it was opened on, and only with the token', async () => {
  const elsewhere = folderWith({ 'other.glb': await runnerNamed('Other'), 'skin.png': 'outside' });
  const folder = folderWith({ 'own.png': 'inside' });
  const beside = (name) => relative(folder, join(elsewhere, name)).replaceAll('\\', '/');
  writeFileSync(
    join(folder, 'run.glb'),
    await editedRunner((json) => {
      json.animations[0].name = 'Run';
      json.images = [{ uri: 'own.png' }, { uri: beside('skin.png') }];
    }),
  );
  scratchCopy(join(folder, 'run.glb'), join(folder, 'sibling.glb'));
  const { call, get, apply } = await reviewOf(join(folder, 'run.glb'));

  expect((await call('take?source=run.glb&take=0:Run')).status).toBe(200);
  expect((await call('take?source=run.glb&take=0:Run', undefined, '')).status).toBe(401);
  for (const source of ['sibling.glb', 'own.png', beside('other.glb'), join(elsewhere, 'other.glb')]) {
    expect((await call(`model?${new URLSearchParams({ source })}`)).status).toBe(404);
    expect((await apply(source, FOOT_LOCK, '')).error.code).toBe('not-found');
  }
  expect(existsSync(join(elsewhere, 'other_FootLock.glb'))).toBe(false);

  const { mesh, notes } = await get('model', 'run.glb');
  expect(mesh.resources.slice(1).map((bytes) => Buffer.from(bytes).toString())).toEqual(['inside']);
  expect(notes).toEqual([expect.stringContaining('skin.png')]);
});
