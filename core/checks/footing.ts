import { Playback } from '../animation/playback.js';
import { applyEdits } from '../animation/transaction.js';
import { SIDES } from '../humanoid/body.js';
import { onFloor } from '../humanoid/reference-pose.js';
import { quantile } from '../math/scalar.js';
import { analyseGait, type Gait } from '../analysis/contacts/gait.js';
import { soleHeights } from '../analysis/contacts/paths.js';
import { legTimes } from '../analysis/leg-bones.js';
import { footLock } from '../solvers/foot-lock/foot-lock.js';
import type { ClipContext, Humanoid } from './context.js';

/** A clip's gait as Foot Lock sees it, so that what one reports the other repairs. */
export interface Footing {
  readonly gait: Gait;
  /** In leg lengths above the rig's ground: the level that the clip itself walks on. */
  readonly level: number;
  /** The gait on that level. A clip that is far off the ground has plants only there. */
  readonly gaitOnLevel: Gait;
  readonly legCm: number;
}

/** Contacts are found up to about twice this many leg lengths from the ground. */
const NEAR_GROUND = 0.05;

type Subject = Humanoid<ClipContext>;

export const footingOf = oncePerClip(({ take, body }): Footing => {
  const playback = Playback.of(take, legTimes(take, body));
  const gait = analyseGait(playback, body, take.contacts);
  const [left, right] = SIDES.map((side) => soleHeights(gait.clip[side]));
  const lowest = left.map((height, frame) => Math.min(height, right[frame]));
  const usual = quantile(lowest, 0.2);
  const level = Math.abs(usual) > NEAR_GROUND ? usual : 0;
  const gaitOnLevel = level === 0 ? gait : analyseGait(playback, onFloor(body, level), take.contacts);
  return { gait, level, gaitOnLevel, legCm: body.legLength * take.space.cmPerUnit };
});

/** The clip as Foot Lock would leave it. A finding names that repair only if it has been seen to work. */
export const afterFootLock = oncePerClip((subject): Subject => {
  const take = { ...subject.take, fingerprint: '' };
  const locked = applyEdits(take, footLock(take, { body: subject.body, syncIk: false }).edits);
  return { ...subject, take: locked, playback: Playback.of(locked, subject.playback.times) };
});

/** Several checks ask the same of one clip. */
function oncePerClip<T>(compute: (subject: Subject) => T): (subject: Subject) => T {
  const known = new WeakMap<Playback, T>();
  return (subject) => {
    if (!known.has(subject.playback)) known.set(subject.playback, compute(subject));
    return known.get(subject.playback)!;
  };
}
