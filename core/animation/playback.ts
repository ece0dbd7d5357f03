import * as affine from '../math/affine.js';
import type { Affine } from '../math/affine.js';
import { IDENTITY, type Transform } from '../math/transform.js';
import { CHANNELS, slotOf, type Clip, type Numbers, type Track } from './clip.js';
import {
  composeMotion,
  holdMotion,
  buildMotion,
  relativeMotion,
  transformAt,
  type Motion,
} from './motion.js';
import { areSameTimes, boundingValues, sampleTrack } from './sampling.js';
import { isWithin } from './skeleton.js';
import type { Rig } from './take.js';

/** Up to this many frames, a playback is evaluated whole and remembered. That costs 80 bytes a frame and motion. */
const WHOLE_FRAMES = 8192;
/** A longer one is evaluated this many frames at a time, which bounds its memory and stays in the processor's cache. */
const WINDOW_FRAMES = 2048;

/**
 * A clip played on a rig at a list of times. A bone is evaluated when first asked for and then remembered,
 * so callers must not change the motions that they get. Bone -1 is component space itself.
 */
export class Playback {
  private locals = new Map<number, Motion>();
  private components = new Map<number, Motion>();
  private readonly matrices = new Map<number, Affine[]>();
  private readonly shears = new Map<number, boolean>();

  private constructor(
    readonly rig: Rig,
    readonly times: Numbers,
    /** By `slotOf`. */
    private readonly tracks: readonly (Track | undefined)[],
  ) {}

  static of(take: Rig & { readonly clip: Pick<Clip, 'tracks'> }, times: Numbers): Playback {
    return new Playback(take, times, slotted(new Array(3 * take.skeleton.length), take.clip.tracks));
  }

  /** One frame of the rest pose. */
  static atRest(rig: Rig): Playback {
    return new Playback(rig, new Float32Array(1), []);
  }

  /** The same playback with some tracks replaced. Bones that they do not move are not evaluated again. */
  with(tracks: readonly Track[]): Playback {
    const next = new Playback(this.rig, this.times, slotted(this.tracks.slice(), tracks));
    const changed = [...new Set(tracks.map((track) => track.bone))];
    for (const [bone, motion] of this.locals) if (!changed.includes(bone)) next.locals.set(bone, motion);
    for (const [bone, motion] of this.components) {
      if (!changed.some((above) => isWithin(this.rig.skeleton, bone, above)))
        next.components.set(bone, motion);
    }
    return next;
  }

  /** The same clip at other times. If they are equal to these, the two evaluate each bone only once between them. */
  at(times: Numbers): Playback {
    const next = new Playback(this.rig, times, this.tracks);
    if (areSameTimes(this.times, times)) {
      next.locals = this.locals;
      next.components = this.components;
    }
    return next;
  }

  /** Whether it has too many frames to be held whole. */
  get isLong(): boolean {
    return this.times.length > WHOLE_FRAMES;
  }

  /** Consecutive windows of this playback, each with the index of its first frame. */
  *windows(): Generator<[window: Playback, firstFrame: number]> {
    if (!this.isLong) return yield [this, 0];
    for (let first = 0; first < this.times.length; first += WINDOW_FRAMES) {
      yield [this.window(first, WINDOW_FRAMES), first];
    }
  }

  window(firstFrame: number, frames: number): Playback {
    if (firstFrame === 0 && frames >= this.times.length) return this;
    return new Playback(this.rig, this.times.subarray(firstFrame, firstFrame + frames), this.tracks);
  }

  /** The tracks that drive these bones. */
  tracksOn(...bones: number[]): Track[] {
    const tracks: Track[] = [];
    for (const bone of bones) {
      for (const channel of CHANNELS) {
        const track = this.tracks[slotOf({ bone, channel })];
        if (track) tracks.push(track);
      }
    }
    return tracks;
  }

  /** Relative to the parent. */
  local(bone: number): Motion {
    let motion = this.locals.get(bone);
    if (!motion) this.locals.set(bone, (motion = this.sample(bone)));
    return motion;
  }

  /** In component space. Under shear the position is exact and the rotation is the nearest one. */
  component(bone: number): Motion {
    let motion = this.components.get(bone);
    if (!motion) {
      const parent = bone < 0 ? -1 : this.rig.skeleton[bone].parent;
      if (parent < 0) motion = this.local(bone);
      else if (this.shearsChildren(parent))
        motion = buildMotion(this.times.length, (frame) => affine.toTransform(this.matrix(bone)[frame]));
      else {
        // Few local motions are asked for, so this one is composed in place and not kept.
        const kept = this.locals.get(bone);
        const local = kept ?? this.sample(bone);
        motion = composeMotion(this.component(parent), local, kept ? undefined : local);
      }
      this.components.set(bone, motion);
    }
    return motion;
  }

  /** In component space, with any shear. Slow: use it only where `shearsChildren` says so. */
  matrix(bone: number): Affine[] {
    let frames = this.matrices.get(bone);
    if (!frames) {
      const parent = bone < 0 ? -1 : this.rig.skeleton[bone].parent;
      const above = this.shearsChildren(parent) ? this.matrix(parent) : undefined;
      const motion = above ? this.local(bone) : this.component(bone);
      frames = Array.from(this.times, (_, frame) => {
        const own = affine.fromTransform(transformAt(motion, frame));
        return above ? affine.multiply(above[frame], own) : own;
      });
      this.matrices.set(bone, frames);
    }
    return frames;
  }

  /** Whether what hangs from this bone needs matrices: it or an ancestor is scaled unevenly, or mirrored. */
  shearsChildren(bone: number): boolean {
    if (bone < 0) return false;
    let shears = this.shears.get(bone);
    if (shears === undefined) {
      const needsMatrices = this.rig.space.scaling === 'matrix' ? isUneven : isMirrored;
      const { parent, rest } = this.rig.skeleton[bone];
      const track = this.tracks[slotOf({ bone, channel: 'scale' })];
      shears =
        this.shearsChildren(parent) || needsMatrices(track ? boundingValues(track, this.times) : rest.scale);
      this.shears.set(bone, shears);
    }
    return shears;
  }

  /** The local motion that puts a child of `parent` at `target`, which is in component space. */
  relativeTo(parent: number, target: Motion): Motion {
    if (!this.shearsChildren(parent)) return relativeMotion(this.component(parent), target);
    const above = this.matrix(parent);
    return buildMotion(above.length, (frame) =>
      affine.fitChild(above[frame], affine.fromTransform(transformAt(target, frame))),
    );
  }

  private sample(bone: number): Motion {
    const motion = holdMotion(this.times.length, bone < 0 ? IDENTITY : this.rig.skeleton[bone].rest);
    if (bone >= 0) for (const track of this.tracksOn(bone)) sampleTrack(motion, track, this.times);
    return motion;
  }
}

/** Every bone's rest transform in component space. */
export function restPose(rig: Rig): Transform[] {
  const rest = Playback.atRest(rig);
  return rig.skeleton.map((_, bone) => transformAt(rest.component(bone), 0));
}

function slotted(slots: (Track | undefined)[], tracks: readonly Track[]): (Track | undefined)[] {
  for (const track of tracks) slots[slotOf(track)] = track;
  return slots;
}

function isUneven(scales: ArrayLike<number>): boolean {
  for (let at = 0; at < scales.length; at += 3) {
    const spread = Math.abs(scales[at] - scales[at + 1]) + Math.abs(scales[at] - scales[at + 2]);
    // Exporters leave noise of a few parts in a million on scales that are meant to be even.
    if (scales[at] < 0 || spread > 1e-5 * scales[at]) return true;
  }
  return false;
}

function isMirrored(scales: ArrayLike<number>): boolean {
  for (let at = 0; at < scales.length; at++) if (scales[at] < 0) return true;
  return false;
}
