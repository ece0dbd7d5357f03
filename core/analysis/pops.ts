import type { Track } from '../animation/clip.js';
import { isWithin, type Skeleton } from '../animation/skeleton.js';
import { SIDES, type Body } from '../humanoid/body.js';
import { findHand } from '../humanoid/parts.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import type { Analysis } from './analysis.js';
import { sampleVisibleChannels, type SampledChannel } from './channels.js';

/** The least jump that counts, beyond what the frames around it lead one to expect. Lengths are body sizes. */
const LEAST = { degrees: 12, length: 0.04 };
/**
 * How many times larger a jump must be than the changes of speed around it, since fast action is rough everywhere.
 * The ratio falls from that for the least jump, with the root of its size, to that for a large one.
 */
const STANDS_OUT = { least: 10, large: 3 };
/** A finger or a toe is short, and has to rotate this many times as far to be noticed. */
const DIGIT = 2;
/** How many times more a jump must stand out on a clip's first or last step. */
const ONE_SIDED_MARGIN = 3;

interface Jump {
  /** The first frame in the new place. */
  readonly frame: number;
  readonly size: number;
  /** How many frames pass before it is back on its path, or 0 for a step, which carries on from the new place. */
  readonly lasts: number;
  /** How far the channel moves in a frame on the slower side of it. */
  readonly pace: number;
}

/** A jump of one channel. */
export interface Pop extends Jump {
  readonly track: Track;
  /** How many times the least jump that counts it is. */
  readonly excess: number;
}

/** Each place where a channel leaves the path that the frames around it follow. Frames are those of `analysis.playback`. */
export function findPops({ take, humanoid: body, playback: { times }, sizeCm }: Analysis): Pop[] {
  const pops: Pop[] = [];
  for (const channel of sampleVisibleChannels(take, body, times)) {
    const { track } = channel;
    const least =
      track.channel === 'rotation'
        ? LEAST.degrees * (isDigit(take.skeleton, body, track.bone) ? DIGIT : 1)
        : LEAST.length * sizeCm;
    const holdsPoses = track.interpolation === 'step' && track.times.length < times.length / 2;
    for (const jump of jumpsIn(channel, times.length, least))
      if (jump.lasts > 0 || !holdsPoses) pops.push({ ...jump, track, excess: jump.size / least });
  }
  return pops;
}

function isDigit(skeleton: Skeleton, body: Body | undefined, bone: number): boolean {
  if (!body) return false;
  const ends = SIDES.flatMap((side) => [body.legs[side].ankle, body.arms[side]?.wrist ?? []].flat());
  return ends.some((end) => isWithin(skeleton, skeleton[bone].parent, findHand(skeleton, end)));
}

function jumpsIn({ change, findSteps }: SampledChannel, frames: number, least: number): Jump[] {
  if (frames < 4) return [];
  const moveTo = (frame: number): Vec3 | undefined =>
    frame > 0 && frame < frames ? change(frame - 1, frame) : undefined;
  const standsOut = ({ size, roughness }: Departure): boolean =>
    size > least && size > Math.max(STANDS_OUT.least * Math.sqrt(least / size), STANDS_OUT.large) * roughness;
  const jumps: Jump[] = [];
  // Any jump changes the speed by at least its own size, so one of the moves beside it is half as large.
  const suspects = new Set(findSteps(least / 2).flatMap((frame) => [frame - 1, frame, frame + 1]));
  let back = 0;
  for (const frame of suspects) {
    if (frame <= back || frame >= frames) continue;
    const [before, move, after] = [moveTo(frame - 1), moveTo(frame)!, moveTo(frame + 1)];
    if (Math.max(apart(move, before), apart(move, after)) < least) continue;
    const moves: Moves = [-2, -1, 0, 1, 2, 3, 4].map((offset) => moveTo(frame + offset));
    const departures = [stepIn(moves), spikeIn(moves), wideSpikeIn(moves)];
    const lasts = [1, 2, 0].find((count) => standsOut(departures[count]));
    if (lasts === undefined) continue;
    const pace = Math.min(...[before, after].flatMap((each) => (each ? vec3.length(each) : [])));
    jumps.push({ frame, size: departures[lasts].size, lasts, pace });
    back = frame + lasts;
  }
  return jumps;
}

/** Two moves before a frame, the move to it, and four after. There are none past the clip's ends. */
type Moves = readonly (Vec3 | undefined)[];

/** How far a frame is from where its neighbours would put it, and how far they stray among themselves. */
interface Departure {
  readonly size: number;
  readonly roughness: number;
}

const NONE: Departure = { size: 0, roughness: 0 };

/** The frame as one that goes off the curve and comes straight back. */
function spikeIn(moves: Moves): Departure {
  const [earlier, before = moves[4], out, back, after = moves[1], later] = moves;
  if (!before || !out || !back || !after) return NONE;
  const there = vec3.subtract(out, vec3.lerp(before, after, 1 / 3));
  const home = vec3.subtract(back, vec3.lerp(before, after, 2 / 3));
  const around = (apart(before, earlier) + apart(after, later)) / 2;
  // Two moves out of line are twice the evidence of one, so the same surroundings count for half.
  const roughness =
    Math.max(vec3.length(vec3.add(there, home)) / 2, around / 2, apart(before, after) / 3) / 2;
  return { size: vec3.distance(there, home) / 2, roughness };
}

/** The frame and the next as two that go off the curve together, and come straight back. */
function wideSpikeIn([earlier, before, out, across, back, after, later]: Moves): Departure {
  if (!before || !out || !across || !back || !after) return NONE;
  const [there, along, home] = [out, across, back].map((move, at) =>
    vec3.subtract(move, vec3.lerp(before, after, (at + 1) / 4)),
  );
  const around = (apart(before, earlier) + apart(after, later)) / 2;
  return {
    size: Math.min(vec3.length(there), vec3.length(home)),
    roughness: Math.max(
      vec3.length(vec3.add(vec3.add(there, along), home)) / 3,
      around,
      apart(before, after) / 4,
    ),
  };
}

/** The frame as one that lands somewhere else and carries on from there. */
function stepIn(moves: Moves): Departure {
  const [earlier, before = moves[3], move, after = moves[1], later] = moves;
  if (!before || !move || !after) return NONE;
  // A frame that merely stalls is no jump.
  if (vec3.length(move) <= Math.min(vec3.length(before), vec3.length(after))) return NONE;
  const around = (apart(before, earlier) + apart(after, later)) / 2;
  // At a clip's end there is only one side to judge by, and hits and shots rightly begin with a snap.
  const margin = moves[1] && moves[3] ? 1 : ONE_SIDED_MARGIN;
  return {
    size: vec3.distance(move, vec3.lerp(before, after, 0.5)),
    roughness: margin * Math.max(apart(before, after) / 2, around),
  };
}

function apart(a: Vec3, b: Vec3 | undefined): number {
  return b ? vec3.distance(a, b) : 0;
}
