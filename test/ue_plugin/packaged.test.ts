import { unzipSync } from 'fflate';
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { validate } from '../../bridge/validate.js';
import { editorReportSchema } from '../../schemas/generated/editor-report.js';
import { scratchFolder, takeforge } from '../support/cli.js';
import { describeWithData, PROJECT, sharedData } from '../support/shared.js';
import { importRig, largestGap, playInEditor } from './editor.js';

let zipped;
beforeAll(() => {
  const zip = join(scratchFolder(), 'plugin.zip');
  execFileSync(process.execPath, [join(PROJECT, 'scripts', 'package-plugin.js'), zip]);
  zipped = unzipSync(readFileSync(zip));
});

/** A project outside the checkout, with the zip of `npm run package` unpacked into it. */
function projectWithPlugin() {
  const project = join(scratchFolder(), 'My Gäme');
  for (const [path, bytes] of Object.entries<Uint8Array>(zipped)) {
    mkdirSync(dirname(join(project, 'Plugins', path)), { recursive: true });
    writeFileSync(join(project, 'Plugins', path), bytes);
  }
  return { project, plugin: join(project, 'Plugins', 'TakeForge') };
}

test('the zip holds the folder that install-plugin makes', () => {
  const { project } = projectWithPlugin();
  const Plugins = ['PythonScriptPlugin', 'EditorScriptingUtilities', 'TakeForge'].map((Name) => ({
    Name,
    Enabled: true,
    TargetAllowList: ['Editor'],
  }));
  writeFileSync(join(project, 'Game.uproject'), JSON.stringify({ Plugins }));
  expect(takeforge(['install-plugin', project]).stdout).toContain('is up to date');
});

test('with its own Node, the plugin passes its self-test on a machine that has none', () => {
  const { project, plugin } = projectWithPlugin();
  writeFileSync(join(project, 'Game.uproject'), '{}');
  const { status, stdout } = takeforge(['install-plugin', '.', '--with-node'], { cwd: project });
  expect([status, stdout]).toEqual([0, expect.stringContaining('started by itself')]);
  const [platform] = readdirSync(join(plugin, 'ThirdParty/node'));
  const own = join(plugin, 'ThirdParty/node', platform);
  expect(readFileSync(join(own, 'LICENSE'), 'utf8')).toContain('Node.js');
  expect(readdirSync(project).sort()).toEqual(['Game.uproject', 'Plugins']);
  // As a zip, or source control, may leave it.
  const program = join(own, basename(process.execPath));
  chmodSync(program, 0o444);

  const env = { PATH: '', TAKEFORGE_NODE: '' };
  const [, after] = playInEditor([], [{ click: ['main', 'Run Self-Test'] }], { project, plugin, env });
  expect(after.said.join()).toMatch(/self-test: passed[^]*Node\.js [\d.]+, the plugin's own/);
  expect(after.said.join()).not.toContain('Gäme');
  expect(readdirSync(join(project, 'Content'))).toEqual([]);
});

describeWithData('the packaged plugin on a folder of real takes', () => {
  const FOLDER = '/Game/Démo takes';
  const on = [FOLDER];
  const UTILITY = ['folder', 'Utilities > Sync IK Bones'];
  let rigs, parked, synced;

  beforeAll(async () => {
    const [jog, run] = await Promise.all(
      ['jog', 'mocap-run'].map((name) => importRig(sharedData(`parked/${name}.glb`), `${FOLDER}/${name}`)),
    );
    const boneless = await importRig(sharedData('mannequin-named/m2m-sample-rig.glb'), FOLDER);
    parked = [jog, run].map((rig) => ({ rig, asset: rig.takes[0].package }));
    synced = `${FOLDER}/Synced`;
    jog.takes.push(
      { ...jog.takes[0], package: synced },
      { ...jog.takes[0], package: `${FOLDER}/Broken`, isCorrupt: true },
    );
    rigs = [jog, run, boneless];
  });

  function play(...steps) {
    const where = projectWithPlugin();
    const [, ...outcomes] = playInEditor(rigs, [{ call: 'sync_ik_bones', on: [[synced]] }, ...steps], where);
    const saved = join(where.project, 'Saved', 'TakeForge');
    const reports = readdirSync(saved)
      .sort()
      .map((name) => validate(editorReportSchema, JSON.parse(readFileSync(join(saved, name), 'utf8'))));
    return { outcomes, reports };
  }

  const areRepaired = ({ tracks }) =>
    parked.map(({ rig, asset }) => largestGap(rig, tracks[asset]).cm < 0.01);

  function expectSameKeys(found, expected) {
    expect(Object.keys(found).sort()).toEqual(Object.keys(expected).sort());
    const numbers = (tracks) => Object.keys(expected).flatMap((bone) => tracks[bone].flat(2));
    const wanted = numbers(expected);
    expect(numbers(found).every((value, at) => Math.abs(value - wanted[at]) < 1e-4)).toBe(true);
  }

  test.each([
    ['the folder entry', { click: UTILITY, on }],
    ['the panel', { click: ['main', 'Review > Sync IK Bones'], on, answers: [{ preview: true }, 'YES'] }],
    ['a run whose core is killed', { click: UTILITY, on, killAtWrite: 3 }],
  ])('%s gives the right report, and one undo restores every key', (_, step) => {
    const {
      outcomes: [before, after, undone],
      reports,
    } = play(step, { undo: true });
    expect(reports).toMatchObject([{ counts: { repaired: 2, 'in-sync': 1, 'no-ik-bones': 1, failed: 1 } }]);
    expect(after.said.at(-1)).toBe(reports[0].summary);
    expect([areRepaired(before), areRepaired(after)]).toEqual([
      [false, false],
      [true, true],
    ]);
    for (const asset in before.tracks) expectSameKeys(undone.tracks[asset], before.tracks[asset]);
  });

  test('a cancel leaves each take whole or untouched, and the sequence entry finishes the job', () => {
    const {
      outcomes: [before, cancelled, finished],
      reports,
    } = play(
      { click: UTILITY, on, cancelAfter: 6 },
      { click: ['sequence', 'Utilities > Sync IK Bones'], on: [parked[1].asset] },
    );
    expect(reports[0].stoppedAt).toBe(parked[1].asset);
    expect(areRepaired(cancelled)).toEqual([true, false]);
    expect(cancelled.tracks[parked[1].asset]).toEqual(before.tracks[parked[1].asset]);
    expect(areRepaired(finished)).toEqual([true, true]);
  });

  test('every other entry does its job', () => {
    const take = [parked[1].asset];
    const { reports } = play(
      { click: ['folder', 'Utilities > Check Takes'], on },
      { click: ['sequence', 'Utilities > Foot Lock'], on: take },
      { click: ['main', 'Review > Retarget'], on: take, answers: [{ target_skeleton: rigs[0].package }] },
    );
    expect(reports).toMatchObject([
      { tool: 'check', counts: { errors: 2, failed: 1 } },
      { tool: 'foot-lock', counts: { locked: 1 } },
      { tool: 'retarget', counts: { retargeted: 1 } },
    ]);
  });
});
