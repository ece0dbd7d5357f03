// Putting a fault into a take, and asking what `check` finds.
import { Fixture } from '../../bench/check/fixture.js';
import { check } from '../../core/checks/check.js';
import { inUnreal } from './spaces.js';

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
export const findings = (take) =>
  check(take, { ignore: ['ik-parked', 'ik-drift', 'root-offset'] }).findings.map(
    ({ code, bone }) => `${code} ${bone}`,
  );

/** The errors and warnings, but for the figure's parked IK bones, as `code bone`. */
export const faults = (take) =>
  check(take, { ignore: ['ik-parked', 'ik-drift'] })
    .findings.filter(({ severity }) => severity !== 'note')
    .map(({ code, bone }) => `${code} ${bone}`);
