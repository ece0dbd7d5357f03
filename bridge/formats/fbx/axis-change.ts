import type { Clip, Track } from '../../../core/animation/clip.js';
import type { Bone } from '../../../core/animation/skeleton.js';
import type { Transform } from '../../../core/math/transform.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import { withLazyKeys } from './lazy.js';

/** Describes bones and clips with some axes reversed, and in another unit. Reversing twice gives them back. */
export class AxisChange {
  private readonly factors: { readonly translation: Vec3; readonly rotation: readonly number[] };

  /** @param signs -1 for each axis to reverse. */
  constructor(signs: Vec3, lengthFactor = 1) {
    // A mirror also reverses the sense of every rotation.
    const rotation = [...vec3.scale(signs, signs[0] * signs[1] * signs[2]), 1];
    this.factors = { translation: vec3.scale(signs, lengthFactor), rotation };
  }

  convertBone<Converted extends Bone>(bone: Converted): Converted {
    const { rest, bind } = bone;
    return { ...bone, rest: this.convertTransform(rest), ...(bind && { bind: this.convertTransform(bind) }) };
  }

  convertClip(clip: Clip): Clip {
    return { ...clip, tracks: clip.tracks.map((track) => this.convertTrack(track)) };
  }

  private convertTrack(track: Track): Track {
    const { bone, channel } = track;
    const factors = channel === 'scale' ? [] : this.factors[channel];
    if (factors.every((factor) => factor === 1)) return track;
    return withLazyKeys({ bone, channel }, () => ({
      ...track,
      values: track.values.map((value, at) => value * factors[at % factors.length]),
    }));
  }

  private convertTransform({ translation, rotation: [x, y, z, w], scale }: Transform): Transform {
    const signs = this.factors.rotation;
    return {
      translation: vec3.multiply(translation, this.factors.translation),
      rotation: [x * signs[0], y * signs[1], z * signs[2], w],
      scale,
    };
  }
}
