import type { CurvesReport } from '../../../schemas/generated/curves-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import type { FloatCurve, Marker } from '../../animation/clip.js';
import { sampleKeys } from '../../animation/sampling.js';
import type { Take } from '../../animation/take.js';
import type { ClipEdit, Transaction } from '../../animation/transaction.js';
import { TakeForgeError } from '../../errors.js';
import { SIDES } from '../../humanoid/body.js';
import { round } from '../../math/scalar.js';
import { minMax } from '../../math/series.js';
import { notes, table, text, type Block } from '../../pipeline/blocks.js';
import type { HostOptions } from '../../pipeline/settings.js';
import { shortList } from '../../words.js';
import { findFootsteps } from './footsteps.js';
import { chooseConvention, type Convention, type Options, type Quantity } from './presets.js';
import { measureQuantity } from './quantities.js';
import { findDistanceZero, traceTrajectory } from './trajectory.js';

const TRAJECTORY_NOTES = {
  hips: 'The root does not travel, so distance and speed are those of the hips, and there is no yaw. Extract root motion first.',
  feet: 'The clip walks in place, so distance and speed are those of its feet.',
};
const ZERO_NOTES = {
  start: 'the first frame, as for a start',
  end: 'the last frame, as for a stop',
  slowest: 'the slowest frame, as for a pivot',
};
/** Seconds, and a curve's own units, within which what a clip has counts as what it would get. */
const [SAME_TIME, SAME_VALUE] = [1e-3, 0.02];

export function run(
  { clip, fingerprint }: Take,
  options: Options & HostOptions,
  analysis: Analysis,
): Transaction<CurvesReport> {
  const convention = chooseConvention(options);
  const { curves, notes } = makeCurves(convention, options, analysis);
  const canMark = options.stores?.includes('set-markers') ?? true;
  const markers = convention.markers && canMark ? makeMarkers(convention, analysis) : [];
  if (convention.markers && !canMark)
    notes.push(
      'FBX holds no markers, so none were written. Run this on the asset in the editor, or write glTF.',
    );
  else if (convention.markers && markers.length === 0)
    notes.push('No foot takes a step, so the markers were left as they are.');

  // Unreal's names ignore letter case.
  const isNamed = (names: readonly string[], name: string): boolean =>
    names.some((each) => each.toLowerCase() === name.toLowerCase());
  const changed = curves.filter((curve) => !clip.curves?.some((old) => isSameCurve(old, curve)));
  const changedNames = changed.map(({ name }) => name);
  const remove = (clip.curves ?? [])
    .map(({ name }) => name)
    .filter((name) => isNamed(changedNames, name) && !changedNames.includes(name));
  const isOurs = ({ name }: Marker): boolean => isNamed(convention.markers ?? [], name);
  const edits: ClipEdit[] = changed.length > 0 ? [{ kind: 'set-curves', curves: changed, remove }] : [];
  if (markers.length > 0 && !areSameMarkers((clip.markers ?? []).filter(isOurs), markers))
    edits.push({
      kind: 'set-markers',
      markers: [...(clip.markers ?? []).filter((marker) => !isOurs(marker)), ...markers],
    });

  const report: CurvesReport = {
    clip: clip.name,
    status: edits.length > 0 ? 'updated' : 'unchanged',
    curves: curves.map(({ name, values }) => {
      const [lowest, highest] = minMax(Float64Array.from(values)).map((value) => round(value, 2));
      return { name, lowest, highest };
    }),
    markers: markers.map(({ name, seconds }) => ({ name, seconds: round(seconds, 4) })),
    notes,
  };
  return { label: 'Curves and Markers', fingerprint, report, edits };
}

export function describe(report: CurvesReport): Block[] {
  const { curves, markers } = report;
  const listed = markers.map(({ name, seconds }) => `${name} ${seconds.toFixed(2)} s`);
  return [
    ...table(
      ['curve', 'lowest', 'highest'],
      curves.map(({ name, lowest, highest }) => [name, `${lowest}`, `${highest}`]),
      1,
    ),
    ...(markers.length > 0 ? [text(`Markers: ${shortList(listed, 12)}.`)] : []),
    ...notes(report.notes),
  ];
}

function makeCurves(
  convention: Convention,
  options: Options,
  analysis: Analysis,
): { curves: FloatCurve[]; notes: string[] } {
  const named = Object.entries(convention.curves) as [Quantity, string][];
  const repeated = named.find(
    ([, name], at) => named.findIndex(([, other]) => other.toLowerCase() === name.toLowerCase()) < at,
  );
  if (repeated)
    throw new TakeForgeError(
      'curve-names',
      `two curves would be named "${repeated[1]}". Give each a name of its own.`,
    );
  if (named.length === 0) return { curves: [], notes: [] };
  const trajectory = traceTrajectory(analysis);
  const zero = findDistanceZero(trajectory, options.distanceZero);
  const curves = named.flatMap(([quantity, name]) => {
    const keys = measureQuantity(quantity, analysis, trajectory, zero.frame);
    return keys ? { name, ...keys } : [];
  });
  const { distance, speed } = convention.curves;
  const { source } = trajectory;
  const guessesZero =
    distance && source !== 'none' && options.distanceZero === 'auto' && !analysis.loop.loops;
  const notes = [
    (distance ?? speed) && (source === 'hips' || source === 'feet') && TRAJECTORY_NOTES[source],
    guessesZero && `${distance} is 0 at ${ZERO_NOTES[zero.kind]}. --distance-zero overrides that guess.`,
  ];
  return { curves, notes: notes.filter((note) => typeof note === 'string') };
}

function makeMarkers({ markers: names, markerAt }: Convention, analysis: Analysis): Marker[] {
  const markers = SIDES.flatMap((side, at) =>
    findFootsteps(analysis, side, markerAt).map((seconds) => ({ name: names![at], seconds })),
  );
  return markers.sort((a, b) => a.seconds - b.seconds);
}

/** By their values just after each key, since a host may store the same curve with other keys. */
function isSameCurve(a: FloatCurve, b: FloatCurve): boolean {
  if (a.name !== b.name) return false;
  const times = Float64Array.from([...a.times, ...b.times], (time) => time + SAME_TIME).sort();
  const [first, second] = [a, b].map((curve) => sampleKeys(curve, 1, times));
  return first.every((value, at) => Math.abs(value - second[at]) <= SAME_VALUE);
}

function areSameMarkers(a: readonly Marker[], b: readonly Marker[]): boolean {
  return (
    a.length === b.length &&
    a.every(({ name, seconds }, at) => name === b[at].name && Math.abs(seconds - b[at].seconds) <= SAME_TIME)
  );
}
