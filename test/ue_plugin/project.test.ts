// A project on disk, with its packages loaded into the double: the scan, the validator, imports and source files.
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runnerGlb } from '../../bridge/demo/runner.js';
import { scratchFolder, takeforge, writeTree } from '../support/cli.js';
import { sequencePackage } from '../support/uasset-file.js';
import { importRig, measureTravel, playBone, playInEditor } from './editor.js';
import { loadPackages, writeParkedProject } from './packages.js';

const [WALK, JOG, RUN] = ['Walk', 'Jog', 'Run'].map((name) => `/Game/Anims/${name}`);
const SCAN = { click: ['main', 'Scan Project'] };
const SYNC = ['sequence', 'Utilities > Sync IK Bones'];

/** Walk and Jog are parked. */
function makeProject() {
  const project = writeParkedProject(['Walk', 'Jog']);
  const rigs = loadPackages(project);
  const travel = ({ tracks }, asset) =>
    Math.round(measureTravel(playBone(rigs[0], tracks[asset], 'ik_foot_l')));
  return { project, rigs, travel, play: (...steps) => playInEditor(rigs, steps, { project }).slice(1) };
}

describe('Scan Project', () => {
  test('finds what check finds without loading it, and fixes that as one undo step after a preview', () => {
    const { project, play, travel } = makeProject();
    const [scanned, fixed, again, undone] = play(
      { ...SCAN, answers: ['NO'] },
      { ...SCAN, answers: ['YES', 'YES'] },
      SCAN,
      { undo: true },
    );
    const { files } = takeforge(['check', project, '--json']).json;
    const broken = files.filter(({ editorRepairs }) => editorRepairs).map(({ asset }) => asset);
    expect(broken).toEqual([JOG, WALK]);
    expect(scanned).toMatchObject({ selected: broken, loaded: [], dirty: [] });
    expect(scanned.said[0]).toMatch(/^Scan Project: 2 with errors.* 0 failed/);
    expect(fixed.said[1]).toMatch(/Walk[^]*Nothing has changed yet/);
    expect([travel(fixed, WALK), travel(fixed, JOG), fixed.saved]).toEqual([50, 50, []]);
    // The packages on disk are still parked.
    expect(again.said.at(-1)).toMatch(/^Scan Project: 0 with errors/);
    expect([travel(undone, WALK), travel(undone, JOG)]).toEqual([0, 0]);
  });

  test('skips what the project file excludes, and loads a package that it cannot read', () => {
    const { project, play } = makeProject();
    writeTree(project, {
      'takeforge.json': '{"version": 1, "overrides": [{"clips": "Jog", "exclude": true}]}',
      'Content/Anims/Walk.uasset': sequencePackage({ engine: 'next', keyCount: 3, tracks: [] }),
    });
    const [scanned] = play({ ...SCAN, answers: ['NO'] });
    expect(scanned).toMatchObject({ selected: [WALK], loaded: [WALK] });
    expect(scanned.said[0]).toContain('1 skipped, 0 failed. Loaded 1 whose');
  });
});

test('Check Takes compares a take with the walks and runs in its folder, as the scan does', async () => {
  const project = writeParkedProject([]);
  const file = join(scratchFolder(), 'Runner.glb');
  writeFileSync(file, await runnerGlb());
  const rig = await importRig(file, '/Game/Anims');
  const findCodes = () => {
    const [, { result }] = playInEditor([rig], [{ tool: 'check', on: RUN, options: {} }], { project });
    return result.report.findings.map(({ code }) => code);
  };
  expect(findCodes()).not.toContain('markers-missing');
  const markers = Object.entries({ L: 0, R: 0.5 });
  writeTree(project, {
    'Content/Anims/Jog.uasset': sequencePackage({ name: 'Jog', keyCount: 31, markers }),
  });
  expect(findCodes()).toContain('markers-missing');
});

test('a reimport by either importer ends in sync, and the validator passes it', () => {
  const { play, travel } = makeProject();
  const [before, , legacy, interchange, after] = play(
    { validate: [WALK, JOG, RUN] },
    { click: ['main', 'Repair on Import'], answers: [{ repair_on_import: true }] },
    { reimport: [WALK] },
    { reimport: [WALK, JOG], interchange: true },
    { validate: [WALK, JOG, RUN] },
  );
  expect(before.result.map(([verdict]) => verdict)).toEqual(['INVALID', 'INVALID', 'VALID']);
  expect([travel(legacy, WALK), travel(interchange, WALK), travel(interchange, JOG)]).toEqual([50, 50, 50]);
  expect(after.result.map(([verdict]) => verdict)).toEqual(['VALID', 'VALID', 'VALID']);
});

test('what the baseline accepts fails neither the validator nor the scan', () => {
  const { project, play } = makeProject();
  writeTree(project, { 'takeforge.json': '{"version": 1}' });
  takeforge(['check', join(project, 'Content/Anims/Jog.uasset'), '--update-baseline']);
  const [validated, scanned] = play({ validate: [WALK, JOG] }, { ...SCAN, answers: ['NO'] });
  expect(validated.result.map(([verdict]) => verdict)).toEqual(['INVALID', 'VALID']);
  expect(scanned.selected).toEqual([WALK]);
});

describe('the source file', () => {
  let parked;
  beforeAll(async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'Run.glb'), await runnerGlb());
    takeforge(['convert', join(folder, 'Run.glb'), '--out', join(folder, 'Run.fbx')]);
    parked = readFileSync(join(folder, 'Run.fbx'));
  });

  /** Walk came from a read-only file on this machine, and Jog from one that is not here. */
  function sync(answers, facts = {}) {
    const { rigs, play } = makeProject();
    const file = join(scratchFolder(), 'Walk [v2].FBX');
    writeFileSync(file, parked);
    chmodSync(file, 0o444);
    const sources = { [WALK]: file, [JOG]: 'D:/Elsewhere/Jog.fbx' };
    for (const take of rigs[0].takes) take.source = sources[take.package] ?? '';
    const [after] = play({ click: SYNC, on: [WALK, JOG, RUN], answers, depot: { [file]: facts } });
    return { ...after, file, isUntouched: readFileSync(file).equals(parked) };
  }

  test('is offered, checked out and repaired', () => {
    const { said, checkedOut, file } = sync(['YES']);
    expect(said).toEqual([
      expect.stringContaining(file),
      expect.stringContaining('Source files repaired: 1 of 1'),
    ]);
    expect(checkedOut).toEqual([file]);
    expect(takeforge(['sync-ik', file, '--dry-run', '--json']).json.summary).toMatchObject({ inSync: 1 });
  });

  test('stays as it is on No, or if someone else has it', () => {
    expect(sync(['NO'])).toMatchObject({ isUntouched: true, checkedOut: [] });
    const locked = sync(['YES'], { locked_by: 'Ana' });
    expect(locked).toMatchObject({ isUntouched: true, checkedOut: [] });
    expect(locked.said.at(-1)).toMatch(/0 of 1.*checked out by Ana/);
  });
});
