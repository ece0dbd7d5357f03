import type { Analysis } from '../../analysis/analysis.js';
import { emptyPath, measureExtent, pointAt, setPoint, type Path } from '../../analysis/contacts/paths.js';
import { traceHeadings, type Headings } from '../../analysis/heading.js';
import { rotateAboutUp, type RootPath } from '../../analysis/root.js';
import { SIDES } from '../../humanoid/body.js';
import { toRadians, wrapAngle } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import { mapAxes, removeSway, straighten, type Advance } from './smooth.js';
import { faces, fitTurn, measureFacing } from './turn.js';

// Lengths are leg lengths.

/** A body whose hips begin this near a place was animated from that place. */
const NEAR = 0.5;
/**
 * How far from forward a body may seem to face and still be taken to. Where it was animated, it may also stand side-on,
 * as a fighter does, unless it walks the way that it faces.
 */
export const FACING_SLACK = { unplaced: toRadians(15), placed: toRadians(25), sideOn: toRadians(55) };
/**
 * The body has travelled if its hips get `far`, or if they and both feet end `step` further on. A cycle ends in its
 * first pose, so there `drift` is enough. Feet that both slide by `treads` are walking on the spot, and show no step.
 */
const TRAVEL = { far: 0.7, step: 0.12, drift: 0.02, treads: 1 };
/** How far the hips sway about their trajectory. */
const SWAY = 0.07;
/** Hips that stay within this distance of a steady straight line, and this share of its length, follow that line. */
const STEADY = { most: 0.2, share: 0.2 };

export interface FitOptions {
  readonly turn?: boolean;
  /** Whether the clip's forward is kept, or becomes the way that the body first faces. */
  readonly facing?: 'auto' | 'keep' | 'body';
  /** Where the root is now, and how it is turned. It stays there if the body stands on it. */
  readonly start?: { readonly point: Vec3; readonly yaw: number };
}

/** The root that an animator would put under the body as it moves in the world, at height 0. */
export function fitRoot(
  analysis: Analysis,
  { turn = true, facing = 'auto', start }: FitOptions = {},
): RootPath {
  const { paths, legPlayback, body, referenceFrame, gait } = analysis;
  const first = Math.min(Number(referenceFrame.isPresent), paths.times.length - 1);
  const { times } = paths;
  const level = (path: Path): Path =>
    mapAxes(path, (values, axis) => (axis === 1 ? values.map(() => 0) : values.with(0, values[first])));
  const hips = level(paths.hips);
  const headings = traceHeadings(legPlayback, body, first);
  const isCycle = gait.period === times.length - 1;
  const turns = fitTurn(times, headings, isCycle);

  // A stubby body lunges and leans by far more than its legs suggest.
  const size = analysis.sizeCm / analysis.legCm;
  const places = [...(start ? [start.point] : []), vec3.ZERO];
  const home = places.find((place) => vec3.distance(place, pointAt(hips, 0)) < NEAR * size);
  const origin = home ?? pointAt(hips, 0);
  // The root keeps its place under the body as that turns, so a turn on the spot stays on its spot.
  const offset = vec3.subtract(pointAt(hips, 0), origin);
  const under = (path: Path, from: Vec3): Path => {
    const moved = emptyPath(times.length);
    turns.forEach((yaw, frame) =>
      setPoint(moved, frame, vec3.subtract(pointAt(path, frame), rotateAboutUp(from, yaw))),
    );
    return moved;
  };
  const trajectory = under(hips, offset);
  const feet = SIDES.map((side) => level(paths[side].ankle)).map((path) =>
    under(path, vec3.subtract(pointAt(path, 0), origin)),
  );
  const path = travels(trajectory, feet, isCycle, size)
    ? fitTravel(times, trajectory, turns, isCycle)
    : mapAxes(trajectory, (values) => values.map(() => values[0]));

  const yaw = chooseFacing(
    headings,
    facing,
    start?.yaw ?? 0,
    home !== undefined,
    turns.some(Boolean) ? vec3.ZERO : measureNet(path),
  );
  return { path, yaws: turns.map((each) => yaw + (turn ? each : 0)) };
}

function travels(hips: Path, feet: readonly Path[], isCycle: boolean, size: number): boolean {
  const way = vec3.normalize(measureNet(hips));
  const least = Math.min(...[hips, ...feet].map((path) => vec3.dot(measureNet(path), way)));
  const slide = hips[0].reduce(
    (sum, _, frame) =>
      sum +
      Math.min(
        ...feet.map((path) => vec3.distance(pointAt(path, frame), pointAt(path, Math.max(frame - 1, 0)))),
      ),
    0,
  );
  const hasMovedOn = isCycle ? least > TRAVEL.drift : least > TRAVEL.step && slide < TRAVEL.treads;
  return hasMovedOn || measureExtent(hips) > TRAVEL.far * size;
}

function fitTravel(times: Float64Array, hips: Path, turns: Float64Array, isCycle: boolean): Path {
  const last = times.length - 1;
  const line = mapAxes(hips, (values) => straighten(times, values));
  const reach = Math.min(STEADY.most, STEADY.share * vec3.length(measureNet(hips)));
  const isSteady = times.every(
    (_, frame) => vec3.distance(pointAt(hips, frame), pointAt(line, frame)) < reach,
  );
  if (isSteady && turns[last] === 0) return line;

  const ends = [pointAt(hips, 0), pointAt(hips, last)];
  const advance: Advance = (point, cycles) => {
    const [from, to] = cycles > 0 ? ends : ends.toReversed();
    return vec3.add(to, rotateAboutUp(vec3.subtract(point, from), cycles * turns[last]));
  };
  const smooth = removeSway(times, hips, SWAY, isCycle ? advance : undefined);
  const missed = vec3.subtract(ends[0], pointAt(smooth, 0));
  turns.forEach((yaw, frame) =>
    setPoint(smooth, frame, vec3.add(pointAt(smooth, frame), rotateAboutUp(missed, yaw))),
  );
  return smooth;
}

/**
 * @param isPlaced False for a clip that begins anywhere, as a capture does.
 * @param travel That of a body that makes no turn.
 */
function chooseFacing(
  headings: Headings,
  facing: FitOptions['facing'],
  current: number,
  isPlaced: boolean,
  travel: Vec3,
): number {
  if (facing === 'keep') return current;
  const findStated = (slack: number): number | undefined =>
    facing === 'auto' ? [current, 0].find((yaw) => faces(headings, yaw, slack)) : undefined;
  const stated = findStated(isPlaced ? FACING_SLACK.placed : FACING_SLACK.unplaced);
  if (isPlaced && stated !== undefined) return stated;
  const yaw = stated ?? measureFacing(headings);
  // An actor who walks straight ahead, a few degrees off the way that they face, should go straight ahead in the game.
  const off = wrapAngle(Math.atan2(travel[0], travel[2]) - yaw);
  if (vec3.length(travel) > TRAVEL.far && Math.abs(off) < FACING_SLACK.unplaced) return yaw + off;
  return (isPlaced ? findStated(FACING_SLACK.sideOn) : undefined) ?? yaw;
}

function measureNet(path: Path): Vec3 {
  return vec3.subtract(pointAt(path, path[0].length - 1), pointAt(path, 0));
}
