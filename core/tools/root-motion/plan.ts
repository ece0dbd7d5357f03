import type { Analysis } from '../../analysis/analysis.js';
import { measureExtent, pointAt, type Path } from '../../analysis/contacts/paths.js';
import { lowestSole } from '../../analysis/floor.js';
import { rotateAboutUp, type RootPath } from '../../analysis/root.js';
import { toRadians, wrapAngle } from '../../math/scalar.js';
import { subtract } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { OptionValues } from '../../options.js';
import { fitRoot } from '../../solvers/root/fit.js';
import { findLevelRoot, isRootPlayingHips, isTurning } from '../../solvers/root/level.js';
import { startAtOrigin, type RootMove } from '../../solvers/root/place.js';
import { mapAxes } from '../../solvers/root/smooth.js';
import { fitHeight } from './height.js';
import type { OPTIONS } from './options.js';

export type Options = OptionValues<typeof OPTIONS>;

export interface RootPlan extends Required<Pick<RootMove, 'from' | 'to'>> {
  readonly notes: readonly string[];
}

/** In leg lengths. A root that covers less ground stands still. */
const LEAST_TRAVEL = 0.02;
/** In leg lengths. A body that ends this far from where it began on its root, or gets `ever` as far, has left it. */
const LEAVES_ROOT = { atEnd: 1, ever: 2.5 };
/** A body that ends turned by less than this on a travelling root only stands another way on it. */
const LEAST_TURN_ON_ROOT = toRadians(30);
/** In leg lengths. Feet that keep to one height in this range, on this share of the frames, stand there. Higher ones hang. */
const LIFT = { least: 0.04, most: 0.4, share: 0.3 };
/** A speed that is further than this share from that of the feet shows as slide. */
const SPEED_TOLERANCE = 0.03;

export function planRoot(analysis: Analysis, options: Options): RootPlan {
  const { mode, turn, height, scale = 1 } = options;
  if (mode === 'add') return planAdding(analysis, options);
  const level = underFeet(analysis, findLevelRoot(analysis));
  const { root: from, notes } =
    mode === 'level' ? { root: level, notes: [] } : findRoot(analysis, level, options);
  const { path, yaws } = startAtOrigin(from);
  // An animator's root may begin in the air, as in a landing. A height that is extracted counts from the first frame.
  const base = from.path[1] === level.path[1] ? 0 : path[1][0];
  const scaled = mapAxes(path, (values, axis) =>
    values.map((value) => (axis === 1 ? value - base : value * scale)),
  );
  if (mode !== 'remove') return { from, to: { path: scaled, yaws }, notes };
  const none = yaws.map(() => 0);
  return { from, to: { path: [none, height ? none : path[1], none], yaws: turn ? none : yaws }, notes };
}

/** The root that the body moves on: the animator's, for whatever that has of the motion, and else one that is fitted. */
function findRoot(analysis: Analysis, own: RootPath, options: Options): { root: RootPath; notes: string[] } {
  const isAuthored = !options.refit && !isRootPlayingHips(analysis);
  const start = isRootPlayingHips(analysis)
    ? undefined
    : { point: [own.path[0][0], 0, own.path[2][0]] as const, yaw: own.yaws[0] };
  const fitted = fitRoot(analysis, { ...options, start });
  const keepsTravel =
    isAuthored && measureExtent(own.path) > LEAST_TRAVEL && !leavesRoot(analysis.paths.hips, own.path);
  const turnOnRoot = Math.abs(wrapAngle(fitted.yaws.at(-1)! - fitted.yaws[0]));
  const keepsTurn =
    isAuthored &&
    (isTurning(own) || (keepsTravel && turnOnRoot < LEAST_TURN_ON_ROOT && options.facing !== 'body'));
  const { path } = keepsTravel ? own : fitted;
  const rises = own.path[1].some((each) => each !== own.path[1][0]);
  const floor = rises && options.refit ? own.path[1].map(() => 0) : own.path[1];
  const heights = options.height && !(isAuthored && rises) ? fitHeight(analysis, floor[0]) : floor;
  const kept = [keepsTravel && 'travel', keepsTurn && isTurning(own) && 'turning']
    .filter(Boolean)
    .join(' and ');
  return {
    root: { path: [path[0], heights, path[2]], yaws: keepsTurn ? own.yaws : fitted.yaws },
    notes:
      kept && options.mode === 'extract'
        ? [`The root had its own ${kept}, which it keeps. --refit derives it from the body instead.`]
        : [],
  };
}

/** A root that plays the hips has often lifted the whole body. The floor is then where the feet stand. */
function underFeet(analysis: Analysis, root: RootPath): RootPath {
  const { standingHeight, source } = analysis.floor;
  const lift = Math.abs(standingHeight);
  if (source !== 'file' || lift < LIFT.least || lift > LIFT.most || !isRootPlayingHips(analysis)) return root;
  const soles = lowestSole(analysis.paths);
  const standing = soles.filter((height) => Math.abs(height - standingHeight) < LIFT.least / 2);
  const [left, up, forward] = root.path;
  return standing.length < LIFT.share * soles.length
    ? root
    : { ...root, path: [left, up.map(() => standingHeight), forward] };
}

function leavesRoot(hips: Path, root: Path): boolean {
  const apart = mapAxes(hips, (values, axis) => subtract(values, root[axis]));
  const [left, , forward] = vec3.subtract(pointAt(apart, apart[0].length - 1), pointAt(apart, 0));
  return Math.hypot(left, forward) > LEAVES_ROOT.atEnd || measureExtent(apart) > LEAVES_ROOT.ever;
}

function planAdding(analysis: Analysis, options: Options): RootPlan {
  const { gait, paths, legCm } = analysis;
  const from = findLevelRoot(analysis);
  const to = startAtOrigin(from);
  const asItIs = (note: string): RootPlan => ({ from, to, notes: [note] });
  if (measureExtent(from.path) > LEAST_TRAVEL)
    return asItIs(
      'The root travels already, so nothing was added. To give it another speed, remove its motion first.',
    );
  const feetSpeed = vec3.length(gait.groundVelocity);
  if (feetSpeed === 0 && measureExtent(fitRoot(analysis).path) > 0)
    return asItIs('The hips travel already, so nothing was added. --mode extract moves that to the root.');
  const speed = options.speed === undefined ? feetSpeed : options.speed / legCm;
  if (speed === 0)
    return asItIs('The feet do not walk on the spot, so they give no speed. Give one with --speed.');

  const way =
    feetSpeed > 0 ? rotateAboutUp(vec3.scale(gait.groundVelocity, -1 / feetSpeed), -from.yaws[0]) : vec3.Z;
  const path = mapAxes(to.path, (values, axis) =>
    values.map((value, frame) => value + way[axis] * speed * (paths.times[frame] - paths.times[0])),
  );
  const notes = [
    feetSpeed === 0 && 'The feet do not walk on the spot, so the travel is straight ahead.',
    feetSpeed > 0 &&
      Math.abs(speed / feetSpeed - 1) > SPEED_TOLERANCE &&
      `The feet walk at ${Math.round(feetSpeed * legCm)} cm/s, so they slide at this speed. Foot Lock fits them to it.`,
  ];
  return { from, to: { ...to, path }, notes: notes.filter((note) => note !== false) };
}
