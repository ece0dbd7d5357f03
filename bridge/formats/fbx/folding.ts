import { CHANNELS, emptyTrack, type Channel, type Clip, type Track } from '../../../core/animation/clip.js';
import { buildMotion, storeKeys, transformAt } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import { lineage, type Skeleton } from '../../../core/animation/skeleton.js';
import type { Rig, Space } from '../../../core/animation/take.js';
import { bakeTimes } from '../../../core/animation/timeline.js';
import * as affine from '../../../core/math/affine.js';
import type { Affine } from '../../../core/math/affine.js';
import type { Allowance } from './allowance.js';
import { areFinite, outOfRange } from './finite.js';
import { fold, place, SCENE_PLACEMENT, type Placement, type Remedy } from './inheritance.js';
import { withLazyKeys } from './lazy.js';
import type { Model } from './models.js';

/** Exporters leave noise of this size on scales that are meant to be 1, or even. */
const NOISE = 2e-5;
/** Fitting a bone under shear takes about as long as baking this many keys. */
const REFIT_COST = 20;

export const REMEDY_CHANNELS: Readonly<Record<Remedy, readonly Channel[]>> = {
  none: [],
  rescale: ['scale'],
  refit: CHANNELS,
};

/** A rig with its tracks by bone, in the file's terms or in plain ones. */
export interface Animated extends Rig {
  readonly tracks: readonly (readonly Track[] | undefined)[];
}

/**
 * The rule that the scene is given in. Unreal exports every node as RrSs, which is the core's per-axis rule, so those
 * files need no folding. All others are folded to matrices.
 */
export function findScaling(models: readonly Model[]): Space['scaling'] {
  const children = models.filter(({ parent }) => parent >= 0);
  return children.length > 0 && children.every(({ inheritance }) => inheritance === 'per-axis')
    ? 'per-axis'
    : 'matrix';
}

export function groupByBone<OnBone extends Pick<Track, 'bone'>>(tracks: readonly OnBone[]): OnBone[][] {
  const byBone: OnBone[][] = [];
  for (const track of tracks) (byBone[track.bone] ??= []).push(track);
  return byBone;
}

/**
 * Converts tracks between the file's inherit types and the one rule of the rig's space, a bone at a time.
 * It looks only at a bone's ancestors, so the curves of other bones stay packed.
 */
export class Folding {
  private readonly remedies: Remedy[] = [];
  private readonly scalings: { isScaled: boolean; needsRefit: boolean }[] = [];

  constructor(
    private readonly models: readonly Model[],
    private readonly inFile: Animated,
  ) {}

  findRemedy(bone: number): Remedy {
    if (bone < 0) return 'none';
    if (this.remedies[bone]) return this.remedies[bone];
    const above = this.findInheritedScaling(bone);
    const isRefitted = above?.needsRefit || this.findRemedy(this.models[bone].parent) === 'refit';
    const isRescaled = this.models[bone].inheritance === 'compensated' && above?.isScaled;
    return (this.remedies[bone] = isRefitted ? 'refit' : isRescaled ? 'rescale' : 'none');
  }

  /**
   * The channels of the bone that its remedy changes, on every frame of the clip.
   * @param convert `fold` reads the bone from the file's tracks, and `unfold` from the plain ones.
   */
  convert(bone: number, convert: typeof fold, clip: Clip, plain: Animated, allowance: Allowance): Track[] {
    const { models, inFile } = this;
    const { parent, inheritance, object } = models[bone];
    const remedy = this.findRemedy(bone);
    const ancestors = lineage(inFile.skeleton, parent).reverse();
    const collect = (side: Animated, hasBone: boolean): Track[] =>
      (hasBone ? [...ancestors, bone] : ancestors).flatMap((each) => side.tracks[each] ?? []);
    const isFolding = convert === fold;
    const [fileTracks, plainTracks] = [collect(inFile, isFolding), collect(plain, !isFolding)];
    const times = bakeTimes({ ...clip, tracks: [...fileTracks, ...plainTracks] });
    allowance.spend(times.length * (remedy === 'refit' ? ancestors.length + REFIT_COST : ancestors.length));

    const tracks = REMEDY_CHANNELS[remedy].map((channel) => emptyTrack(bone, channel, times));
    const plainPlayback = Playback.of({ ...plain, clip: { tracks: plainTracks } }, times);
    for (const [window, first] of Playback.of({ ...inFile, clip: { tracks: fileTracks } }, times).windows()) {
      const plainWindow = plainPlayback.window(first, window.times.length);
      const source = (isFolding ? window : plainWindow).local(bone);
      const folded = remedy === 'refit' ? plainWindow.matrix(parent) : [];
      const converted = buildMotion(window.times.length, (frame) => {
        const placement = ancestors.reduce(
          (above, each) => place(above, models[each].inheritance, transformAt(window.local(each), frame)),
          SCENE_PLACEMENT,
        );
        return convert({ placement, folded: folded[frame] }, inheritance, remedy, transformAt(source, frame));
      });
      for (const { values, channel } of tracks) storeKeys(values, first, converted, channel);
    }
    if (!tracks.every(({ values }) => areFinite(values))) throw outOfRange(object.name);
    return tracks;
  }

  /** What reaches the bone along its own axes: nothing, under matrix inheritance. */
  private findInheritedScaling(bone: number): Folding['scalings'][number] | undefined {
    const { parent, inheritance } = this.models[bone];
    if (parent < 0 || inheritance === 'matrix') return undefined;
    if (this.scalings[parent]) return this.scalings[parent];
    let { isScaled, needsRefit } = this.findInheritedScaling(parent) ?? {
      isScaled: false,
      needsRefit: false,
    };
    const keyed = this.inFile.tracks[parent]?.find(({ channel }) => channel === 'scale')?.values ?? [];
    const isPerAxis = this.inFile.space.scaling === 'per-axis';
    for (const scales of [this.inFile.skeleton[parent].rest.scale, keyed]) {
      for (let at = 0; at < scales.length; at++) {
        isScaled ||= Math.abs(scales[at] - 1) > NOISE;
        // The per-axis rule holds an uneven scale, but goes over to matrices below a mirror.
        needsRefit ||= isPerAxis
          ? scales[at] < 0
          : Math.abs(scales[at] - scales[at - (at % 3)]) > NOISE * Math.abs(scales[at]);
      }
    }
    return (this.scalings[parent] = { isScaled, needsRefit });
  }
}

/** The rest pose under the space's rule. Parents come first in `models`. */
export function foldSkeleton(models: readonly Model[], inFile: Rig): Skeleton {
  const folding = new Folding(models, { ...inFile, tracks: [] });
  if (models.every((_, bone) => folding.findRemedy(bone) === 'none')) return inFile.skeleton;
  const placements: Placement[] = [];
  const matrices: Affine[] = [];
  return inFile.skeleton.map((bone, index) => {
    const { parent, inheritance } = models[index];
    const above = {
      placement: placements[parent] ?? SCENE_PLACEMENT,
      folded: matrices[parent] ?? affine.IDENTITY,
    };
    const remedy = folding.findRemedy(index);
    const rest = remedy === 'none' ? bone.rest : fold(above, inheritance, remedy, bone.rest);
    placements.push(place(above.placement, inheritance, bone.rest));
    const isExact = remedy === 'none' && inFile.space.scaling === 'per-axis';
    matrices.push(
      isExact ? placements[index].matrix : affine.multiply(above.folded, affine.fromTransform(rest)),
    );
    return { ...bone, rest };
  });
}

/** The clip under the space's rule. @param skeleton As `foldSkeleton` gives it. */
export function foldClip(
  models: readonly Model[],
  inFile: Rig,
  skeleton: Skeleton,
  clip: Clip,
  allowance: Allowance,
): Clip {
  allowance.spend(models.length);
  if (models.every(({ inheritance }) => inheritance === 'matrix')) return clip;
  const own = groupByBone(clip.tracks);
  const folding = new Folding(models, { ...inFile, tracks: own });
  const plain: Animated = {
    space: inFile.space,
    skeleton,
    tracks: models.map((_, bone) => {
      const find = (tracks: readonly Track[] | undefined, channel: Channel): Track | undefined =>
        tracks?.find((track) => track.channel === channel);
      const isFolded = (channel: Channel): boolean =>
        REMEDY_CHANNELS[folding.findRemedy(bone)].includes(channel);
      let folded: Track[] | undefined;
      return CHANNELS.filter((channel) => find(own[bone], channel) || isFolded(channel)).map((channel) =>
        withLazyKeys({ bone, channel }, () => {
          if (!isFolded(channel)) return find(own[bone], channel)!;
          return find((folded ??= folding.convert(bone, fold, clip, plain, allowance)), channel)!;
        }),
      );
    }),
  };
  return { ...clip, tracks: plain.tracks.flatMap((tracks) => tracks ?? []) };
}
