import { withTracks, type Track } from '../../animation/clip.js';
import type { Skeleton } from '../../animation/skeleton.js';
import type { Take } from '../../animation/take.js';
import { TakeForgeError } from '../../errors.js';
import type { Body } from '../../humanoid/body.js';
import { findIkRules } from './ik-bones.js';
import { syncIk, syncIkBones } from './sync-ik.js';

export interface Synced {
  /** The tool's own tracks, and those of the IK bones. */
  readonly tracks: readonly Track[];
  /** The names of the IK bones that were baked. */
  readonly bones: string[];
  readonly notes: string[];
}

/** Syncs the IK bones to where `tracks` leave the limbs. IK bones that cannot be synced do not undo that work. */
export function thenSyncIk(take: Take, body: Body, tracks: readonly Track[]): Synced {
  return unlessMisnamed(
    (): Synced => {
      const { edits, report } = syncIk(
        { ...take, clip: withTracks(take.clip, tracks) },
        { rules: findIkRules({ ...take, body }) },
      );
      const bones = report.bones.filter(({ action }) => action === 'baked').map(({ bone }) => bone);
      return { tracks: [...tracks, ...edits.flatMap((edit) => edit.tracks)], bones, notes: [] };
    },
    (cause) => ({ tracks, bones: [], notes: [`The IK bones were not synced: ${cause}`] }),
  );
}

/** The bones that `thenSyncIk` reads and may write. */
export function thenSyncIkBones(skeleton: Skeleton, body: Body): { reads: number[]; writes: number[] } {
  return unlessMisnamed(
    () => syncIkBones(skeleton, { rules: findIkRules({ skeleton, body }) }),
    () => ({ reads: [], writes: [] }),
  );
}

function unlessMisnamed<T>(work: () => T, otherwise: (cause: string) => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof TakeForgeError && error.code === 'ik-naming') return otherwise(error.message);
    throw error;
  }
}
