import * as quat from '../../math/quat.js';
import { clamp } from '../../math/scalar.js';
import { ease } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';
import type { LoopChannel } from './channel.js';

/** A smaller gap is closed already, in degrees or centimetres. */
const CLOSED = { rotation: 0.02, translation: 0.004, scale: 0.004 };
/** A gap of this many times that comes from a cut, so the velocities on its two sides have nothing to do with each other. */
const CUT = 25;
/** A change of velocity is a fault if it is this many times any other in the channel, and this many closed gaps a second. */
const STANDS_OUT = { times: 1.2, gaps: 200 };
/**
 * Velocities are drawn together over `seconds` on each side of the seam. A large difference gets only the time in which
 * it covers `sweep` degrees or centimetres, since a longer one moves the pose more.
 */
const VELOCITY = { seconds: 0.2, sweep: 60 };
/** This share of a channel's largest change of velocity is a usual one. */
const USUAL_SHARE = 0.5;
/** A pass also calms the frames beside the seam, against which the seam may then stand out again. */
const MOST_PASSES = 6;
/** Fewer keys have no velocity to speak of. */
const LEAST_KEYS = 5;

export function isOpen(channel: LoopChannel, times = 1): boolean {
  return vec3.length(channel.gap()) * channel.unit > times * CLOSED[channel.track.channel];
}

/** Closes the channel's seam in pose and in velocity. False if it had none. */
export function closeSeam(channel: LoopChannel, blendSeconds: number): boolean {
  const [wasOpen, wasCut] = [isOpen(channel), isOpen(channel, CUT)];
  const isSmooth = channel.track.interpolation !== 'step' && channel.times.length >= LEAST_KEYS;
  if (wasOpen && !(isSmooth && replaceStrayEnd(channel))) fadeGap(channel, blendSeconds);
  if (!isSmooth || !(wasCut || hasKink(channel))) return wasOpen;
  fadeKink(channel);
  for (let pass = 1; pass < MOST_PASSES && hasKink(channel); pass++) fadeKink(channel);
  return true;
}

/** The first frame stays as it is, since other clips blend into that pose. */
export function fadeGap(channel: LoopChannel, blendSeconds: number): void {
  const { times, last } = channel;
  const gap = channel.gap();
  const seconds = Math.min(blendSeconds, times[last] - times[0]);
  for (let key = last; key > 0 && times[last] - times[key] < seconds; key--)
    channel.nudge(key, vec3.scale(gap, ease(1 - (times[last] - times[key]) / seconds)));
}

/** Gives a last key that was added, and so holds still, the step that lies between those on its two sides. */
export function continueMotion(channel: LoopChannel): void {
  const { times, last, turn } = channel;
  if (last < 3) return;
  const velocity = vec3.lerp(channel.velocity(last - 2), quat.rotate(turn, channel.velocity(0)), 0.5);
  channel.nudge(last, vec3.scale(velocity, times[last] - times[last - 1]));
}

/** By how much the change of velocity at the seam exceeds any within the clip, in degrees or centimetres a second. */
export function measureKink(channel: LoopChannel): number {
  if (channel.track.interpolation === 'step' || channel.times.length < LEAST_KEYS) return 0;
  return (
    Math.max(vec3.length(acrossSeam(channel)) - largestChange(channel, 1, channel.last - 1), 0) * channel.unit
  );
}

function hasKink(channel: LoopChannel): boolean {
  const kink = vec3.length(acrossSeam(channel));
  return (
    kink * channel.unit > STANDS_OUT.gaps * CLOSED[channel.track.channel] &&
    kink > STANDS_OUT.times * largestChange(channel, 1, channel.last - 1)
  );
}

/** Where one end key alone is off the curve, and the other end's pose is on it, only that key changes. */
function replaceStrayEnd(channel: LoopChannel): boolean {
  const { times, last, turn } = channel;
  const usual = STANDS_OUT.times * largestChange(channel, 2, last - 2);
  const gap = channel.gap();
  const ends = [
    { key: last, next: last - 1, by: gap },
    { key: 0, next: 1, by: quat.rotate(quat.invert(turn), vec3.scale(gap, -1)) },
  ];
  const stray = ends.find(({ key, next, by }) => {
    const now = changeAt(channel, next);
    const replaced = vec3.addScaled(now, by, 1 / Math.abs(times[key] - times[next]));
    return vec3.length(now) > usual && vec3.length(replaced) < vec3.length(now) / 2;
  });
  if (stray) channel.nudge(stray.key, stray.by);
  return stray !== undefined;
}

/**
 * Both sides are slowed to the slowest velocity that lies between theirs, so that neither overshoots: a knee that snaps
 * straight at the seam must not bend backward. A swinging limb changes its velocity on every frame, so the seam keeps as
 * much of a change as its neighbours have, or as is usual in the clip. The cubic leaves the end keys where they are.
 */
function fadeKink(channel: LoopChannel): void {
  const { times, last, turn } = channel;
  const kink = acrossSeam(channel);
  const squared = vec3.dot(kink, kink);
  if (squared === 0) return;
  const natural = vec3.lerp(quat.rotate(turn, changeAt(channel, 1)), changeAt(channel, last - 1), 0.5);
  const usual = (USUAL_SHARE * largestChange(channel, 1, last - 1)) / Math.sqrt(squared);
  const excess = vec3.scale(kink, 1 - Math.min(Math.max(vec3.dot(natural, kink) / squared, usual), 1));
  const arrivingShare = clamp(-vec3.dot(channel.velocity(last - 1), kink) / squared, 0, 1);
  const sides = [
    { end: 0, sense: 1, slope: quat.rotate(quat.invert(turn), vec3.scale(excess, arrivingShare - 1)) },
    { end: last, sense: -1, slope: vec3.scale(excess, -arrivingShare) },
  ];
  for (const { end, sense, slope } of sides) {
    const away = (key: number): number => Math.abs(times[key] - times[end]);
    const step = away(end + sense);
    const wanted = Math.min(VELOCITY.seconds, VELOCITY.sweep / (vec3.length(slope) * channel.unit));
    const seconds = Math.min(Math.max(wanted, 3 * step), away(last - end - sense));
    const bump = (time: number): number => time * (1 - time / seconds) ** 2;
    for (let key = end + sense; away(key) < seconds; key += sense)
      channel.nudge(key, vec3.scale(slope, (bump(away(key)) * step) / bump(step)));
  }
}

/** From the velocity into the last key to that out of the first. */
function acrossSeam(channel: LoopChannel): Vec3 {
  return vec3.subtract(quat.rotate(channel.turn, channel.velocity(0)), channel.velocity(channel.last - 1));
}

function changeAt(channel: LoopChannel, key: number): Vec3 {
  return vec3.subtract(channel.velocity(key), channel.velocity(key - 1));
}

function largestChange(channel: LoopChannel, firstKey: number, lastKey: number): number {
  let largest = 0;
  for (let key = firstKey, before = channel.velocity(key - 1); key <= lastKey; key++) {
    const after = channel.velocity(key);
    largest = Math.max(largest, vec3.distance(after, before));
    before = after;
  }
  return largest;
}
