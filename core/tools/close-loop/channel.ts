import type { Analysis } from '../../analysis/analysis.js';
import { changesLevel, TRAVEL_GAPS } from '../../analysis/loop.js';
import { emptyTrack, isMoving, type Numbers, type Track } from '../../animation/clip.js';
import { rotationAt, scaleAt } from '../../animation/motion.js';
import { Playback } from '../../animation/playback.js';
import { sampleKeys, valueKind } from '../../animation/sampling.js';
import { isWithin, lineage } from '../../animation/skeleton.js';
import { bakeTimes } from '../../animation/timeline.js';
import * as quat from '../../math/quat.js';
import type { Quat } from '../../math/quat.js';
import { toDegrees } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import type { Vec3 } from '../../math/vec3.js';

/** Keys this close are one, rounded in two ways. There is no velocity between them. */
export const SAME_SECONDS = 1e-4;
/** A scale that differs by 1 counts as this many centimetres. */
const SCALE_CM = 100;

/** One track's keys, which can be compared and nudged in the same way whatever their channel. */
export class LoopChannel {
  /** The turn that the bone makes over one cycle, in its parent's space. */
  turn: Quat = quat.IDENTITY;
  /** The part of the way from the first key to the last that is travel, and no gap. */
  travel: Vec3 = vec3.ZERO;
  private readonly values: Float64Array;

  /** @param unit Degrees to a radian, or centimetres to a unit of the parent's space. */
  constructor(
    readonly track: Track,
    readonly times: Numbers,
    readonly unit: number,
  ) {
    this.values = sampleKeys(track, valueKind(track.channel), times);
  }

  get last(): number {
    return this.times.length - 1;
  }

  /** From one key to another along the parent's axes. A rotation is its axis scaled by its angle. */
  change(from: number, to: number): Vec3 {
    return this.track.channel === 'rotation'
      ? quat.toVector(quat.multiply(this.rotation(to), quat.invert(this.rotation(from))))
      : vec3.subtract(this.vector(to), this.vector(from));
  }

  /** From one key to the next, a second. */
  velocity(key: number): Vec3 {
    return vec3.scale(this.change(key, key + 1), 1 / (this.times[key + 1] - this.times[key]));
  }

  /** What the last key must be nudged by to be the first, one cycle on. */
  gap(): Vec3 {
    return this.track.channel === 'rotation'
      ? quat.toVector(
          quat.multiply(quat.multiply(this.turn, this.rotation(0)), quat.invert(this.rotation(this.last))),
        )
      : vec3.add(this.change(this.last, 0), this.travel);
  }

  nudge(key: number, by: Vec3): void {
    if (this.track.channel === 'rotation')
      this.values.set(quat.multiply(quat.fromVector(by), this.rotation(key)), 4 * key);
    else this.values.set(vec3.add(this.vector(key), by), 3 * key);
  }

  toTrack(): Track {
    const { bone, channel, interpolation } = this.track;
    const track = emptyTrack(bone, channel, this.times);
    if (channel !== 'rotation') track.values.set(this.values);
    else
      this.times.forEach((_, key) =>
        quat.storeKey(track.values, 4 * key, ...quat.normalize(this.rotation(key))),
      );
    return interpolation === 'step' ? { ...track, interpolation } : track;
  }

  rotation(key: number): Quat {
    return quat.keyAt(this.values, 4 * key);
  }

  private vector(key: number): Vec3 {
    return [this.values[3 * key], this.values[3 * key + 1], this.values[3 * key + 2]];
  }
}

/** The clip's moving tracks, one at a time to bound memory, each with the travel and the turn that it keeps. */
export function* readChannels(analysis: Analysis): Generator<LoopChannel> {
  const { take, grid, humanoid: body, axes, sizeCm, thresholds } = analysis;
  const { skeleton, clip, space } = take;
  const ends = Playback.of(take, Float64Array.of(grid.start, grid.end));
  const climbs = changesLevel({ take, body, grid, sizeCm, thresholds });
  const moving = clip.tracks.filter(isMoving);
  const mayCarry = (bone: number): boolean =>
    body
      ? bone === body.hips || !isWithin(skeleton, bone, body.hips)
      : lineage(skeleton, skeleton[bone].parent).every(
          (above) => !moving.some((track) => track.bone === above),
        );
  for (const track of moving) {
    const { bone, channel } = track;
    const parent = ends.component(skeleton[bone].parent);
    const cm = Math.abs(scaleAt(parent, 0)[0]) * space.cmPerUnit;
    const all = bakeTimes(clip, [track]);
    const times = all.filter(
      (time, key) =>
        time > grid.start - SAME_SECONDS &&
        time < grid.end + SAME_SECONDS &&
        !(all[key + 1] - time < SAME_SECONDS),
    );
    const read = new LoopChannel(
      track,
      times.length === all.length ? all : times,
      { rotation: toDegrees(1), translation: cm, scale: SCALE_CM }[channel],
    );
    if (channel !== 'scale' && mayCarry(bone)) {
      const isRoot = body?.root !== undefined && isWithin(skeleton, body.root, bone);
      const up = quat.rotate(quat.invert(rotationAt(parent, 0)), axes.up);
      const local = ends.local(bone);
      const angle = quat.twistAngle(
        quat.multiply(rotationAt(local, 1), quat.invert(rotationAt(local, 0))),
        up,
      );
      const turns = isRoot || toDegrees(Math.abs(angle)) > TRAVEL_GAPS * thresholds.loopDegrees;
      if (turns) read.turn = quat.fromAxisAngle(up, angle);
      const net = read.change(0, read.last);
      const way = climbs ? net : vec3.reject(net, up);
      const travels = turns || vec3.length(way) * cm > TRAVEL_GAPS * thresholds.loopDistance * sizeCm;
      if (channel === 'translation') read.travel = isRoot ? net : travels ? way : vec3.ZERO;
    }
    yield read;
  }
}
