// Runs what docs/recipes.md prints.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchCopy, scratchFolder, takeforge } from '../../support/cli.js';
import { writeRunner } from '../../support/rigs.js';
import { describeWithData, PROJECT, sharedData } from '../../support/shared.js';

const page = readFileSync(join(PROJECT, 'docs', 'recipes.md'), 'utf8');
const blocks = (language) =>
  [...page.matchAll(new RegExp(`\`\`\`${language}\\r?\\n([^\`]*)\`\`\``, 'g'))].map(([, text]) => text);
const commands = (block) =>
  block
    .trim()
    .split('\n')
    .map((line) =>
      line
        .match(/"[^"]*"|\S+/g)
        .slice(1)
        .map((word) => word.replaceAll('"', '')),
    );

describeWithData('the page', () => {
  const cwd = scratchFolder();
  const run = (...args) => takeforge(args, { cwd });
  const [recipe, chain] = blocks('sh').map(commands);
  beforeAll(() => {
    for (const name of readdirSync(sharedData('mocap/cmu')))
      scratchCopy(sharedData(`mocap/cmu/${name}`), join(cwd, 'Captures', name));
    cpSync(sharedData('parked/mannequin.glb'), join(cwd, 'mannequin.glb'));
    writeFileSync(join(cwd, 'takeforge.json'), blocks('json')[0]);
  });

  test('its recipe makes 30 fps FBX clips of the CMU captures that pass a strict check, and makes each only once', () => {
    for (const args of recipe) expect(run(...args)).toMatchObject({ status: 0, stderr: '' });
    expect(recipe.at(-1)).toContain('--strict');
    const { files } = run('inspect', 'Clips', '--json').json;
    expect(
      files.map(({ file, bones, clips }) => [
        file.endsWith('.fbx'),
        bones.includes('ik_foot_l'),
        clips[0].frameRate,
      ]),
    ).toEqual(Array(8).fill([true, true, 30]));
    const walk = files.find(({ file }) => file.endsWith('02_01_walk.fbx')).clips[0];
    expect([walk.seconds, walk.curves[0].values.at(-1) / walk.seconds / 100]).toEqual([
      expect.closeTo(1.1, 1),
      expect.closeTo(1.2, 1),
    ]);

    const path = join(cwd, 'Clips', '02_03_jog.fbx');
    const bytes = readFileSync(path);
    rmSync(path);
    expect(run('run', '--json').json.summary).toMatchObject({ written: 1, upToDate: 7 });
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });

  test("its chains keep retarget's own steps, and write one file each", () => {
    for (const args of chain)
      expect(run(...args, '--json').json.summary).toMatchObject({ written: 1, failed: 0 });
    expect(run('check', 'Walk.fbx', 'Walk_InPlace.fbx', '--strict').status).toBe(0);
  });
});

test('a recipe that matches no file is named', async () => {
  const cwd = scratchFolder();
  await writeRunner(join(cwd, 'a.glb'));
  const recipes = ['a.glb', 'Typo/*.glb'].map((files, at) => ({
    files,
    steps: ['sync-ik'],
    out: `out${at}`,
  }));
  writeFileSync(join(cwd, 'takeforge.json'), JSON.stringify({ version: 1, recipes }));
  expect(takeforge(['run'], { cwd })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('"files" of recipes[1]'),
  });
});

test.each([
  [
    'the baseline',
    'takeforge-baseline.json',
    { findings: [{ file: 'in/a.glb', clip: 'Run', code: 'pop', value: 30, unit: 'degrees' }] },
    1,
  ],
  ['a nearer project file', 'in/takeforge.json', { floor: 2 }, 1],
  [
    "another file's baseline entry",
    'takeforge-baseline.json',
    { findings: [{ file: 'in/b.glb', clip: 'Run', code: 'pop', value: 30, unit: 'degrees' }] },
    0,
  ],
])('a change to %s decides whether an output is made again', async (_, name, content, made) => {
  const cwd = scratchFolder();
  scratchCopy(await writeRunner(), join(cwd, 'in', 'a.glb'));
  const recipes = [{ files: 'in', steps: ['fix'], out: 'out' }];
  writeFileSync(join(cwd, 'takeforge.json'), JSON.stringify({ version: 1, recipes }));
  const summary = () => takeforge(['run', '--json'], { cwd }).json.summary;
  expect(summary()).toMatchObject({ made: 1 });
  writeFileSync(join(cwd, name), JSON.stringify({ version: 1, ...content }));
  expect(summary()).toMatchObject({ made, upToDate: 1 - made, failed: 0 });
});
