import type { Analysis } from '../../analysis/analysis.js';
import { listPlantedFrames } from '../../analysis/contacts/gait.js';
import { measureExtent } from '../../analysis/contacts/paths.js';
import { lowestSole } from '../../analysis/floor.js';
import { traceHeadings } from '../../analysis/heading.js';
import { measureSway, type RootPath } from '../../analysis/root.js';
import { isMoving, type Track } from '../../animation/clip.js';
import { isWithin, lineage } from '../../animation/skeleton.js';
import { median, quantile, toRadians } from '../../math/scalar.js';
import { minMax } from '../../math/series.js';
import { FACING_SLACK, fitRoot } from './fit.js';
import { placeRoot } from './place.js';
import { faces } from './turn.js';

/** In leg lengths. A root's height is `steady` within this range, and `off` this far from the floor that feet stand on. */
const HEIGHT = { steady: 0.02, off: 0.04 };
/** In degrees. A root whose tilt changes by `rocks` over unkeyed hips, or by `tumbles` over any, is playing the hips. */
const TILT = { rocks: 1, tumbles: 45 };
/** A root that turns less than this keeps its heading. */
const LEAST_TURN = toRadians(1);

/** The tracks that make the root level, put it on the floor and free it of the hips' sway. The body stays where it is. */
export function levelRoot(analysis: Analysis): Track[] {
  return analysis.rootPath ? placeRoot(analysis, { from: findLevelRoot(analysis) }) : [];
}

/** Whether the root, or a node above it, has the hips' own motion. If not, whatever it does is an animator's. */
export function isRootPlayingHips(analysis: Analysis): boolean {
  const { rootPath, paths, take, body, legPlayback } = analysis;
  if (!rootPath) return false;
  const between = lineage(take.skeleton, body.hips).filter(
    (bone) => bone !== body.root && isWithin(take.skeleton, bone, body.root!),
  );
  const areHipsKeyed = between.some((bone) => legPlayback.tracksOn(bone).some(isMoving));
  return (
    measureRange(rootPath.tilts) > (areHipsKeyed ? TILT.tumbles : TILT.rocks) ||
    measureSway(paths, rootPath) !== undefined
  );
}

export function isTurning({ yaws }: RootPath): boolean {
  return measureRange(yaws) > LEAST_TURN;
}

/** What the root does now, less whatever belongs on the hips. */
export function findLevelRoot(analysis: Analysis): RootPath {
  const own = analysis.rootPath!;
  if (isRootPlayingHips(analysis)) {
    const turns = isTurning(own);
    const { path, yaws } = fitRoot(analysis, { facing: 'keep' });
    return { path: [path[0], path[1].fill(findFloor(analysis)), path[2]], yaws: turns ? yaws : yaws.fill(0) };
  }
  const askew = isAskew(analysis) ? own.yaws[0] : 0;
  return {
    path: [own.path[0], findHeights(analysis), own.path[2]],
    yaws: own.yaws.map((yaw) => yaw - askew),
  };
}

/** The root alone is turned, under a body that faces forward. */
function isAskew({ rootPath, legPlayback, body, referenceFrame }: Analysis): boolean {
  const [yaw] = rootPath!.yaws;
  if (Math.abs(yaw) < LEAST_TURN) return false;
  const headings = traceHeadings(legPlayback, body, Number(referenceFrame.isPresent));
  // Some animators turn a still root to set a character side-on to its target.
  const isStill = !isTurning(rootPath!) && measureExtent(rootPath!.path) < HEIGHT.steady;
  return isStill
    ? faces(headings, 0, FACING_SLACK.sideOn)
    : !faces(headings, yaw, FACING_SLACK.placed) && faces(headings, 0, FACING_SLACK.placed);
}

/** An animator's root may leave the floor in a jump or a climb, and keeps that. */
function findHeights(analysis: Analysis): Float64Array {
  const { rootPath, paths, floor } = analysis;
  const heights = rootPath!.path[1];
  const at = (height: number): Float64Array => heights.map(() => height);
  if (measureRange(heights) < HEIGHT.steady) {
    const standsOnRoot =
      Math.abs(heights[0]) > HEIGHT.off && Math.abs(floor.standingHeight - heights[0]) < HEIGHT.off;
    return at(standsOnRoot ? heights[0] : findFloor(analysis));
  }
  const soles = lowestSole(paths);
  const standing = listPlantedFrames(analysis.gait);
  const gaps = standing.map((frame) => heights[frame] + floor.height - soles[frame]);
  if (median(gaps.map((gap, i) => Math.min(Math.abs(gap), Math.abs(heights[standing[i]])))) < HEIGHT.off)
    return heights;
  const usual = median(gaps);
  const lowered = heights.map((height) => height - usual);
  const isOnlyRaised =
    quantile(
      gaps.map((gap) => Math.abs(gap - usual)),
      0.9,
    ) < HEIGHT.steady;
  return isOnlyRaised && measureRange(heights) > 2 * HEIGHT.off ? lowered : at(findFloor(analysis));
}

/** A capture's floor may be at any height. A stated one stays where the project says that it is. */
function findFloor({ floor, contacts }: Analysis): number {
  return floor.source === 'guess' && Math.abs(floor.height) > HEIGHT.steady && contacts.length > 0
    ? floor.height
    : 0;
}

function measureRange(values: Float64Array): number {
  const [low, high] = minMax(values);
  return high - low;
}
