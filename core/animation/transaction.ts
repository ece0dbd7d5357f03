import { slotOf, withTracks, type Clip, type FloatCurve, type Marker, type Track } from './clip.js';
import { retimeClip, type Retime } from './retime.js';
import type { Bone } from './skeleton.js';
import type { Take } from './take.js';

/** Sets these channels in the take's clip, whether or not they had tracks. */
export interface ReplaceTracks {
  readonly kind: 'replace-tracks';
  readonly tracks: readonly Track[];
}

/** Takes these channels out, so that they hold their rest values. */
export interface RemoveTracks {
  readonly kind: 'remove-tracks';
  readonly tracks: readonly Pick<Track, 'bone' | 'channel'>[];
}

/** Sets these curves by name. Curves of other names stay, unless `remove` names them. */
export interface SetCurves {
  readonly kind: 'set-curves';
  readonly curves: readonly FloatCurve[];
  readonly remove?: readonly string[];
}

/** Replaces all of the clip's markers. */
export interface SetMarkers {
  readonly kind: 'set-markers';
  readonly markers: readonly Marker[];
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

/** An edit of the take's own clip. */
export type ClipEdit = ReplaceTracks | RemoveTracks | SetCurves | SetMarkers | Retime;

export type Edit = ClipEdit | AddClip | AddBones;

/** An edit of a scene. One that is for a clip says which. */
export type Change = AddClip | AddBones | (ClipEdit & { readonly clip: number });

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
export function applyEdits(take: Take, edits: readonly ClipEdit[]): Take {
  return { ...take, clip: edits.reduce(editClip, take.clip) };
}

export function editClip(clip: Clip, edit: ClipEdit): Clip {
  switch (edit.kind) {
    case 'replace-tracks':
      return withTracks(clip, edit.tracks);
    case 'remove-tracks': {
      const removed = new Set(edit.tracks.map(slotOf));
      return { ...clip, tracks: clip.tracks.filter((track) => !removed.has(slotOf(track))) };
    }
    case 'set-curves': {
      const gone = new Set([...edit.curves.map(({ name }) => name), ...(edit.remove ?? [])]);
      return {
        ...clip,
        curves: [...(clip.curves ?? []).filter(({ name }) => !gone.has(name)), ...edit.curves],
      };
    }
    case 'set-markers':
      return { ...clip, markers: edit.markers.toSorted((a, b) => a.seconds - b.seconds) };
    case 'retime':
      return retimeClip(clip, edit);
  }
}
