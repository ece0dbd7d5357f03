import { Fixture } from '../../../bench/check/fixture.js';
import { boneNamed } from '../../../bridge/demo/figure.js';
import { check } from '../../../core/checks/check.js';
import { inUnreal } from '../solvers/takes.js';

export const fixture = (take) => new Fixture(take, () => 0.5);

/** A take as the editor sends it. */
export const fromEditor = (take) => ({ ...inUnreal(take), keyPrecision: { cm: 0.02, degrees: 0.25 } });

export const SPACES: [string, (take) => any][] = [
  ['glTF', (take) => take],
  ['Unreal', fromEditor],
];

export const found = (take, code, options = {}): any[] =>
  check(take, options).findings.filter((finding) => finding.code === code);

/** Every finding but those of the figure's parked IK bones, and a note on where a capture starts, as `code bone`. */
export const others = (take) =>
  check(take, { ignore: ['ik-parked', 'ik-drift', 'root-offset'] }).findings.map(
    ({ code, bone }) => `${code} ${bone}`,
  );

/** The errors and warnings, but for the figure's parked IK bones, as `code bone`. */
export const faults = (take) =>
  check(take, { ignore: ['ik-parked', 'ik-drift'] })
    .findings.filter(({ severity }) => severity !== 'note')
    .map(({ code, bone }) => `${code} ${bone}`);

/** 0 until `start`, and 1 from `end` on. */
export const rise = (time, start, end) => Math.min(Math.max((time - start) / (end - start), 0), 1);

export const withBone = (take, name, parent, translation = [0, 0, 0], extra = {}) => ({
  ...take,
  skeleton: [
    ...take.skeleton,
    {
      name,
      parent: boneNamed(parent),
      rest: { translation, rotation: [0, 0, 0, 1], scale: [1, 1, 1] },
      ...extra,
    },
  ],
});
