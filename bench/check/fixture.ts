import { withTracks, type Channel, type Clip, type Numbers, type Track } from '../../core/animation/clip.js';
import {
  buildMotion,
  positionAt,
  bakeTracks,
  transformAt,
  type Motion,
} from '../../core/animation/motion.js';
import { Playback } from '../../core/animation/playback.js';
import type { Bone } from '../../core/animation/skeleton.js';
import type { Take } from '../../core/animation/take.js';
import type { Body } from '../../core/humanoid/body.js';
import { describeBody } from '../../core/humanoid/describe.js';
import { findTopBone } from '../../core/humanoid/pose.js';
import * as quat from '../../core/math/quat.js';
import { clamp, toRadians } from '../../core/math/scalar.js';
import { ease } from '../../core/math/series.js';
import type { Transform } from '../../core/math/transform.js';
import * as vec3 from '../../core/math/vec3.js';
import type { Vec3 } from '../../core/math/vec3.js';
import { createClipContext, type CheckOptions } from '../../core/checks/context.js';

export type Frames = readonly [first: number, last: number];

/** A damaged take, and where a checker should find the damage. */
export interface Injected {
  readonly take: Take;
  /** Any of them is right. None means that no bone is at fault. */
  readonly bones: readonly number[];
  readonly frames?: Frames;
  /** What the checker must be told of the take's surroundings. */
  readonly options?: CheckOptions;
  /** What was done, for the list of misses. */
  readonly note: string;
}

/** Undefined where the clip has no place for this fault: no planted foot to slide, no loop to break. */
export type Injector = (fixture: Fixture) => Injected | undefined;

/** A humanoid's take, with seeded chance and the means to damage it. */
export class Fixture {
  readonly body: Body;
  readonly playback: Playback;
  readonly frameRate: number;
  readonly last: number;
  /** What a centimetre on an adult is on this body, in units. */
  readonly cm: number;

  constructor(
    readonly take: Take,
    readonly random: () => number,
  ) {
    const { playback, frameRate } = createClipContext(take, {});
    const body = describeBody(take);
    [this.body, this.playback, this.frameRate, this.last] = [
      body,
      playback,
      frameRate,
      playback.times.length - 1,
    ];
    const height = vec3.dot(body.referencePose[findTopBone(body)].translation, body.up) - body.ground;
    this.cm = Math.max(height / 160, body.legLength / 90);
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.random();
  }

  pick<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.random() * choices.length)];
  }

  direction(): Vec3 {
    const [z, around] = [this.between(-1, 1), this.between(0, 2 * Math.PI)];
    return [Math.sqrt(1 - z * z) * Math.cos(around), Math.sqrt(1 - z * z) * Math.sin(around), z];
  }

  levelDirection(): Vec3 {
    return vec3.normalize(vec3.reject(this.direction(), this.body.up));
  }

  /** A range of so many seconds somewhere within `[first, last]`, or all of that if it is shorter. */
  span(leastSeconds: number, mostSeconds: number, [first, last]: Frames = [0, this.last]): Frames {
    const length = Math.min(
      Math.round(this.between(leastSeconds, mostSeconds) * this.frameRate),
      last - first,
    );
    const start = first + Math.round(this.random() * (last - first - length));
    return [start, start + length];
  }

  position(bone: number, frame: number): Vec3 {
    return positionAt(this.playback.component(bone), frame);
  }

  /** The take with one channel of a bone keyed anew on every frame. */
  edited(
    bone: number,
    channel: Channel,
    edit: (local: Transform, frame: number) => Partial<Transform>,
  ): Take {
    const local = this.playback.local(bone);
    const motion = buildMotion(this.last + 1, (frame) => ({
      ...transformAt(local, frame),
      ...edit(transformAt(local, frame), frame),
    }));
    return this.keyed(bone, motion, [channel]);
  }

  keyed(bone: number, local: Motion, channels?: readonly Channel[]): Take {
    return {
      ...this.take,
      clip: withTracks(this.take.clip, bakeTracks(bone, this.playback.times, local, channels)),
    };
  }

  /** Moves a bone, and all below it, by a vector of component space. */
  shifted(bone: number, offsetAt: (frame: number) => Vec3): Take {
    const motion = this.playback.component(bone);
    const moved = buildMotion(this.last + 1, (frame) => ({
      ...transformAt(motion, frame),
      translation: vec3.add(positionAt(motion, frame), offsetAt(frame)),
    }));
    return this.keyed(bone, this.playback.relativeTo(this.take.skeleton[bone].parent, moved), [
      'translation',
    ]);
  }

  /** Rotates a bone about one of its own axes. */
  rotated(bone: number, axis: Vec3, degreesAt: (frame: number) => number): Take {
    return this.edited(bone, 'rotation', ({ rotation }, frame) => ({
      rotation: quat.multiply(rotation, quat.fromAxisAngle(axis, toRadians(degreesAt(frame)))),
    }));
  }

  withBone(bone: number, change: Partial<Bone>): Take {
    const { skeleton } = this.take;
    return { ...this.take, skeleton: skeleton.with(bone, { ...skeleton[bone], ...change }) };
  }

  withClip(change: Partial<Clip>): Take {
    return { ...this.take, clip: { ...this.take.clip, ...change } };
  }

  without(bones: readonly number[]): Take {
    return this.withClip({ tracks: this.take.clip.tracks.filter(({ bone }) => !bones.includes(bone)) });
  }

  /** A fixture with one more bone, which is the skeleton's last. It keeps with `leader` by its own keys. */
  withFollower(name: string, parent: number, leader: number): Fixture {
    const rest = Playback.atRest(this.take);
    const [atRest, played] = [rest, this.playback].map((view) =>
      view.relativeTo(parent, view.component(leader)),
    );
    const { skeleton } = this.take;
    const bone: Bone = { name, parent, rest: transformAt(atRest, 0), kind: 'joint' };
    return new Fixture(
      { ...this.keyed(skeleton.length, played), skeleton: [...skeleton, bone] },
      this.random,
    );
  }
}

/** Each of the take's tracks, with a key at each of these times and no other. */
export function rekeyTracks(take: Take, times: Numbers): Track[] {
  const playback = Playback.of(take, times);
  return take.clip.tracks.flatMap(({ bone, channel }) =>
    bakeTracks(bone, times, playback.local(bone), [channel]),
  );
}

/** From 0 to 1 over the frames, at a steady rate. */
export function ramp(frame: number, [first, last]: Frames): number {
  return clamp((frame - first) / Math.max(last - first, 1), 0, 1);
}

/** 1 over the middle half of the frames, easing from 0 and back to it. */
export function swell(frame: number, frames: Frames): number {
  return ease(Math.min(4 * ramp(frame, frames), 4 - 4 * ramp(frame, frames)));
}
