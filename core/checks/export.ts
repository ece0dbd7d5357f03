import { canBeBone, lineage } from '../animation/skeleton.js';
import { findControls } from '../humanoid/parts.js';
import type { Fault } from './fault.js';
import { isGameIkBone } from './parts.js';
import type { RigContext } from './context.js';

/** Exporters leave scales a few parts in a hundred thousand from 1. */
const SCALE_NOISE = 0.001;

/** The armature is the topmost joint of each skeleton and whatever that hangs from. */
export function findScaledArmatures({ skeleton, body }: RigContext): Fault[] {
  const isJoint = (bone: number): boolean => skeleton[bone].kind === 'joint';
  const tops = skeleton.flatMap(({ parent }, bone) =>
    isJoint(bone) && !lineage(skeleton, parent).some(isJoint) ? [bone] : [],
  );
  const armature = new Set(
    [...tops, ...(body ? [body.hips] : [])].flatMap((bone) => lineage(skeleton, bone)),
  );
  return [...armature].flatMap((bone): Fault[] => {
    const scale = skeleton[bone].rest.scale.map((factor) => Number(factor.toPrecision(4)));
    const value = scale.reduce((a, b) => (Math.abs(b - 1) > Math.abs(a - 1) ? b : a));
    if (Math.abs(value - 1) <= SCALE_NOISE) return [];
    const says = `has a scale of ${new Set(scale).size === 1 ? value : scale.join(', ')}, not 1. Apply the scale, and export it again.`;
    return [{ code: 'export-scale', bone, measured: { value, unit: 'ratio' }, says }];
  });
}

export function findControlBones(context: RigContext): Fault[] {
  const { skeleton } = context;
  return findControls(context)
    .filter((bone) => canBeBone(skeleton[bone]) && !isGameIkBone(context, bone))
    .map((bone) => ({
      code: 'export-bones',
      bone,
      measured: { value: 1, unit: 'bones' },
      says: 'is a control. Export only the bones that deform the mesh.',
    }));
}

export function findNoClips({ clips }: RigContext): Fault[] {
  if (clips.some(({ tracks }) => tracks.length > 0)) return [];
  const cause = clips.length === 0 ? 'The file has no clips' : 'No clip has a key on any bone';
  const says = `${cause}, so there is nothing to play. If it should move, export it again with its animation.`;
  return [{ code: 'no-clips', measured: { value: 0, unit: 'clips' }, says }];
}
