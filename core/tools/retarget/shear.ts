import type { Clip, Track } from '../../animation/clip.js';
import { Playback } from '../../animation/playback.js';
import { inPathSpace } from '../../analysis/contacts/paths.js';
import { shifted, subtract } from '../../math/series.js';
import { span, type RetargetRig } from './rig.js';
import type { RetargetPlan } from './plan.js';
import { shiftedTrack, measureTravel } from './travel.js';

/** For each source bone, whether it and all above it keep an even scale, and so shear nothing. */
export function evenBones({ source: { skeleton } }: RetargetPlan, source: Playback): boolean[] {
  const isEven: boolean[] = [];
  skeleton.forEach(({ parent, rest }, bone) => {
    const scales = source.tracksOn(bone).find(({ channel }) => channel === 'scale')?.values ?? rest.scale;
    isEven[bone] = isEven[parent] ?? true;
    for (let at = 0; at < scales.length && isEven[bone]; at++)
      isEven[bone] = Math.abs(scales[at] - scales[at - (at % 3)]) <= 1e-3 * Math.abs(scales[at]);
  });
  return isEven;
}

/**
 * glTF shears what hangs below an uneven scale, and Unreal scales it along its own axes. The scale is kept only where
 * it goes on meaning the same. Without it, a result is right under either rule.
 */
export function keepsUnevenScale({ isSameSkeleton, source, target }: RetargetPlan): boolean {
  return isSameSkeleton && source.space.scaling === target.space.scaling;
}

/** Translation tracks that put the joints below an uneven scale where the source has them, without that scale. */
export function pinSheared(plan: RetargetPlan, source: Playback, clip: Clip): Track[] {
  const isEven = evenBones(plan, source);
  const measureOffset = (rig: RetargetRig, playback: Playback, bone: number): Float64Array[] => {
    const { parent } = rig.skeleton[bone];
    const [own, above] = [bone, parent].map((each) => measureTravel(playback, rig.body, each));
    const standing = inPathSpace(rig.body, span(rig, parent, bone));
    return own.map((values, axis) => subtract(shifted(values, standing[axis]), above[axis]));
  };
  let posed = Playback.of({ ...plan.target, clip }, source.times);
  return plan.target.skeleton.flatMap(({ parent }, bone) => {
    const [drive, above] = [plan.drives.get(bone), plan.drives.get(parent)];
    if (!drive || !above || isEven[above.source] || bone <= plan.target.body.hips) return [];
    if (above.source !== plan.source.skeleton[drive.source].parent) return [];
    const [wanted, own] = [
      measureOffset(plan.source, source, drive.source),
      measureOffset(plan.target, posed, bone),
    ];
    const [left, up, forward] = wanted.map((values, axis) => subtract(values, own[axis]));
    const track = shiftedTrack(posed, plan.target.body, bone, [left, up, forward]);
    posed = posed.with([track]);
    return track;
  });
}
