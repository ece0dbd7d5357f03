// What the VRMC_vrm and VRMC_vrm_animation 1.0 specifications allow a file to hold.
import { holdsRest } from '../../../core/animation/at-rest.js';
import { isMoving, slotOf, type Clip, type Track } from '../../../core/animation/clip.js';
import { lineage, type Skeleton } from '../../../core/animation/skeleton.js';
import { TakeForgeError } from '../../../core/errors.js';
import type { Draft } from './draft.js';
import { isObject, type GltfJson } from './json.js';
import { isVrmAnimation, isVrmAvatar, readRoles } from './vrm.js';

/** In metres, quaternion components or scale. A key this close to the rest value is rounding, not motion. */
const REST_TOLERANCE = 2e-5;

const EYES = ['leftEye', 'rightEye'];

/** Refuses a .vrm or .vrma that its source cannot become. `source` is absent for a new file. */
export function checkVrmOutput(extension: string, source?: GltfJson, mesh = true): void {
  if (extension === '.vrm' && !(source && isVrmAvatar(source) && mesh)) {
    throw new TakeForgeError(
      'bad-output',
      'a .vrm file is an avatar, with a mesh and VRM data, and this result is not one. Write a .glb instead.',
    );
  }
  if (
    extension === '.vrma' &&
    !(source && (isVrmAnimation(source) || isObject(source.extensions?.VRMC_vrm)))
  ) {
    throw new TakeForgeError(
      'bad-output',
      'a .vrma file needs a VRM 1 humanoid in its T-pose, and this rig does not declare one. Write a .glb, or ' +
        'retarget the clip onto a .vrma or a VRM 1 avatar.',
    );
  }
}

/** Puts a VRM animation's extension in place of a VRM 1 avatar's. Both have the same humanoid and T-pose. */
export function convertAvatarToAnimation(draft: Draft): void {
  const { extensions = {}, extensionsUsed = [] } = draft.json;
  const roles = [...readRoles(draft.json)].filter(([, role]) => !EYES.includes(role));
  const humanBones = Object.fromEntries(roles.map(([node, role]) => [role, { node }]));
  const withoutVrm = (all: object): Record<string, unknown> =>
    Object.fromEntries(Object.entries(all).filter(([name]) => !name.startsWith('VRM')));
  draft.json.extensions = {
    ...withoutVrm(extensions),
    VRMC_vrm_animation: { specVersion: '1.0', humanoid: { humanBones } },
  };
  draft.json.extensionsUsed = [...extensionsUsed, 'VRMC_vrm_animation'];
  draft.list('nodes').forEach(({ extensions: own }, node) => {
    if (!own) return;
    const kept = withoutVrm(own);
    draft.update('nodes', node, { extensions: Object.keys(kept).length > 0 ? kept : undefined });
  });
}

/**
 * Applies a VRM animation's rules to a clip's new tracks: no scale on a humanoid bone, no translation except on the
 * hips, and no keys on the eyes. A forbidden track that only holds the rest value is dropped; any other is refused.
 *
 * @param before The clip as the file has it. A channel that already broke the rule there may still be edited.
 */
export function applyVrmAnimationRules(skeleton: Skeleton, clip: Clip, before?: Clip): Clip {
  const isForbidden = ({ bone, channel }: Track): boolean => {
    const role = skeleton[bone].declaredRole;
    if (role === undefined) return false;
    return EYES.includes(role) || channel === 'scale' || (channel === 'translation' && role !== 'hips');
  };
  const isAtRest = (track: Track): boolean => holdsRest(track, skeleton[track.bone].rest, REST_TOLERANCE);
  const tolerated = new Set(
    before?.tracks.filter((track) => isForbidden(track) && !isAtRest(track)).map(slotOf),
  );
  const untouched = new Set(before?.tracks);
  const tracks = clip.tracks.filter((track) => {
    if (!isForbidden(track) || untouched.has(track) || tolerated.has(slotOf(track))) return true;
    if (isAtRest(track)) return false;
    throw new TakeForgeError(
      'not-writable',
      `in clip "${clip.name}", "${skeleton[track.bone].name}" would get ${track.channel} keys, which a VRM animation ` +
        'forbids: it moves only the hips, scales no bone and keys no eye. Leave out --stretch, or retarget the clip ' +
        'onto a rig that is not a VRM animation first.',
    );
  });
  return { ...clip, tracks };
}

/** Players apply the hips' own keys alone, so the travel on a root above them is lost. */
export function noteIgnoredRoot(skeleton: Skeleton, clip: Clip, before?: Clip): string[] {
  const hips = skeleton.findIndex(({ declaredRole }) => declaredRole === 'hips');
  const above = hips < 0 ? [] : lineage(skeleton, hips).filter((bone) => bone !== hips);
  const root = clip.tracks.find(
    (track) => above.includes(track.bone) && !before?.tracks.includes(track) && isMoving(track),
  );
  if (!root) return [];
  return [
    `VRM players move only humanoid bones, so they play "${clip.name}" without the motion of "${skeleton[root.bone].name}".`,
  ];
}
