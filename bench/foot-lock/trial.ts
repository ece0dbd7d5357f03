import { Vector3 } from 'three';
import type { Take } from '../../core/animation/take.js';
import { bakeTimes } from '../../core/animation/timeline.js';
import { applyEdits } from '../../core/animation/transaction.js';
import type { Body } from '../../core/humanoid/body.js';
import * as vec3 from '../../core/math/vec3.js';
import type { Vec3 } from '../../core/math/vec3.js';
import { footLock, type FootLockOptions } from '../../core/solvers/foot-lock/foot-lock.js';
import type { FootLockReport } from '../../schemas/generated/foot-lock-report.js';
import { labelContacts, LABELLINGS, measureHarm, measureSlide, playLegs, type Harm } from './judge.js';

export interface Trial {
  readonly report: FootLockReport;
  readonly harm: Harm;
  /** In cm/s, for each labelling that finds a contact. */
  readonly slides: {
    readonly labelling: string;
    readonly untouched: number;
    readonly faulty: number;
    readonly locked: number;
  }[];
}

/**
 * Locks `faulty`, and judges it over the contacts of `untouched`.
 * @param ground The ground's velocity under `untouched`, in component space. The others are judged against the
 * velocity that Foot Lock reports.
 */
export function tryLock(
  untouched: Take,
  faulty: Take,
  body: Body,
  ground?: Vec3,
  options: FootLockOptions = {},
): Trial {
  const { report, edits } = footLock(faulty, options);
  const times = bakeTimes(untouched.clip);
  const [was, bad, now] = [untouched, faulty, applyEdits(faulty, edits)].map((take) =>
    playLegs(take, body, times),
  );
  const reported = new Vector3(...report.groundVelocityCmPerSecond);
  const known = ground ? new Vector3(...vec3.scale(ground, untouched.space.cmPerUnit)) : reported;
  const labels = Object.entries(LABELLINGS).map(([labelling, [speed, height]]) => ({
    labelling,
    frames: labelContacts(was, known, speed, height),
  }));
  const slides = labels
    .filter(({ frames }) => frames.flat().length > 0)
    .map(({ labelling, frames }) => ({
      labelling,
      untouched: measureSlide(was, frames, known),
      faulty: measureSlide(bad, frames, reported),
      locked: measureSlide(now, frames, reported),
    }));
  return { report, harm: measureHarm(bad, now, labels[1].frames), slides };
}

/** The share of the added slide that was removed, by the labelling that shows the least. Above 1, some of the clip's own went too. */
export function shareRemoved({ slides }: Trial): number {
  const worsened = slides.filter(({ untouched, faulty }) => faulty > untouched + 0.5);
  return Math.min(
    ...worsened.map(({ untouched, faulty, locked }) => (faulty - locked) / (faulty - untouched)),
  );
}

/**
 * How much more the feet slide than they did, in cm/s, by the two speed rules. The height rule is left out: it takes a
 * low step for a contact, and such a step rightly gets faster when the contacts on both sides of it are held.
 */
export function slideIncrease({ slides }: Trial): number {
  const planted = slides.filter(({ labelling }) => labelling !== 'byHeight');
  return Math.max(0, ...planted.map(({ untouched, locked }) => locked - untouched));
}
