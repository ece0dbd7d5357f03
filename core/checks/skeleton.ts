import { Analysis } from '../analysis/analysis.js';
import { isMoving } from '../animation/clip.js';
import { canBeBone, findBones, lineage, splitName, type Skeleton } from '../animation/skeleton.js';
import type { Rig } from '../animation/take.js';
import { findBodyChain } from '../humanoid/parts.js';
import { shortList } from '../words.js';
import type { ClipContext, RigContext } from './context.js';
import type { Fault } from './fault.js';
import { isGameIkBone } from './parts.js';

const essentials = new WeakMap<Skeleton, ReadonlySet<number>>();

/** The file's bones against those of the project's skeleton. Unreal matches them by name. */
export function findSkeletonMismatch({ skeleton, clips, projectSkeleton: project }: RigContext): Fault[] {
  if (!project || project.skeleton === skeleton) return [];
  const isIn = (other: Skeleton, name: string): boolean => findBones(other, splitName(name).base).length > 0;
  const shared = skeleton.flatMap(({ name }, bone) => (isIn(project.skeleton, name) ? bone : []));
  // Nodes above the skeleton, and Blender's leaves, are no bones to an importer.
  const above = new Set(shared.length > 0 ? lineage(skeleton, skeleton[shared[0]].parent) : []);
  const extra = skeleton.flatMap((each, bone) =>
    canBeBone(each) && !shared.includes(bone) && !above.has(bone) && !/_end$/.test(each.name) ? bone : [],
  );
  const moving = new Set(
    clips.flatMap(({ tracks }) =>
      tracks.filter((track) => extra.includes(track.bone) && isMoving(track)).map(({ bone }) => bone),
    ),
  );
  const top = project.skeleton.findIndex(({ name, kind }) => kind === 'joint' && isIn(skeleton, name));
  const aboveProject = lineage(project.skeleton, project.skeleton[top]?.parent ?? -1).filter(
    (bone) => project.skeleton[bone].kind !== 'joint',
  );
  const lacking = project.skeleton.flatMap((each, bone) =>
    canBeBone(each) && !aboveProject.includes(bone) && !isIn(skeleton, each.name) ? bone : [],
  );
  const needed = lacking.filter((bone) => findEssentialBones(project).has(bone));
  const names = (of: Skeleton, first: readonly number[], all: readonly number[]): string[] =>
    [...new Set([...first, ...all])].map((bone) => of[bone].name);
  return [
    ...mismatch(
      names(skeleton, [...moving], extra),
      moving.size === 0,
      (list) => `The project's skeleton lacks ${list}, whose keys are lost on import.`,
    ),
    ...mismatch(
      names(project.skeleton, needed, lacking),
      needed.length === 0,
      (list) => `The project's skeleton has ${list}, which this file lacks.`,
    ),
  ];
}

/** A package may keep tracks of bones that its skeleton has lost. They are never played, so that is a note. */
export function findUnknownBones({ take }: ClipContext): Fault[] {
  return mismatch(
    take.clip.settings?.unknownBones ?? [],
    true,
    (list) => `The skeleton lacks ${list}, whose keys are not played.`,
  );
}

/** A skeleton can tell Unreal to ignore or rescale a bone's keyed translation, and with it the bake of an IK bone. */
export function findHiddenBakes(context: RigContext): Fault[] {
  return context.skeleton.flatMap(({ translationRetargeting: mode = 'animation', name }, bone): Fault[] => {
    if (mode === 'animation' || /_root$/i.test(name) || !isGameIkBone(context, bone)) return [];
    const effect = mode === 'skeleton' ? 'ignores' : 'may alter';
    const says = `has its translation retargeting set to ${mode}, so the game ${effect} its baked position. Set it to Animation in the skeleton.`;
    return [
      {
        code: 'ik-retargeting',
        bone,
        measured: { value: 1, unit: 'bones' },
        says,
        isMinor: mode !== 'skeleton',
      },
    ];
  });
}

function mismatch(names: readonly string[], isMinor: boolean, says: (list: string) => string): Fault[] {
  return names.length > 0
    ? [
        {
          code: 'skeleton-mismatch',
          measured: { value: names.length, unit: 'bones' },
          says: says(shortList(names)),
          isMinor,
        },
      ]
    : [];
}

/** The body and the IK bones. Without a twist bone or a socket, a clip still plays. */
function findEssentialBones(rig: Rig): ReadonlySet<number> {
  const { skeleton } = rig;
  if (!essentials.has(skeleton)) {
    const body = new Analysis({ ...rig, clip: { name: '', tracks: [] }, fingerprint: '' }).humanoid;
    const chain = body && findBodyChain(skeleton, body);
    const isEssential = (bone: number): boolean =>
      !chain || chain.has(bone) || isGameIkBone({ skeleton }, bone);
    essentials.set(skeleton, new Set([...skeleton.keys()].filter(isEssential)));
  }
  return essentials.get(skeleton)!;
}
