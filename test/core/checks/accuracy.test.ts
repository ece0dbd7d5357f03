// A small run of what bench/check.ts measures.
import { runTrials } from '../../../bench/check/trials.js';
import { check } from '../../../core/checks/check.js';
import { ALL_CODES } from '../../../core/checks/codes.js';
import { describeWithData } from '../../support/shared.js';
import { realTakes } from '../../support/takes.js';

describeWithData("artists' clips", () => {
  let takes;
  beforeAll(async () => {
    const files = [
      'rigs/quaternius-ual/AnimationLibrary_Godot_Standard.gltf',
      'rigs/kaykit-knight.glb',
      'mocap/fbx/pab_walk.fbx',
    ];
    takes = (await Promise.all(files.map((file) => realTakes(file)))).flatMap((list) =>
      list.filter((_, index) => index % 3 === 0),
    );
  });

  test('none has an error', () => {
    expect(
      takes.flatMap((take) => check(take).findings.filter(({ severity }) => severity === 'error')),
    ).toEqual([]);
  });

  test('at least 95% of injected faults are found at their bone and frame', () => {
    const trials = ALL_CODES.flatMap((code) =>
      runTrials(code, takes, 8, 7).map((trial) => ({ code, ...trial })),
    );
    expect(new Set(trials.filter(({ isFound }) => isFound).map(({ code }) => code)).size).toBe(
      ALL_CODES.length,
    );
    expect(trials.filter(({ isFound }) => isFound).length).toBeGreaterThanOrEqual(0.95 * trials.length);
  });
});
