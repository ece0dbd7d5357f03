import { areStepped, type Channel, type Track } from '../animation/clip.js';
import { largestGap } from '../animation/gaps.js';
import { positionAt, rotationAt, scaleAt, STRIDE, bakeTracks, type Motion } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import { isWithin, lineage } from '../animation/skeleton.js';
import * as quat from '../math/quat.js';
import type { Quat } from '../math/quat.js';
import { toRadians } from '../math/scalar.js';
import type { Vec3 } from '../math/vec3.js';

/** Where bones should be in component space, by bone. Scales are ignored. */
export type Placements = ReadonlyMap<number, Motion>;

/** A channel that would change by less than this keeps the track that it has. */
const [SAME_CM, SAME_RADIANS] = [0.004, 2e-5];

/** Sets one frame of a placement. */
export function place(motion: Motion, frame: number, position: Vec3, rotation: Quat): void {
  const at = frame * STRIDE;
  motion[at] = position[0];
  motion[at + 1] = position[1];
  motion[at + 2] = position[2];
  motion[at + 3] = rotation[0];
  motion[at + 4] = rotation[1];
  motion[at + 5] = rotation[2];
  motion[at + 6] = rotation[3];
  motion[at + 7] = motion[at + 8] = motion[at + 9] = 1;
}

/**
 * The tracks that put bones where `placementsIn` says, for one window of the playback after another. Bones that
 * lie between them, such as twist bones, ride along with their own keys. Only channels that change are returned.
 *
 * @param rotatedOnly Bones that take only the rotation of their placement.
 */
export function placeBones(
  playback: Playback,
  placementsIn: (window: Playback, firstFrame: number) => Placements,
  rotatedOnly: readonly number[] = [],
): Track[] {
  const parts = new Map<number, Placed[]>();
  for (const [window, firstFrame] of playback.windows()) {
    for (const placed of placeInOrder(window, placementsIn(window, firstFrame), rotatedOnly)) {
      parts.set(placed.bone, [...(parts.get(placed.bone) ?? []), placed]);
    }
  }
  const involved = new Set([...parts.keys()].flatMap((bone) => lineage(playback.rig.skeleton, bone)));
  const interpolation = areStepped(playback.tracksOn(...involved)) ? 'step' : 'linear';
  return [...parts.values()].flatMap((placed) =>
    CHANNELS.flatMap((channel, index) => {
      if (!placed.some(({ changes }) => changes[index])) return [];
      const values = join(placed.map(({ tracks }) => tracks[index]));
      return [{ bone: placed[0].bone, channel, interpolation, times: playback.times, values } as const];
    }),
  );
}

const CHANNELS: readonly Channel[] = ['translation', 'rotation'];

/** One window of one bone, with a track and a flag for each of `CHANNELS`. */
interface Placed {
  readonly bone: number;
  readonly tracks: readonly Track[];
  readonly changes: readonly boolean[];
}

/** Parents first, and each child against the keys that its parent really got, so that errors do not add up. */
function placeInOrder(start: Playback, placements: Placements, rotatedOnly: readonly number[]): Placed[] {
  const { skeleton } = start.rig;
  const done: Placed[] = [];
  let playback = start;
  for (let left = [...placements]; left.length > 0;) {
    const waiting = left.filter(([bone]) =>
      left.some(([other]) => other !== bone && isWithin(skeleton, bone, other)),
    );
    const ready = left.filter((entry) => !waiting.includes(entry));
    const placed = ready.map(([bone, target]) =>
      placeBone(playback, bone, target, !rotatedOnly.includes(bone)),
    );
    const changed = placed.flatMap(({ tracks, changes }) => tracks.filter((_, index) => changes[index]));
    if (waiting.length > 0 && changed.length > 0) playback = playback.with(changed);
    done.push(...placed);
    left = waiting;
  }
  return done;
}

function placeBone(playback: Playback, bone: number, target: Motion, moves: boolean): Placed {
  const { parent } = playback.rig.skeleton[bone];
  const { distance, degrees } = largestGap(target, playback.component(bone));
  const local = playback.shearsChildren(parent)
    ? fitUnderShear(playback, bone, target, moves)
    : playback.relativeTo(parent, target);
  return {
    bone,
    tracks: bakeTracks(bone, playback.times, local, CHANNELS),
    changes: [moves && distance * playback.rig.space.cmPerUnit > SAME_CM, toRadians(degrees) > SAME_RADIANS],
  };
}

/** A sheared or mirrored bone has no exact rotation in component space, so its own is turned by the difference. */
function fitUnderShear(playback: Playback, bone: number, target: Motion, moves: boolean): Motion {
  const { parent } = playback.rig.skeleton[bone];
  const [above, current, old] = [playback.component(parent), playback.component(bone), playback.local(bone)];
  const local = moves ? playback.relativeTo(parent, target) : old.slice();
  for (let frame = 0; frame < playback.times.length; frame++) {
    const delta = quat.multiply(rotationAt(target, frame), quat.invert(rotationAt(current, frame)));
    const localDelta = toParentSpace(rotationAt(above, frame), scaleAt(above, frame), delta);
    place(local, frame, positionAt(local, frame), quat.multiply(localDelta, rotationAt(old, frame)));
  }
  return local;
}

/** A component-space rotation expressed in the parent's space, which a negative scale may mirror. */
function toParentSpace(parent: Quat, scale: Vec3, delta: Quat): Quat {
  const axis = quat.rotate(quat.invert(parent), [delta[0], delta[1], delta[2]]);
  const x = scale[0] < 0 ? -1 : 1;
  const y = scale[1] < 0 ? -1 : 1;
  const z = scale[2] < 0 ? -1 : 1;
  return [axis[0] * y * z, axis[1] * x * z, axis[2] * x * y, delta[3]];
}

/** The keys of consecutive windows. Rotations keep their sign across the joins. */
function join(parts: readonly Track[]): Track['values'] {
  if (parts.length === 1) return parts[0].values;
  const joined = new Float32Array(parts.reduce((length, { values }) => length + values.length, 0));
  let at = 0;
  for (const { channel, values } of parts) {
    if (channel !== 'rotation') joined.set(values, at);
    else
      for (let i = 0; i < values.length; i += 4)
        quat.storeKey(joined, at + i, values[i], values[i + 1], values[i + 2], values[i + 3]);
    at += values.length;
  }
  return joined;
}
