import type { Analysis } from '../../analysis/analysis.js';
import type { Gait } from '../../analysis/contacts/gait.js';
import { withTracks, type Track } from '../../animation/clip.js';
import { replacing } from '../../animation/transaction.js';
import { SIDES } from '../../humanoid/body.js';
import { minMax } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import { planFeet, planLock, type FeetPlan, type LockPlan, type PlanOptions, type Rises } from './plan.js';
import { MAX_DROP } from './reach.js';
import { measurePlantError } from './slip.js';
import { placeLegs } from './solve.js';

export interface LockSettings {
  readonly stretch: boolean;
  readonly speedCmPerSecond?: number;
  readonly rises?: Rises;
}

/** One analysis of the contacts, and what holding them asks of the feet. */
export interface Pass {
  readonly analysis: Analysis;
  readonly gait: Gait;
  readonly options: PlanOptions;
  readonly feet: FeetPlan;
}

export interface Lock {
  readonly tracks: readonly Track[];
  /** Of the take as it came. */
  readonly first: Analysis;
  /** On the take with `tracks`: what another Foot Lock would find. */
  readonly last: Pass;
}

interface Solved {
  readonly solved: Track[];
  readonly after: Analysis;
}

/**
 * A pass is kept only if it takes this much slip, in leg lengths, out of some plant. Later passes go on to a finer
 * limit than it takes to start, so that the rounding of a file cannot give the next run something to do.
 */
const MIN_GAIN = { first: 0.002, later: 0.0015 };
const MAX_PASSES = 12;

/**
 * Locks until the result, analysed afresh, needs nothing more. One pass is not enough for that: once a foot is held,
 * its contact may be found longer, or the ground's speed a little different.
 */
export function lockUntilStill(analysis: Analysis, { rises, ...settings }: LockSettings): Lock {
  let last = planPass(analysis, { ...settings, rises });
  const mustRise = rises && SIDES.some((side) => rises[side].some((rise) => Math.abs(rise) > MIN_GAIN.first));
  let tracks: readonly Track[] = [];
  let dropped = 0;
  // Contacts that were given, as by a retarget, do not change with the result.
  const maxPasses = last.gait.isKnown ? 1 : MAX_PASSES;
  for (let count = 0; count < maxPasses; count++) {
    const minGain = count > 0 ? MIN_GAIN.later : mustRise ? 0 : MIN_GAIN.first;
    const plan = planLegs(last, minGain);
    if (!plan) break;
    dropped += minMax(plan.drop)[1];
    if (count > 0 && dropped > MAX_DROP) break;
    const result = count > 0 ? touchUp(last, plan, settings) : solvePass(last, plan, minGain);
    if (!result) break;
    const { solved, after } = result;
    tracks = withTracks({ name: '', tracks }, solved).tracks;
    last.analysis.release();
    last = planPass(after, settings);
  }
  return { tracks, first: analysis, last };
}

/** A full pass decides whether to go on, since that is what the next run would try. A gentler one is kept if it gains too. */
function touchUp(pass: Pass, plan: LockPlan, settings: LockSettings): Solved | undefined {
  // Only its tracks are held meanwhile: the analysis of a long take is large.
  const full = solvePass(pass, plan, MIN_GAIN.later)?.solved;
  if (!full) return undefined;
  const gentle = planPass(pass.analysis, settings, true);
  const gentlePlan = planLegs(gentle, MIN_GAIN.later);
  const gentler = gentlePlan && solvePass(gentle, gentlePlan, MIN_GAIN.later);
  return gentler ?? { solved: full, after: pass.analysis.after(replacing(full)) };
}

function planPass(
  analysis: Analysis,
  { stretch, speedCmPerSecond, rises }: LockSettings,
  isTouchUp = false,
): Pass {
  let { gait } = analysis;
  if (speedCmPerSecond !== undefined) {
    const direction = vec3.normalize(gait.groundVelocity);
    gait = { ...gait, groundVelocity: vec3.scale(direction, speedCmPerSecond / analysis.legCm) };
  }
  const options = { mayStretch: stretch, isTouchUp, rises };
  return { analysis, gait, options, feet: planFeet(gait, options) };
}

/** Undefined where no plant has `minGain` to give. */
function planLegs({ analysis, gait, feet, options }: Pass, minGain: number): LockPlan | undefined {
  return SIDES.every((side) => feet[side].worstError < minGain)
    ? undefined
    : planLock(gait, analysis.body, feet, options);
}

/** The pass's tracks and the analysis of their result, or undefined if they gain too little. */
function solvePass(pass: Pass, plan: LockPlan, minGain: number): Solved | undefined {
  const { analysis, gait } = pass;
  const solved = placeLegs(analysis, gait, plan);
  const after = analysis.after(replacing(solved));
  return minGain === 0 || measureGain(pass, after) >= minGain ? { solved, after } : undefined;
}

/** The most slip that the pass took out of any one plant, by playing its keys. */
function measureGain({ gait, feet }: Pass, after: Analysis): number {
  let gain = 0;
  for (const side of SIDES) {
    for (const plant of feet[side].held)
      gain = Math.max(
        gain,
        measurePlantError(gait, side, plant, gait.clip) - measurePlantError(gait, side, plant, after.paths),
      );
  }
  return gain;
}
