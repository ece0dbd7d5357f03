import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { validate } from '../../../bridge/validate.js';
import { provenanceSchema } from '../../../schemas/generated/provenance.js';
import { retargetRunSchema } from '../../../schemas/generated/retarget-run.js';
import { scratchCopy, scratchFolder, takeforge } from '../../support/cli.js';
import { editGlb, readGltfFile } from '../../support/gltf-file.js';
import { degreesBetween, loadOracle, validatorErrors } from '../../support/oracle.js';
import { writeRunner } from '../../support/rigs.js';
import { describeWithData, sharedData } from '../../support/shared.js';

/** A folder with `run.glb`, a source, and `hero.glb`, a target with no clips. */
async function project() {
  const cwd = scratchFolder();
  const at = (...path) => join(cwd, ...path);
  for (const name of ['run.glb', 'hero.glb']) await writeRunner(at(name), { rootMotion: true });
  editGlb(at('hero.glb'), (json) => delete json.animations);
  return { at, retarget: (...args) => takeforge(['retarget', ...args], { cwd }) };
}

const clipNames = (path) => readGltfFile(path).json.animations.map(({ name }) => name);

test('a copy of the target gets the clip, with its provenance, and the same bytes every time', async () => {
  const { at, retarget } = await project();
  const target = readFileSync(at('hero.glb'));
  const { status, json } = retarget('run.glb', '--to', 'hero.glb', '--name', 'Sprint', '--json');
  expect(status).toBe(0);
  expect(validate(retargetRunSchema, json).files).toMatchObject([{ output: 'hero_run_Retarget.glb' }]);
  expect(readFileSync(at('hero.glb')).equals(target)).toBe(true);
  expect(await validatorErrors(at('hero_run_Retarget.glb'))).toEqual([]);

  const [before, after] = ['hero.glb', 'hero_run_Retarget.glb'].map((name) => readGltfFile(at(name)).json);
  for (const part of ['nodes', 'meshes', 'skins', 'materials']) expect(after[part]).toEqual(before[part]);
  expect(after.animations[0].name).toBe('Sprint');
  expect(validate(provenanceSchema, after.animations[0].extras.takeforge)).toMatchObject({
    source: { name: 'run.glb' },
    target: { name: 'hero.glb', sha256: createHash('sha256').update(target).digest('hex') },
    map: { source: { leftFoot: 'foot_l' } },
    options: { then: ['foot-lock', 'hand-lock', 'sync-ik'], rootMotion: 'keep' },
  });

  expect(retarget('run.glb', '--to', 'hero.glb')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  });
  retarget(
    at('run.glb'),
    '--to',
    at('hero.glb'),
    '--name',
    'Sprint',
    '--then',
    'sync-ik,hand-lock,foot-lock',
    '--out',
    'again.glb',
  );
  expect(readFileSync(at('again.glb')).equals(readFileSync(at('hero_run_Retarget.glb')))).toBe(true);
});

test('a new clip does not take the name of one that the target has', async () => {
  const { at, retarget } = await project();
  retarget('run.glb', '--to', 'run.glb', '--out', 'both.glb');
  const [own] = clipNames(at('run.glb'));
  expect(clipNames(at('both.glb'))).toEqual([own, `${own}_Retarget`]);
});

test('a folder passes over the target and earlier outputs, and one bad file does not stop it', async () => {
  const { at, retarget } = await project();
  mkdirSync(at('more'));
  scratchCopy(at('run.glb'), at('more', 'run.glb'));
  writeFileSync(at('broken.bvh'), 'HIERARCHY');
  for (const flags of [[], ['--force']]) {
    const { status, json } = retarget('.', '--to', 'hero.glb', '--json', ...flags);
    expect([status, json.summary]).toEqual([2, { files: 4, failed: 1, written: 2, clips: 2 }]);
  }
  expect(readdirSync(at()).filter((name) => name.includes('Retarget'))).toEqual([
    'hero_more_run_Retarget.glb',
    'hero_run_Retarget.glb',
  ]);
});

test('a saved map can be edited, saved as PowerShell does, and passed back', async () => {
  const { at, retarget } = await project();
  const { stdout } = retarget('run.glb', '--to', 'hero.glb', '--save-map', 'map.json');
  expect(stdout).toMatch(/leftUpperArm +upperarm_l +upperarm_l +0\.0°/);
  const edited = readFileSync(at('map.json'), 'utf8')
    .replace('"head": "head"', '"Head": null')
    .replaceAll('\n', '\r\n');
  writeFileSync(at('map.json'), Buffer.from(`\ufeff${edited}`, 'utf16le'));
  const { json } = retarget('run.glb', '--to', 'hero.glb', '--map', 'map.json', '--force', '--json');
  expect(json.files[0].clips[0].missing).toEqual({ source: ['head'], target: [] });
});

test.each([
  [['hero.glb', '--to', 'run.glb'], /hero\.glb: it has no clips/],
  [['run.glb', '--to', 'hero.glb', '--clip', 'Walk'], /no clip named "Walk"\. Choose from "/],
  [['run.glb', '--to', 'nobody.glb'], /nobody\.glb/],
  [['run.glb', '--to', 'hero.glb', '--then', 'none,sync-ik'], /foot-lock, sync-ik/],
])('%j is refused, and nothing is written', async (args, words) => {
  const { at, retarget } = await project();
  expect(retarget(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(words) });
  expect(readdirSync(at())).toEqual(['hero.glb', 'run.glb']);
});

test.each([[['sync-ik']], [['sync-ik', '--out', 'run.glb']], [['trim', '--frames', '0-9', '--in-place']]])(
  '%j does not retarget in place',
  async ([tool, ...flags]) => {
    const { at } = await project();
    const before = readFileSync(at('run.glb'));
    expect(
      takeforge([tool, 'run.glb', ...flags, '--then', 'retarget --to hero.glb'], { cwd: at() }),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cannot be written in place'),
    });
    expect(readFileSync(at('run.glb')).equals(before)).toBe(true);
  },
);

describeWithData('real files', () => {
  test.each(['mocap/cmu/02_01_walk.bvh', 'mocap/fbx/pab_walk.fbx'])(
    '%s is ready for the game, as three.js plays it',
    async (source) => {
      const out = join(scratchFolder(), 'walk.glb');
      const { json } = takeforge([
        'retarget',
        sharedData(source),
        '--to',
        sharedData('parked/mannequin.glb'),
        '--out',
        out,
        '--json',
      ]);
      expect(await validatorErrors(out)).toEqual([]);
      const clip = (await loadOracle(out)).clip(0);
      for (const time of clip.times().filter((_, key) => key % 10 === 0)) {
        const pose = clip.pose(time);
        expect(pose('ik_foot_l').position.distanceTo(pose('foot_l').position)).toBeLessThan(1e-4);
        expect(degreesBetween(pose('ik_hand_gun').rotation, pose('hand_r').rotation)).toBeLessThan(0.01);
      }
      const balls = json.files[0].clips[0].footLock.contacts.filter(({ part }) => part === 'ball');
      expect(balls.length).toBeGreaterThan(1);
      for (const { side, start, end } of balls) {
        const [landed, left] = [start, end].map((time) => clip.pose(time)(`ball_${side[0]}`).position);
        expect(Math.hypot(landed.x - left.x, landed.z - left.z)).toBeLessThan(0.005);
      }
    },
  );

  test('a source whose only take is empty is told so', () => {
    const body = sharedData('mocap/fbx/pab_arnaud.fbx');
    const target = scratchCopy(sharedData('parked/mannequin.glb'));
    expect(takeforge(['retarget', body, '--to', target]).stderr).toMatch(/it has no clips/);
  });
});
