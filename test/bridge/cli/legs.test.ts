import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { validate } from '../../../bridge/validate.js';
import { footLockRunSchema } from '../../../schemas/generated/foot-lock-run.js';
import { legBakeRunSchema } from '../../../schemas/generated/leg-bake-run.js';
import { controlsFileSchema } from '../../../schemas/generated/leg-controls.js';
import { legExtractRunSchema } from '../../../schemas/generated/leg-extract-run.js';
import { scratchFolder, takeforge } from '../../support/cli.js';
import { editGlb } from '../../support/gltf-file.js';
import { loadOracle, validatorErrors } from '../../support/oracle.js';
import { writeRunner } from '../../support/rigs.js';

async function project() {
  const cwd = scratchFolder();
  const at = (name) => join(cwd, name);
  await writeRunner(at('run.glb'));
  return { cwd, at, run: (...args) => takeforge(args, { cwd }) };
}

const positionIn = async (path, bone, time) => (await loadOracle(path)).clip(0).pose(time)(bone).position;

describe('foot-lock', () => {
  test('writes a valid copy whose planted ball moves with the ground, and leaves the input', async () => {
    const { at, run } = await project();
    const input = readFileSync(at('run.glb'));
    const { status, json } = run('foot-lock', 'run.glb', '--speed', '300', '--json');
    expect(status).toBe(0);
    const [{ output, clips }] = validate(footLockRunSchema, json).files as any;
    expect(output).toBe('run_FootLock.glb');
    expect(readFileSync(at('run.glb')).equals(input)).toBe(true);
    expect(await validatorErrors(at(output))).toEqual([]);

    const { start, end } = clips[0].contacts.find(({ side, part }) => side === 'right' && part === 'ball');
    const [from, to] = await Promise.all([start, end].map((time) => positionIn(at(output), 'ball_r', time)));
    expect((to.z - from.z) / (end - start)).toBeCloseTo(-3, 3);
    expect(
      (await positionIn(at(output), 'ik_foot_r', end)).distanceTo(
        await positionIn(at(output), 'foot_r', end),
      ),
    ).toBeLessThan(1e-4);
  });

  test('a folder run skips its own copies, goes on past a bad file, and overwrites only with --force', async () => {
    const { cwd, at, run } = await project();
    writeFileSync(at('broken.glb'), '');
    const first = run('foot-lock', '.');
    expect(first.status).toBe(2);
    expect(first.stdout).toMatch(/In place: move the character at 2[56]\d\.\d cm\/s/);
    expect(first.stderr).toMatch(/broken.glb: it is empty/);
    expect(run('foot-lock', 'run.glb').stderr).toMatch(/already exists/);
    expect(run('foot-lock', '.', '--force', '--json').json.summary).toMatchObject({
      files: 2,
      failed: 1,
      written: 1,
    });
    expect(readdirSync(cwd).sort()).toEqual(['broken.glb', 'run.glb', 'run_FootLock.glb']);
  });

  test('--dry-run writes nothing, and a wrong speed or clip is refused', async () => {
    const { cwd, run } = await project();
    expect(run('foot-lock', 'run.glb', '--dry-run').stdout).toMatch(/Nothing was written/);
    expect(run('foot-lock', 'run.glb', '--speed', '1,5')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/above 0/),
    });
    expect(run('foot-lock', 'run.glb', '--clip', 'Walk').stderr).toMatch(/Choose from "Run"/);
    expect(readdirSync(cwd)).toEqual(['run.glb']);
  });
});

describe('leg', () => {
  test('extract, edit and bake', async () => {
    const { at, run } = await project();
    const extracted = validate(
      legExtractRunSchema,
      run('leg', 'extract', 'run.glb', '--out', 'legs.json', '--json').json,
    );
    expect(extracted.files[0]).toMatchObject({
      clip: 'Run',
      keyed: expect.arrayContaining(['left.target', 'right.fkKnee']),
    });
    const text = readFileSync(at('legs.json'), 'utf8');
    validate(controlsFileSchema, JSON.parse(text));
    writeFileSync(
      at('legs.json'),
      `\ufeff${text.replace('"offset": [0, 0, 0],', '"Offset": [0, 7, 0], // higher')}`.replaceAll(
        '\n',
        '\r\n',
      ),
    );

    validate(legBakeRunSchema, run('leg', 'bake', 'run.glb', '--controls', 'legs.json', '--json').json);
    expect(await validatorErrors(at('run_Legs.glb'))).toEqual([]);
    const rise = async (bone) =>
      (await positionIn(at('run_Legs.glb'), bone, 0.5)).y - (await positionIn(at('run.glb'), bone, 0.5)).y;
    expect(await rise('foot_l')).toBeCloseTo(0.07, 4);
    expect(await rise('foot_r')).toBeCloseTo(0, 4);
  });

  test('a rig with no clips is posed into a new one', async () => {
    const { at, run } = await project();
    editGlb(at('run.glb'), (json) => void delete json.animations);
    writeFileSync(
      at('step.json'),
      '{"version": 1, "left": {"offset": {"keys": [[0, [0, 0, 0]], [1, [0, 20, 0]]]}}}',
    );
    expect(run('leg', 'bake', 'run.glb', '--controls', 'step.json').status).toBe(0);
    expect((await positionIn(at('run_Legs.glb'), 'foot_l', 0.5)).y).toBeCloseTo(0.18, 4);
    expect(run('leg', 'extract', 'run.glb').stderr).toMatch(/it has no clips/);
  });

  test.each([
    ['{"version": 1,\n"left": {"rol": 20}}', /bad.json: line 2: .*rol.* is not a known field/],
    ['{"version": 1, "left": {"blend": 3}}', /bad.json: left.blend is 3/],
    ['{"version": 1, "left": {"target": [1, 2]}}', /bad.json: line 1: .*left.target/],
    ['{"version": 1, "clip": "Walk"}', /run.glb: it has no clip named "Walk"/],
    ['{"version": 3}', /Upgrade TakeForge/],
  ])('%s is refused, and nothing is written', async (text, message) => {
    const { at, run } = await project();
    writeFileSync(at('bad.json'), text);
    expect(run('leg', 'bake', 'run.glb', '--controls', 'bad.json')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
    expect(existsSync(at('run_Legs.glb'))).toBe(false);
  });

  test('extract will not write its JSON over an asset', async () => {
    const { run } = await project();
    expect(run('leg', 'extract', 'run.glb', '--out', 'run.glb', '--force').stderr).toMatch(
      /End the name in .json/,
    );
  });
});
