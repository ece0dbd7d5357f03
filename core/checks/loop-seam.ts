import type { Measured } from '../../schemas/generated/check-report.js';
import type { Track } from '../animation/clip.js';
import { rotationAt } from '../animation/motion.js';
import { lineage } from '../animation/skeleton.js';
import * as quat from '../math/quat.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { curvesOf, type Curve } from './curves.js';
import { spoken, type Fault } from './fault.js';
import type { ClipContext } from './context.js';

/** The gap that shows at a seam. Every other figure here is a multiple of it. Lengths are body sizes. */
const VISIBLE = { degrees: 2, length: 0.01 };
/** The gap that shows grows by this share of a frame's own movement. */
const HIDDEN = 0.25;
/** A clip is meant to loop if most of its curves close, or if all together miss by a small share of their range. */
const MEANT = { closingShare: 0.7, gapShare: 0.1, largestGap: 15 };
/** A clip that is named as a gait, and is about one stride long, may miss by more. */
const STRIDE = { seconds: 3, gapShare: 0.4 };
/** A root that ends further than this from its start has travelled or turned. */
const TRAVEL = 15;
const NAMES = {
  loop: /(loop(ed|ing)?|cycle)[\W\d_]*$|^loop/i,
  gait: /walk|run|jog|sprint|strafe/i,
  once: /(non?|end)[\W_]*loop|start|stop|enter|exit|turn|[\W_]to[\W_]/i,
};
/** No more bones than this are listed for one seam. */
const FEW = 3;

/** What one curve does at the clip's ends. Its vectors and sizes are in visible gaps. */
interface Seam {
  readonly bone: number;
  readonly measured: (size: number) => Measured;
  /** The furthest that it gets from its first frame. */
  readonly range: number;
  /** From the last frame to the first. */
  readonly across: Vec3;
  /** The last step, and the first. */
  readonly arriving: Vec3;
  readonly leaving: Vec3;
}

export function findLoopSeams(subject: ClipContext): Fault[] {
  const { times } = subject.playback;
  if (times.length < 5) return [];
  const seams = Array.from(curvesOf(subject), (curve) => seamOf(subject, curve)).filter(
    ({ range }) => range > 1,
  );
  const gaps = gapsOf(seams);
  if (!gaps.some((gap) => gap > 1) || !isMeantToLoop(subject, seams, gaps)) return [];

  const end = times[times.length - 1];
  return seams
    .map((seam, i) => ({ ...seam, gap: gaps[i] }))
    .filter(({ gap }) => gap > 1)
    .sort((a, b) => b.gap - a.gap)
    .slice(0, FEW)
    .map(({ bone, gap, measured: measure }) => {
      const measured = measure(gap);
      const says = `ends ${spoken(measured)} from where the loop begins.`;
      return { code: 'loop-seam', bone, seconds: { first: end, last: end, worst: end }, measured, says };
    });
}

/** The last frame repeats the first, unless the exporter left that repeat out and the seam is a step like any other. */
function gapsOf(seams: readonly Seam[]): number[] {
  const closed = seams.map(({ across }) => vec3.length(across));
  const open = seams.map(({ across, arriving, leaving }) =>
    vec3.distance(across, vec3.lerp(arriving, leaving, 0.5)),
  );
  // Roots, so that a few bad curves do not decide.
  const isClosed = sum(closed.map(Math.sqrt)) <= sum(open.map(Math.sqrt));
  return seams.map(({ arriving, leaving }, i) => {
    const gap = isClosed ? closed[i] : open[i];
    // A missing step is only known to lie between its neighbours, and speed hides a gap that is small beside it.
    const doubt = isClosed ? 0 : vec3.distance(arriving, leaving) / 2;
    const hidden = HIDDEN * Math.min(vec3.length(arriving), vec3.length(leaving));
    return gap > 1 + Math.max(doubt, hidden) ? gap : Math.min(Math.max(gap - doubt, 0), 1);
  });
}

function isMeantToLoop(
  { take: { clip }, frameRate, playback }: ClipContext,
  seams: readonly Seam[],
  gaps: readonly number[],
): boolean {
  const isNamed = (kind: RegExp): boolean => kind.test(clip.name) && !NAMES.once.test(clip.name);
  if (isNamed(NAMES.loop)) return true;
  if (seams.length < FEW) return false;
  const gapShare = sum(gaps) / sum(seams.map(({ range }) => range));
  return (
    gaps.filter((gap) => gap < 0.25).length >= MEANT.closingShare * seams.length ||
    (gapShare < MEANT.gapShare && gaps.every((gap) => gap < MEANT.largestGap)) ||
    (gapShare < STRIDE.gapShare && isNamed(NAMES.gait) && playback.times.length < STRIDE.seconds * frameRate)
  );
}

function seamOf(subject: ClipContext, { track, change, measured }: Curve): Seam {
  const last = subject.playback.times.length - 1;
  const visible = track.channel === 'rotation' ? VISIBLE.degrees : VISIBLE.length * subject.sizeCm;
  const kept = withoutTravel(subject, track, vec3.length(change(last, 0)) > TRAVEL * visible);
  const between = (from: number, to: number): Vec3 => vec3.scale(kept(change(from, to)), 1 / visible);
  let range = 0;
  for (let frame = 1; frame <= last; frame++) range = Math.max(range, vec3.length(between(0, frame)));
  return {
    bone: track.bone,
    measured: (size) => measured(size * visible),
    range,
    across: between(last, 0),
    arriving: between(last - 1, last),
    leaving: between(0, 1),
  };
}

/** The part of a change that has to come back. Of a bone that takes the body somewhere, that is only its height. */
function withoutTravel(
  { skeleton, body, take, playback }: ClipContext,
  track: Track,
  endsFarOff: boolean,
): (change: Vec3) => Vec3 {
  const above = lineage(skeleton, skeleton[track.bone].parent);
  const mayTravel = body
    ? !above.includes(body.hips)
    : !take.clip.tracks.some(({ bone, channel }) => channel === track.channel && above.includes(bone));
  if (!mayTravel || !(endsFarOff || track.bone === body?.root)) return (change) => change;
  if (!body || track.channel === 'rotation' || track.bone === body.root) return () => vec3.ZERO;
  const up = quat.rotate(
    quat.invert(rotationAt(playback.window(0, 1).component(skeleton[track.bone].parent), 0)),
    body.up,
  );
  return (change) => vec3.scale(up, vec3.dot(change, up));
}

function sum(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0);
}
