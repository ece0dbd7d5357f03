import { listPlantedFrames } from '../analysis/contacts/gait.js';
import { measureExtent, type Path } from '../analysis/contacts/paths.js';
import { lowestSole } from '../analysis/floor.js';
import { measureSway } from '../analysis/root.js';
import { median } from '../math/scalar.js';
import { minMax } from '../math/series.js';
import * as vec3 from '../math/vec3.js';
import type { ClipContext, Humanoid } from './context.js';
import {
  atTime,
  findEpisodes,
  findPeak,
  inCm,
  inDegrees,
  mergeEpisodes,
  spoken,
  type Fault,
} from './fault.js';
import { AIRBORNE, onStandingLevel, standsOrSteps, takesFloorAlong } from './footing.js';

// An engine takes the root's motion for the capsule's. So a root is level, on the floor, and starts at the origin.

/** A case that is this share of a warning's size gets a note. */
const NOTE_SHARE = 0.4;
/** In leg lengths. A body that goes further has left its capsule. */
const TRAVEL = 0.6;
/** In leg lengths. Legs that walk less far on the spot may be turning. */
const WALK = 1.5;
/** A root may rise for this long before the feet leave the floor. */
const TAKE_OFF_SECONDS = 0.2;
/** A body that dies is handed to physics, and its capsule no longer matters. */
const DEATH = /death|dead|dying|(^|[^a-z])die([^a-z]|$)/i;

export function findRootFaults(context: Humanoid<ClipContext>): Fault[] {
  const { analysis, body } = context;
  if (!analysis.rootPath) return [];
  const faults = [
    findTilt(context),
    findHeight(context),
    findOffset(context),
    findSway(context),
    findWrongSetting(context),
  ];
  return faults.flatMap((fault) => (fault ? { ...fault, bone: body.root } : []));
}

function findTilt({ analysis, limits }: Humanoid<ClipContext>): Fault | undefined {
  const episode = mergeEpisodes(
    findEpisodes(analysis.paths.times, analysis.rootPath!.tilts, NOTE_SHARE * limits.rootTilt),
  );
  if (!episode) return undefined;
  const measured = inDegrees(episode.peak);
  return {
    code: 'root-tilt',
    seconds: episode.seconds,
    measured,
    says: `is tilted by up to ${spoken(measured)}.`,
    isMinor: episode.peak < limits.rootTilt,
  };
}

/** A root rightly leaves the floor in a jump or a climb, so it is compared with the feet while they stand. */
function findHeight(context: Humanoid<ClipContext>): Fault | undefined {
  const { analysis, limits, sizeCm } = context;
  const { paths, legCm, rootPath, floor } = analysis;
  const heights = rootPath!.path[1];
  const visible = (limits.rootHeight * sizeCm) / legCm;
  if (heights.every((height) => Math.abs(height) < NOTE_SHARE * visible)) return undefined;
  const [low, high] = minMax(heights);
  const levels = takesFloorAlong(context, NOTE_SHARE * visible)
    ? lowestSole(paths)
    : heights.map(() => floor.height);
  const { gait } = onStandingLevel(analysis);
  const standing = standsOrSteps(gait) ? listPlantedFrames(gait) : [];
  // Feet that float or sink under a root that is on the floor have findings of their own.
  const gaps = standing.map((frame) =>
    Math.min(Math.abs(heights[frame]), Math.abs(heights[frame] - levels[frame])),
  );
  const usual = gaps.length > 0 ? median(gaps) : 0;
  if (usual < NOTE_SHARE * visible) return undefined;
  const worst = standing[findPeak(Float64Array.from(gaps))];
  const [first, last] = [paths.times[standing[0]], paths.times[standing.at(-1)!]];
  const measured = inCm(usual * legCm);
  return {
    code: 'root-height',
    seconds: { first, last, worst: paths.times[worst] },
    measured,
    says: `is ${spoken(measured)} ${heights[worst] > levels[worst] ? 'above' : 'below'} the floor.`,
    isMinor: usual < visible || last - first < TAKE_OFF_SECONDS || high - low > AIRBORNE,
  };
}

function findOffset({
  analysis,
  body,
  limits,
  sizeCm,
  space,
  take,
}: Humanoid<ClipContext>): Fault | undefined {
  const { rootPath, paths, legCm } = analysis;
  const first = Number(analysis.referenceFrame.isPresent);
  const cm = Math.hypot(rootPath!.path[0][first], rootPath!.path[2][first]) * legCm;
  if (cm < NOTE_SHARE * limits.rootOffset * sizeCm) return undefined;
  const restCm =
    vec3.length(vec3.reject(body.referencePose[body.root!].translation, body.up)) * space.cmPerUnit;
  // With root motion or a root lock, an engine takes only the root's changes. A root that travels is made for that.
  const { rootMotion = measureExtent(rootPath!.path) > TRAVEL, rootLocked = false } =
    take.clip.settings ?? {};
  const isReset = rootMotion || rootLocked;
  const [measured, time] = [inCm(cm), paths.times[first]];
  return {
    code: 'root-offset',
    seconds: atTime(time),
    measured,
    says: `starts ${spoken(measured)} from the origin.`,
    // A whole rig that stands to one side of its scene was put there.
    isMinor: isReset || Math.abs(cm - restCm) < limits.rootOffset * sizeCm,
  };
}

function findSway({ analysis }: Humanoid<ClipContext>): Fault | undefined {
  const { paths, rootPath, legCm } = analysis;
  const { times } = paths;
  const sway = measureSway(paths, rootPath!);
  if (!sway) return undefined;
  const measured = inCm(sway.usual * legCm);
  const seconds = { first: times[0], last: times[times.length - 1], worst: times[findPeak(sway.strays)] };
  return {
    code: 'root-sway',
    seconds,
    measured,
    says: `carries the hips' sway, of ${spoken(measured)}, so the capsule and the camera would sway too.`,
  };
}

function findWrongSetting({ analysis, take }: Humanoid<ClipContext>): Fault | undefined {
  const { rootMotion, rootLocked } = take.clip.settings ?? {};
  if (rootMotion === undefined) return undefined;
  const { paths, rootPath, legCm, grid } = analysis;
  const net = ([x, , z]: Path): number => Math.hypot(x[x.length - 1] - x[0], z[z.length - 1] - z[0]);
  const travel = measureExtent(rootPath!.path);
  const fault = (legs: number, says: (far: string) => string): Fault => ({
    code: 'root-motion-setting',
    seconds: { first: grid.start, last: grid.end, worst: grid.end },
    measured: inCm(legs * legCm),
    says: says(spoken(inCm(legs * legCm))),
  });
  if (!rootMotion) {
    if (rootLocked || travel < TRAVEL) return undefined;
    const says = (far: string): string =>
      `travels ${far} with root motion off, so the body leaves its capsule. Turn on Enable Root Motion or Force Root Lock.`;
    // Only the setting is wrong, and no tool edits that.
    return { ...fault(travel, says), isMinor: DEATH.test(take.clip.name), needsArtist: true };
  }
  const onTheSpot = vec3.length(analysis.gait.groundVelocity) * (grid.end - grid.start);
  const walked = Math.max(net(paths.hips), onTheSpot > WALK || analysis.loop.loops ? onTheSpot : 0);
  if (walked <= TRAVEL || travel >= NOTE_SHARE * TRAVEL) return undefined;
  const says = (far: string): string =>
    `stands still with root motion on, while the legs walk ${far}, so the character goes nowhere. Give the root the travel, or turn root motion off.`;
  return { ...fault(walked, says), repairOptions: { mode: net(paths.hips) > TRAVEL ? 'extract' : 'add' } };
}
