import { withTracks, type Clip, type Track } from './clip.js';
import type { Bone } from './skeleton.js';
import type { Take } from './take.js';

/** Sets these channels in the take's clip, whether or not they had tracks. */
export interface ReplaceTracks {
  readonly kind: 'replace-tracks';
  readonly tracks: readonly Track[];
}

/** Adds a clip to the rig that its tracks are for. */
export interface AddClip {
  readonly kind: 'add-clip';
  readonly clip: Clip;
}

/**
 * Adds bones, numbered on from the skeleton's last. A new bone may adopt existing ones, which keep their
 * local transforms: that is how a root is slipped in above the hips.
 */
export interface AddBones {
  readonly kind: 'add-bones';
  readonly bones: readonly (Bone & { readonly adopts?: readonly number[] })[];
}

export type Edit = ReplaceTracks | AddClip | AddBones;

/** What a tool found, and the edits that a host should apply as one step. No edits means nothing to do. */
export interface Transaction<Report, Kind extends Edit = Edit> {
  /** Names the step in an undo history. */
  readonly label: string;
  readonly fingerprint: string;
  readonly report: Report;
  readonly edits: readonly Kind[];
}

/** The edit list for `tracks`: empty when there are none. */
export function replacing(tracks: readonly Track[]): ReplaceTracks[] {
  return tracks.length > 0 ? [{ kind: 'replace-tracks', tracks }] : [];
}

/** The take as it would be after the edits, so that tools can follow one another in memory. */
export function applyEdits(take: Take, edits: readonly ReplaceTracks[]): Take {
  return { ...take, clip: edits.reduce((clip, edit) => withTracks(clip, edit.tracks), take.clip) };
}
