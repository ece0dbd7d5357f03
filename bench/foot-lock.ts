import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runnerTake } from '../bridge/demo/run-cycle.js';
import { selectTakes } from '../core/pipeline/scene.js';
import { readAsset } from '../bridge/workspace/read.js';
import type { Take } from '../core/animation/take.js';
import { describeBody } from '../core/humanoid/describe.js';
import * as vec3 from '../core/math/vec3.js';
import { Analysis } from '../core/analysis/analysis.js';
import { footLock } from '../core/solvers/foot-lock/foot-lock.js';
import { cpuMicroseconds } from './cpu-time.js';
import { DATA } from './data.js';
import { thinned, travelVelocity, withBodyMoved, withTravelScaled } from './foot-lock/faults.js';
import { roundTripCm } from './foot-lock/round-trip.js';
import { shareRemoved, slideIncrease, tryLock, type Trial } from './foot-lock/trial.js';
import type { Row } from './row.js';

const SCALES = [0.85, 1.15];

const cmu = (names: string[]): string[] => names.map((name) => `mocap/cmu/${name}.bvh`);
const STRAIGHT_CMU = cmu(['02_01_walk', '07_04_slow_walk', '02_03_jog', '09_01_run']);
const WINDING_CMU = cmu(['09_12_navigate', '03_01_uneven_walk', '01_01_jumps_and_turns']);
const STRAIGHT = [
  'parked/mocap-walk.glb',
  'parked/mocap-run.glb',
  'mocap/fbx/pab_walk.fbx',
  'mocap/fbx/pab_run.fbx',
];
const ANIMATED = [
  'parked/library.glb',
  'rigs/kaykit-knight.glb',
  'mannequin-named/human-addon-animations.glb',
  'rigs/mannequiny.glb',
  'rigs/CesiumMan-named.glb',
  'mocap/fbx/maya_kenney_character_7700_binary.fbx',
];
const OTHERS = [...cmu(['02_04_jump']), 'mocap/bvh/rokoko_jesse_dance.bvh', 'mocap/bvh/fair_zombie.bvh'];

/** Foot Lock and the leg rig on real clips, as three.js plays them, and Foot Lock's speed. */
export async function run(): Promise<Row[]> {
  if (!existsSync(DATA))
    return [{ measure: 'real clips', value: 'skipped: ../shared/data is absent' }, ...measureSpeed()];
  const [straight, straightCmu, windingCmu, animated, others] = await Promise.all(
    [STRAIGHT, STRAIGHT_CMU, WINDING_CMU, ANIMATED, OTHERS].map(load),
  );
  const atRates = (takes: Take[]): Take[] =>
    takes.flatMap((take) => [1, 2, 4, 5].map((nth) => thinned(take, nth, 1)));
  const gaits = [...straight, ...atRates(straightCmu)];
  const all = [...straight, ...straightCmu, ...windingCmu, ...animated, ...others];
  const worstTrip = Math.max(...all.map((take) => roundTripCm(take, describeBody(take))));
  return [
    ...describeRepairs('captured walks and runs, travel scaled', gaits.flatMap(tryScaledTravel)),
    ...describeRepairs('the same in place, ground speed scaled', gaits.flatMap(tryScaledGround)),
    ...describeRepairs(
      'turns, jumps and uneven ground, travel scaled',
      atRates(windingCmu).flatMap(tryScaledTravel),
    ),
    ...describeRepairs('keyframed in-place cycles, ground speed scaled', animated.flatMap(tryScaledCycle)),
    ...describeHarm(all.map((take) => tryLock(take, take, describeBody(take)))),
    row(`extract and bake onto frozen legs, ${all.length} clips: worst joint`, worstTrip, 'cm', 0.05, 3),
    ...measureSpeed(),
  ];
}

async function load(files: string[]): Promise<Take[]> {
  return (
    await Promise.all(files.map(async (file) => selectTakes(await readAsset(join(DATA, file)))))
  ).flat();
}

function tryScaledTravel(take: Take): Trial[] {
  const body = describeBody(take);
  return SCALES.map((scale) => tryLock(take, withTravelScaled(take, body, scale), body, vec3.ZERO));
}

function tryScaledGround(take: Take): Trial[] {
  const body = describeBody(take);
  const ground = vec3.scale(travelVelocity(take, body), -1);
  return tryScaledSpeeds(
    withBodyMoved(take, body, (_, seconds) => vec3.scale(ground, seconds)),
    ground,
  );
}

function tryScaledCycle(take: Take): Trial[] {
  const { groundVelocity } = new Analysis(take);
  return vec3.length(groundVelocity) > 0 ? tryScaledSpeeds(take, groundVelocity) : [];
}

function tryScaledSpeeds(take: Take, ground: vec3.Vec3): Trial[] {
  const speed = vec3.length(ground) * take.space.cmPerUnit;
  return SCALES.map((scale) =>
    tryLock(take, take, describeBody(take), ground, { speedCmPerSecond: scale * speed }),
  );
}

function describeRepairs(name: string, trials: Trial[]): Row[] {
  const [worst, missed] = [
    trials.toSorted((a, b) => shareRemoved(a) - shareRemoved(b))[0],
    trials.filter((trial) => shareRemoved(trial) < 0.9),
  ];
  return [
    {
      measure: `${name}, ${trials.length} trials: added slide removed, at least`,
      value: `${Math.round(100 * shareRemoved(worst))}% (${worst.report.clip}); ${missed.length} under 90%`,
      target: { text: '90%', met: missed.length === 0 },
    },
    ...describeCommonHarm(trials),
    {
      measure: '  change in the height of a contact',
      value: `${largest(trials, ({ harm }) => harm.heightCm).toFixed(2)} cm`,
    },
  ];
}

function describeHarm(trials: Trial[]): Row[] {
  return [
    row(
      `untouched clips, ${trials.length}: increase in slide, at most`,
      largest(trials, slideIncrease),
      'cm/s',
      0.1,
    ),
    ...describeCommonHarm(trials),
    row(
      '  gap opened in a closed loop',
      largest(trials, ({ harm }) => harm.seamCm),
      'cm',
      0.05,
    ),
    row(
      '  change in the length of a leg',
      largest(trials, ({ harm }) => harm.lengthCm),
      'cm',
      0.01,
      3,
    ),
  ];
}

function describeCommonHarm(trials: Trial[]): Row[] {
  return [
    row(
      '  further sinking of a foot',
      largest(trials, ({ harm }) => harm.sinkCm),
      'cm',
      0.5,
    ),
    row(
      "  knee's peak angular acceleration, of 1.5 × the original's + 2°",
      100 * largest(trials, ({ harm }) => harm.kneeAccelerationShare),
      '%',
      100,
      0,
    ),
  ];
}

function largest(trials: Trial[], measure: (trial: Trial) => number): number {
  return Math.max(...trials.map(measure));
}

function row(measure: string, value: number, unit: string, limit: number, decimals = 2): Row {
  return {
    measure,
    value: `${value.toFixed(decimals)} ${unit}`,
    target: { text: `under ${limit} ${unit}`, met: value < limit },
  };
}

function measureSpeed(): Row[] {
  // Both lengths do the same number of frames in all, so that each pays its share of garbage collection.
  const [short, long] = [60.2, 602].map((seconds) => {
    const take = runnerTake({ seconds, rootMotion: true });
    const sliding = withTravelScaled(take, describeBody(take), 1.15);
    const runs = Math.round(602 / seconds);
    const times = Array.from({ length: 7 }, () =>
      cpuMicroseconds(() => {
        for (let run = 0; run < runs; run++) footLock(sliding, { syncIk: false });
      }),
    );
    return Math.min(...times) / runs;
  });
  return [
    {
      measure: 'processor time for a frame, on ten minutes of running',
      value: `${(long / (602 * 30)).toFixed(1)} µs`,
    },
    row('ten times the frames: time', long / short, '×', 11, 1),
  ];
}
