import {
  areStepped,
  emptyTrack,
  slotOf,
  widthOf,
  type Channel,
  type Numbers,
  type Track,
} from '../animation/clip.js';
import { largestGap } from '../animation/gaps.js';
import {
  positionAt,
  rotationAt,
  scaleAt,
  storeKeys,
  STRIDE,
  bakeTracks,
  type Motion,
} from '../animation/motion.js';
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
  const tracks = new Map<number, Track>();
  const involved = new Set<number>();
  for (const [window, firstFrame] of playback.windows()) {
    const placements = placementsIn(window, firstFrame);
    for (const bone of placements.keys())
      for (const above of lineage(playback.rig.skeleton, bone)) involved.add(above);
    for (const part of placeInOrder(window, placements, rotatedOnly)) {
      const whole = window === playback ? part : (tracks.get(slotOf(part)) ?? bakeAsPlayed(playback, part));
      whole.values.set(part.values, firstFrame * widthOf(part.channel));
      tracks.set(slotOf(part), whole);
    }
  }
  const interpolation = areStepped(playback.tracksOn(...involved)) ? 'step' : 'linear';
  return [...tracks.values()].map((track) => {
    if (track.channel === 'rotation') keepSigns(track.values);
    return { ...track, interpolation };
  });
}

/** A key on every frame, for the windows in which the channel does not change. */
function bakeAsPlayed(playback: Playback, { bone, channel }: Track): Track {
  const track = emptyTrack(bone, channel, playback.times);
  for (const [window, firstFrame] of playback.windows())
    storeKeys(track.values, firstFrame, window.local(bone), channel);
  return track;
}

/** Each window's rotations have a sign of their own. */
function keepSigns(keys: Numbers): void {
  for (let at = 0; at < keys.length; at += 4)
    quat.storeKey(keys, at, keys[at], keys[at + 1], keys[at + 2], keys[at + 3]);
}

/** Parents first, and each child against the keys that its parent really got, so that errors do not add up. */
function placeInOrder(start: Playback, placements: Placements, rotatedOnly: readonly number[]): Track[] {
  const { skeleton } = start.rig;
  const done: Track[] = [];
  let playback = start;
  for (let left = [...placements]; left.length > 0;) {
    const waiting = left.filter(([bone]) =>
      left.some(([other]) => other !== bone && isWithin(skeleton, bone, other)),
    );
    const ready = left.filter((entry) => !waiting.includes(entry));
    const changed = ready.flatMap(([bone, target]) =>
      placeBone(playback, bone, target, !rotatedOnly.includes(bone)),
    );
    if (waiting.length > 0 && changed.length > 0) playback = playback.with(changed);
    done.push(...changed);
    left = waiting;
  }
  return done;
}

/** The channels that have to change. */
function placeBone(playback: Playback, bone: number, target: Motion, moves: boolean): Track[] {
  const { parent } = playback.rig.skeleton[bone];
  const { distance, degrees } = largestGap(target, playback.component(bone));
  const channels: Channel[] = [];
  if (moves && distance * playback.rig.space.cmPerUnit > SAME_CM) channels.push('translation');
  if (toRadians(degrees) > SAME_RADIANS) channels.push('rotation');
  if (channels.length === 0) return [];
  const local = playback.shearsChildren(parent)
    ? fitUnderShear(playback, bone, target, moves)
    : playback.relativeTo(parent, target);
  return bakeTracks(bone, playback.times, local, channels);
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
