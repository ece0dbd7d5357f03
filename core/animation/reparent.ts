import { areStepped, CHANNELS, emptyTrack, type Clip, type Track } from './clip.js';
import { largestGap, NO_GAP } from './gaps.js';
import { scaleAt, storeKeys, transformAt } from './motion.js';
import { Playback } from './playback.js';
import { lineage, parentsFirst } from './skeleton.js';
import type { Rig, Take } from './take.js';
import { motionTimes } from './timeline.js';
import { editClip, replacing, type ClipEdit } from './transaction.js';

/** A channel that would change by less than this keeps the keys that it has. */
const SAME = { cm: 0.004, degrees: 0.001, scale: 1e-4 };

/** One of the two hierarchies, with the number that each of its bones has in the other. */
interface Hierarchy {
  readonly rig: Rig;
  readonly twins: readonly number[];
}

/** A rig with some bones under other parents, and the way there and back. No bone moves in component space. */
export class Reparenting {
  private readonly own: Hierarchy;
  private readonly next: Hierarchy;
  private readonly clips = new WeakMap<Clip, Clip>();

  /** @param parents The new parent of each bone that gets one. They must make no cycle. */
  constructor({ space, skeleton }: Rig, parents: ReadonlyMap<number, number>) {
    const findParent = (bone: number): number => parents.get(bone) ?? skeleton[bone].parent;
    const order = parentsFirst(skeleton, findParent);
    const places = new Array<number>(skeleton.length);
    order.forEach((bone, place) => (places[bone] = place));
    const atRest = Playback.atRest({ space, skeleton });
    const bones = order.map((bone) => ({
      ...skeleton[bone],
      parent: places[findParent(bone)] ?? -1,
      rest: parents.has(bone)
        ? transformAt(atRest.relativeTo(findParent(bone), atRest.component(bone)), 0)
        : skeleton[bone].rest,
    }));
    this.own = { rig: { space, skeleton }, twins: places };
    this.next = { rig: { space, skeleton: bones }, twins: order };
  }

  get original(): Rig {
    return this.own.rig;
  }

  /** With the new parents. Its bones are numbered anew, so that parents still come first. */
  get rig(): Rig {
    return this.next.rig;
  }

  convertBone(bone: number): number {
    return this.own.twins[bone];
  }

  restoreBone(bone: number): number {
    return this.next.twins[bone];
  }

  /** A clip of the original rig, for the new one. */
  convertClip(clip: Clip): Clip {
    if (!this.clips.has(clip)) this.clips.set(clip, moveClip(clip, this.own, this.next));
    return this.clips.get(clip)!;
  }

  convertTake(take: Take): Take {
    return { ...take, ...this.rig, clip: this.convertClip(take.clip) };
  }

  /** A clip of the new rig, for the original. */
  restoreClip(clip: Clip): Clip {
    return moveClip(clip, this.next, this.own);
  }

  /** Edits of `convertClip(clip)`, as edits of `clip` itself. */
  restoreEdits(clip: Clip, edits: readonly ClipEdit[]): ClipEdit[] {
    if (edits.length === 0) return [];
    const { own, next } = this;
    const restored = edits.flatMap((edit): ClipEdit[] => {
      if (edit.kind === 'replace-tracks') return replacing(renumber(edit.tracks, next, own));
      return [edit.kind === 'remove-tracks' ? { ...edit, tracks: renumber(edit.tracks, next, own) } : edit];
    });
    const edited = edits.reduce(editClip, this.convertClip(clip));
    return [...restored, ...replacing(bakeMoved(edited, next, own, restored.reduce(editClip, clip).tracks))];
  }
}

/** The bone of `from` that `bone` hangs from in `to`. */
function findNewParent(bone: number, from: Hierarchy, to: Hierarchy): number {
  return to.twins[to.rig.skeleton[from.twins[bone]].parent] ?? -1;
}

function moveClip(clip: Clip, from: Hierarchy, to: Hierarchy): Clip {
  return { ...clip, tracks: [...renumber(clip.tracks, from, to), ...bakeMoved(clip, from, to, [])] };
}

/** The tracks of the bones that have the same parent in both. */
function renumber<Keyed extends Pick<Track, 'bone'>>(
  tracks: readonly Keyed[],
  from: Hierarchy,
  to: Hierarchy,
): Keyed[] {
  return tracks
    .filter(({ bone }) => findNewParent(bone, from, to) === from.rig.skeleton[bone].parent)
    .map((track) => ({ ...track, bone: from.twins[track.bone] }));
}

/** Tracks for the bones that change parents, on the channels where `existing` does not already give their motion. */
function bakeMoved(clip: Clip, from: Hierarchy, to: Hierarchy, existing: readonly Track[]): Track[] {
  const { skeleton, space } = from.rig;
  const moved = [...skeleton.keys()].filter(
    (bone) => findNewParent(bone, from, to) !== skeleton[bone].parent,
  );
  const involved = new Set(
    moved.flatMap((bone) => [
      ...lineage(skeleton, bone),
      ...lineage(skeleton, findNewParent(bone, from, to)),
    ]),
  );
  const keyed = clip.tracks.filter(({ bone }) => involved.has(bone));
  if (keyed.length === 0) return [];
  const interpolation = areStepped(keyed) ? 'step' : 'linear';
  const times = motionTimes(clip, keyed);
  const playback = Playback.of({ ...from.rig, clip }, times);
  const current = Playback.of({ ...to.rig, clip: { tracks: existing } }, times);
  const baked = moved.map((bone) => CHANNELS.map((channel) => emptyTrack(from.twins[bone], channel, times)));
  const gaps = moved.map(() => NO_GAP);
  for (const [window, firstFrame] of playback.windows()) {
    const was = current.window(firstFrame, window.times.length);
    moved.forEach((bone, at) => {
      const local = window.relativeTo(findNewParent(bone, from, to), window.component(bone));
      for (const { values, channel } of baked[at]) storeKeys(values, firstFrame, local, channel);
      gaps[at] = largestGap(local, was.local(from.twins[bone]), gaps[at]);
    });
  }
  const start = playback.window(0, 1);
  return moved.flatMap((bone, at) => {
    const [size] = scaleAt(start.component(findNewParent(bone, from, to)), 0);
    const differs = {
      translation: gaps[at].distance * Math.abs(size) * space.cmPerUnit > SAME.cm,
      rotation: gaps[at].degrees > SAME.degrees,
      scale: gaps[at].scale > SAME.scale,
    };
    return baked[at].filter(({ channel }) => differs[channel]).map((track) => ({ ...track, interpolation }));
  });
}
