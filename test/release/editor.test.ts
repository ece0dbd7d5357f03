import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { findPython } from '../../scripts/python.js';
import { expectShape, PACKAGE, SAMPLES, workspace } from './release.js';

/** `*` marks a parameter that is given by name. */
const SIGNATURES = {
  sync_ik_bones: 'seq include_hands=True *only_parked=False *dry_run=False *rules=None',
  sync_ik_bones_in_folder:
    'path include_hands=True *only_parked=False *dry_run=False *rules=None *save=False',
  foot_lock: 'seq *stretch=False *bone_map=None',
  retarget: "seq target_skeleton *foot_lock=True *sync_ik_bones=True *root_motion='keep' *bone_map=None",
  check: 'seq *ignore=() *bone_map=None',
};
const REASON = expect.stringMatching(/\w/);

let results;
beforeAll(() => {
  const { folder, env } = workspace();
  const script = join(dirname(SAMPLES), 'editor_script.py');
  const options = { cwd: join(PACKAGE, 'test', 'ue_plugin'), env, encoding: 'utf8' as const };
  results = JSON.parse(execFileSync(findPython(), ['-B', script, folder], options));
});

describe('unreal.TakeForgeLibrary', () => {
  test.each(Object.entries(SIGNATURES))(
    '%s keeps its parameters, and any new one is optional',
    (name, signature) => {
      const [released, actual] = [signature.split(' '), results.signatures[name]];
      const positional = released.filter((parameter) => !parameter.startsWith('*'));
      expect(actual.slice(0, positional.length)).toEqual(positional);
      expect(actual).toEqual(expect.arrayContaining(released));
      expect(actual.filter((parameter) => !released.includes(parameter) && !parameter.includes('='))).toEqual(
        [],
      );
    },
  );

  test('calls on a take return a pair', () => {
    expect(results.tuples).toEqual(['tuple', 'tuple', 'tuple']);
    expect(results.library).toMatchObject({
      sync: [true, ''],
      gap: expect.closeTo(0, 2),
      rules: Array(3).fill([true, '']),
      rulesGap: expect.closeTo(0, 2),
      footLock: ['/Game/Lock/Walk_FootLock.Walk_FootLock', ''],
      retarget: ['/Game/Retarget/Walk_SK_Tall_Retarget.Walk_SK_Tall_Retarget', ''],
      refusals: [
        [false, REASON],
        [null, REASON],
        [null, REASON],
      ],
    });
  });

  test('a folder run returns its report', () => {
    const { preview, folder } = results.library;
    expectShape('python-folder', folder);
    expect(preview).toMatchObject({ ok: true, dryRun: true, takes: [{ saved: false }] });
    expect(folder).toMatchObject({
      version: 1,
      tool: 'sync-ik',
      ok: true,
      counts: { repaired: 1, failed: 0 },
      stoppedAt: null,
      error: null,
      takes: [{ asset: '/Game/Folder/Walk', status: 'repaired', saved: true }],
    });
  });

  test('check returns its findings', () => {
    const { check, refusedCheck } = results.library;
    expectShape('python-check', check);
    expect(check).toMatchObject({ ok: false, error: null });
    expect(check.findings.map(({ code }) => code)).toContain('ik-parked');
    expect(refusedCheck).toMatchObject({ ok: false, error: REASON, findings: [] });
  });
});

describe('the Blueprint nodes', () => {
  test("keep their pins' names, by which saved Blueprints are wired", () => {
    expect(results.pins).toEqual({
      sync_ik_bones: ['sequence', 'include_hands'],
      sync_ik_bones_in_folder: ['path', 'include_hands'],
      foot_lock: ['sequence'],
      retarget: ['sequence', 'target_skeleton'],
      check: ['sequence'],
    });
  });

  test('return one value each', () => {
    expect(results.nodes).toMatchObject({
      sync: '',
      footLock: '/Game/Nodes/Walk_FootLock.Walk_FootLock',
      retarget: '/Game/Nodes/Walk_SK_Tall_Retarget.Walk_SK_Tall_Retarget',
      refusals: [REASON, null],
    });
    expect(JSON.parse(results.nodes.check)).toMatchObject({ ok: false, error: null });
    expect(JSON.parse(results.nodes.folder)).toMatchObject({ ok: true, counts: { failed: 0 } });
  });
});

test("the panels open with the release's saved settings", () => {
  expect(results.panels).toMatchObject({
    'Sync IK Bones': { include_hands: false, only_parked: true, preview: true },
    'Foot Lock': { stretch: true },
    Retarget: { target_skeleton: '/Game/SK_Tall.SK_Tall', foot_lock: false, sync_ik_bones: false },
  });
});
