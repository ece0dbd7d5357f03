import { scratchFolder, takeforge, writeTree } from '../support/cli.js';
import { describeWithData, sharedData } from '../support/shared.js';
import { sequencePackage, skeletonPackage } from '../support/uasset-file.js';
import { playBone, playInEditor, measureTravel } from './editor.js';
import { loadPackages, writeParkedProject } from './packages.js';

test('the command that check prints repairs the parked package of a project, and no other', () => {
  const project = writeParkedProject(['Walk'], 'Skeleton');
  const rigs = loadPackages(project);
  const commandLine = /UnrealEditor-Cmd .*/
    .exec(takeforge(['check', project]).stdout)[0]
    .replaceAll("'", '"');
  const [, after] = playInEditor(rigs, [{ commandLine }]);

  expect(after).toMatchObject({ result: null, saved: ['/Game/Anims/Walk'] });
  expect(after.warnings[0]).toContain('ik_foot_l (Skeleton)');
  expect(measureTravel(playBone(rigs[0], after.tracks['/Game/Anims/Walk'], 'ik_foot_l'))).toBeCloseTo(50, 3);
});

test("the editor's command has each step's own options, and the run names those that it cannot carry", () => {
  const project = scratchFolder();
  const positions = [0, 20, 50, 90].map((y) => [10, y, 0]);
  writeTree(project, {
    'Game.uproject': '{}',
    'rules.json': '{ "version": 1, "rules": [] }',
    'Content/SK_Hero.uasset': skeletonPackage([{ name: 'root', parent: -1 }]),
    'Content/Walk.uasset': sequencePackage({
      keyCount: 4,
      tracks: [{ name: 'root', positions, angles: [[0, 0, 0]], scales: [[1, 1, 1]] }],
    }),
  });
  const then = `trim --frames 0-1, sync-ik --rules ${project}/rules.json`;
  const { editorCommands, warnings } = JSON.parse(
    takeforge(['trim', project, '--frames', '1-', '--then', then, '--in-place', '--json']).stdout,
  );
  expect(editorCommands.map((command) => /Options=(\S+)/.exec(command)?.[1])).toEqual([
    'frames:1-',
    'frames:0-1',
    undefined,
  ]);
  expect(warnings).toEqual([expect.stringContaining('does not carry --rules')]);
  const [, after] = playInEditor(loadPackages(project), [
    { commandLine: editorCommands[0].replaceAll("'", '"') },
  ]);
  expect(after.clips[after.saved[0]].keyCount).toBe(3);
});

describeWithData('real packages in the editor', () => {
  let rigs, run, walk;
  beforeAll(() => {
    rigs = [
      ...loadPackages(sharedData('uasset/ue-5.7')),
      ...loadPackages(sharedData('uasset/ue-5.6')).map((rig) => ({ ...rig, package: '/Game/SK_Knight' })),
    ];
    [run, walk] = rigs.map(({ takes }) => takes[0].package);
  });

  test('a clip at 24 frames a second keeps its poses and its rate through a cut of 7 frames', () => {
    const [, after] = playInEditor(rigs, [{ tool: 'trim', on: run, options: { frames: '3-10' } }]);
    const { asset } = after.result;
    expect(after.clips[asset]).toMatchObject({ frameRate: 24, keyCount: 8 });
    // The data's README gives the foot's place on frame 8.
    const foot = playBone(rigs[0], after.tracks[asset], 'LeftFoot')[5].position.toArray();
    expect(foot).toEqual([17.38, 34.94, 21.78].map((cm) => expect.closeTo(cm, 1)));
  });

  test('each is checked, and retargeted onto the other', () => {
    const [, checked, ...moved] = playInEditor(rigs, [
      { tool: 'check', on: walk, options: {} },
      { tool: 'retarget', on: run, options: { target: rigs[1].package } },
      { tool: 'retarget', on: walk, options: { target: rigs[0].package } },
    ]);
    expect(checked.result).toMatchObject({ error: '', report: { findings: expect.any(Array) } });
    expect(moved.map(({ result, clips }) => [result.error, clips[result.asset]])).toMatchObject([
      ['', { frameRate: 24, keyCount: 17 }],
      ['', { frameRate: 30, keyCount: 33 }],
    ]);
  });
});
