import type { Clip } from './clip.js';
import { parentsFirst } from './skeleton.js';
import type { Scene } from './take.js';
import { editClip, type Change, type Edit } from './transaction.js';

/** A scene after some changes, so that tools can follow one another in memory with one write at the end. */
export interface Revision {
  readonly scene: Scene;
  /** What turns the original into `scene`. */
  readonly changes: readonly Change[];
  /**
   * The number that each of the scene's bones has in `changes`, where that differs. Changes number a new bone on from
   * the last, but in a scene a bone that adopts others must come before them.
   */
  readonly boneNumbers?: readonly number[];
}

export function unrevised(scene: Scene): Revision {
  return { scene, changes: [] };
}

/** @param changes For the revision's scene. */
export function revise(revision: Revision, changes: readonly Change[]): Revision {
  const { scene: before, boneNumbers } = revision;
  const number = (bone: number): number => boneNumbers?.[bone] ?? bone;
  const { space, skeleton, clips } = changes.reduce(applyChange, before);
  const { neighbours } = before;
  if (skeleton.every(({ parent }, bone) => parent < bone))
    return {
      scene: { space, skeleton, clips, neighbours },
      changes: allChanges(revision, changes),
      boneNumbers,
    };

  const order = parentsFirst(skeleton);
  const places = new Map(order.map((bone, place) => [bone, place]));
  const place = (bone: number): number => places.get(bone) ?? -1;
  const scene = {
    space,
    skeleton: order.map((bone) => ({ ...skeleton[bone], parent: place(skeleton[bone].parent) })),
    clips: clips.map((clip) => renumberClip(clip, place)),
    neighbours,
  };
  return { scene, changes: allChanges(revision, changes), boneNumbers: order.map(number) };
}

/** The revision's changes, and then these, which are for its scene. */
export function allChanges(
  { changes: earlier, boneNumbers }: Revision,
  changes: readonly Change[],
): Change[] {
  return [
    ...earlier,
    ...(boneNumbers
      ? changes.map((change) => renumber(change, (bone) => boneNumbers[bone] ?? bone))
      : changes),
  ];
}

/** The same changes, with each added clip given as its edits leave it, and last. The scene had `ownClips` before them. */
export function foldNewClips(changes: readonly Change[], ownClips: number): Change[] {
  const added: Clip[] = [];
  const others = changes.filter((change) => {
    if (change.kind === 'add-clip') added.push(change.clip);
    else if (change.kind === 'add-bones' || change.clip < ownClips) return true;
    else added[change.clip - ownClips] = editClip(added[change.clip - ownClips], change);
    return false;
  });
  return [...others, ...added.map((clip) => ({ kind: 'add-clip', clip }) as const)];
}

/** A transaction's edits, as changes to the scene whose `clip`th take it was for. */
export function toChanges(clip: number, edits: readonly Edit[]): Change[] {
  return edits.map((edit) =>
    edit.kind === 'add-clip' || edit.kind === 'add-bones' ? edit : { ...edit, clip },
  );
}

function applyChange({ space, skeleton, clips }: Scene, change: Change): Scene {
  if (change.kind === 'add-clip') return { space, skeleton, clips: [...clips, change.clip] };
  if (change.kind !== 'add-bones')
    return { space, skeleton, clips: clips.with(change.clip, editClip(clips[change.clip], change)) };
  const bones = [...skeleton];
  for (const { adopts = [], ...bone } of change.bones) {
    for (const child of adopts) bones[child] = { ...bones[child], parent: bones.length };
    bones.push(bone);
  }
  return { space, skeleton: bones, clips };
}

type Renumbering = (bone: number) => number;

function renumber(change: Change, number: Renumbering): Change {
  switch (change.kind) {
    case 'add-clip':
      return { ...change, clip: renumberClip(change.clip, number) };
    case 'add-bones':
      return {
        ...change,
        bones: change.bones.map((bone) => ({
          ...bone,
          parent: number(bone.parent),
          adopts: bone.adopts?.map(number),
        })),
      };
    case 'replace-tracks':
      return { ...change, tracks: renumberTracks(change.tracks, number) };
    case 'remove-tracks':
      return { ...change, tracks: renumberTracks(change.tracks, number) };
    default:
      return change;
  }
}

function renumberClip(clip: Clip, number: Renumbering): Clip {
  return { ...clip, tracks: renumberTracks(clip.tracks, number) };
}

function renumberTracks<OnBone extends { readonly bone: number }>(
  tracks: readonly OnBone[],
  number: Renumbering,
): OnBone[] {
  return tracks.map((track) => ({ ...track, bone: number(track.bone) }));
}
