import type { AnswerSource } from '../../schemas/generated/analysis-summary.js';
import type { Track } from '../animation/clip.js';
import { positionAt, rotationAt } from '../animation/motion.js';
import { Playback } from '../animation/playback.js';
import { lineage } from '../animation/skeleton.js';
import type { Take } from '../animation/take.js';
import { frameTimes, type FrameGrid } from '../animation/timeline.js';
import type { Body } from '../humanoid/body.js';
import * as quat from '../math/quat.js';
import { clamp, commonChange, sum } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { sampleVisibleChannels, type SampledChannel } from './channels.js';
import type { Thresholds } from './thresholds.js';

// A gap is measured in visible gaps: multiples of `loopDegrees` or `loopDistance`, the smallest that shows at a seam.

/** Whether a clip is played round and round, and how well its ends meet. */
export interface Loop {
  readonly loops: boolean;
  readonly source: AnswerSource;
  /** False for a guess from ends that only come near each other. */
  readonly isSure: boolean;
  /** It is stated or named to be a loop or a gait, and does not merely end as it began. */
  readonly isMeant: boolean;
  /** It loops, and its exporter left out the last frame, which would repeat the first. */
  readonly lacksLastFrame: boolean;
  /** The channels that would visibly jump if it were looped, worst first. */
  readonly gaps: readonly SeamGap[];
}

export interface SeamGap {
  readonly track: Track;
  /** In degrees for a rotation, else in centimetres. */
  readonly size: number;
}

interface LoopInput {
  readonly take: Take;
  readonly body?: Body;
  readonly grid: FrameGrid;
  readonly sizeCm: number;
  readonly thresholds: Thresholds;
  readonly stated?: Pick<Loop, 'loops' | 'source'>;
}

/** Fewer frames than this are poses, and have no seam. */
export const LEAST_FRAMES = 5;
/** With fewer moving channels than this, a share of them says nothing. */
const LEAST_CHANNELS = 3;
/** A channel's range is measured on at most this many frames, so that the cost does not grow with the clip. */
const RANGE_SAMPLES = 120;
/** In visible gaps. A channel under `closed` counts as closing, and one over `open` shows that a clip is no loop. */
const GAP = { closed: 0.25, open: 15 };
/** One left-out frame explains a seam if it leaves less than this share of the gap. Two leave a half. */
const ONE_SHORT = 0.4;
/** Fast motion hides a gap: what shows grows by this share of one frame's movement. */
const HIDDEN_BY_SPEED = 0.25;
/**
 * A clip that is named as a gait, is about one stride long and has a game's rate may miss its start by this larger share
 * of its range. A longer or faster one is a piece of a capture.
 */
const NAMED_GAIT = { seconds: 2, frameRate: 61, gapShare: 0.4 };
/** A longer take that ends near its first pose has only come back to standing. */
const LONGEST_LOOP_SECONDS = 20;
/** In visible gaps. A bone above the body that ends further than this from its start has travelled or turned. */
export const TRAVEL_GAPS = 15;
const NAMES = {
  loop: /^(?!.*(non?|end)[\W_]*loop)(.*(loop(ed|ing)?|cycle)[\W\d_]*$|loop(?!.*(start|stop|enter|exit|end)))/i,
  gait: /walk|run|jog|sprint|strafe/i,
  oneShot: /(non?|end)[\W_]*loop|start|stop|enter|exit|turn|pivot|jump|land|[\W_]to[\W_]/i,
};

/** What one channel does at the clip's ends, in visible gaps. */
interface Seam {
  readonly track: Track;
  /** One visible gap, in degrees or centimetres. */
  readonly unit: number;
  /** The furthest that it gets from its first frame. */
  readonly range: number;
  /** From the last frame to the first. */
  readonly across: Vec3;
  /** The last step, and the first. */
  readonly arriving: Vec3;
  readonly leaving: Vec3;
}

export function detectLoop(input: LoopInput): Loop {
  const { take, body, stated } = input;
  const frames = frameTimes(take.clip);
  if (frames.length < LEAST_FRAMES)
    return {
      loops: false,
      source: 'guess',
      ...stated,
      isSure: true,
      isMeant: false,
      lacksLastFrame: false,
      gaps: [],
    };
  const times = pickSamples(frames);
  const seams = Array.from(sampleVisibleChannels(take, body, times), (channel) =>
    measureSeam(input, channel, times.length - 1),
  ).filter(({ range }) => range > 1);
  const { gaps, isOneShort } = measureGaps(seams);
  const guess = stated ? undefined : guessLoop(input, seams, gaps);
  return {
    ...(stated ?? { loops: guess !== 'no', source: 'guess' }),
    isSure: guess !== 'maybe',
    isMeant: stated?.loops ?? (NAMES.loop.test(take.clip.name) || isNamedAsGait(take.clip.name)),
    lacksLastFrame: isOneShort && (stated?.loops ?? guess === 'yes'),
    gaps: seams
      .map(({ track, unit }, i) => ({ track, unit, gap: gaps[i] }))
      .filter(({ gap }) => gap > 1)
      .sort((a, b) => b.gap - a.gap)
      .map(({ track, unit, gap }) => ({ track, size: gap * unit })),
  };
}

/** The first two frames, the last two, and some spread between them. */
function pickSamples(frames: Float64Array): Float64Array {
  const stride = Math.ceil(frames.length / RANGE_SAMPLES);
  return frames.filter((_, frame) => frame < 2 || frame >= frames.length - 2 || frame % stride === 0);
}

/** Whether the name is that of a walk or a run, and not of its start, stop or pivot. */
export function isNamedAsGait(name: string): boolean {
  return NAMES.gait.test(name) && !NAMES.oneShot.test(name);
}

function guessLoop(
  { take: { clip }, grid, thresholds }: LoopInput,
  seams: readonly Seam[],
  gaps: readonly number[],
): 'yes' | 'maybe' | 'no' {
  const seconds = grid.end - grid.start;
  const isLong = seconds > LONGEST_LOOP_SECONDS;
  if (NAMES.loop.test(clip.name) || gaps.every((gap) => gap <= (isLong ? GAP.closed : 1))) return 'yes';
  if (seams.length < LEAST_CHANNELS || isLong || NAMES.oneShot.test(clip.name)) return 'no';
  const closing = gaps.filter((gap) => gap < GAP.closed).length / seams.length;
  if (closing >= thresholds.loopClosingShare) return 'yes';
  const gapShare = sum(gaps) / sum(seams.map(({ range }) => range));
  // Sync markers are put on cycles, and on no capture.
  if (isNamedAsGait(clip.name) && clip.markers?.length && gapShare < NAMED_GAIT.gapShare) return 'yes';
  const isStride =
    isNamedAsGait(clip.name) && seconds < NAMED_GAIT.seconds && grid.rate <= NAMED_GAIT.frameRate;
  if (gapShare < thresholds.loopGapShare && gaps.every((gap) => gap < GAP.open))
    return isStride ? 'yes' : 'maybe';
  return isStride && gapShare < NAMED_GAIT.gapShare ? 'maybe' : 'no';
}

/** The last frame repeats the first, unless the exporter left that repeat out and the seam is a step like any other. */
function measureGaps(seams: readonly Seam[]): { gaps: number[]; isOneShort: boolean } {
  const ifRepeated = seams.map(({ across }) => vec3.length(across));
  const ifLeftOut = seams.map(({ across, arriving, leaving }) =>
    vec3.distance(across, vec3.lerp(arriving, leaving, 0.5)),
  );
  // Square roots, so that a few bad channels do not decide.
  const isRepeated = sum(ifRepeated.map(Math.sqrt)) <= sum(ifLeftOut.map(Math.sqrt));
  const gaps = seams.map(({ arriving, leaving }, i) => {
    const gap = isRepeated ? ifRepeated[i] : ifLeftOut[i];
    // A step that was left out is only known to lie between the steps on either side of it.
    const uncertainty = isRepeated ? 0 : vec3.distance(arriving, leaving) / 2;
    const hidden = HIDDEN_BY_SPEED * Math.min(vec3.length(arriving), vec3.length(leaving));
    return gap > 1 + Math.max(uncertainty, hidden) ? gap : clamp(gap - uncertainty, 0, 1);
  });
  return { gaps, isOneShort: !isRepeated && sum(ifLeftOut) < ONE_SHORT * (sum(ifRepeated) - 1) };
}

function measureSeam(input: LoopInput, { track, change }: SampledChannel, last: number): Seam {
  const { loopDegrees, loopDistance } = input.thresholds;
  const unit = track.channel === 'rotation' ? loopDegrees : loopDistance * input.sizeCm;
  const kept = withoutTravel(input, track, vec3.length(change(last, 0)) > TRAVEL_GAPS * unit);
  const between = (from: number, to: number): Vec3 => vec3.scale(kept(change(from, to)), 1 / unit);
  let range = 0;
  for (let sample = 1; sample <= last; sample++) range = Math.max(range, vec3.length(between(0, sample)));
  return {
    track,
    unit,
    range,
    across: between(last, 0),
    arriving: between(last - 1, last),
    leaving: between(0, 1),
  };
}

/** The part of a change that has to come back. Of a bone that takes the body somewhere, that is only its height, if any. */
function withoutTravel(input: LoopInput, track: Track, endsFarOff: boolean): (change: Vec3) => Vec3 {
  const { take, body, grid } = input;
  const { parent } = take.skeleton[track.bone];
  const above = lineage(take.skeleton, parent);
  const mayTravel = body
    ? !above.includes(body.hips)
    : !take.clip.tracks.some(({ bone, channel }) => channel === track.channel && above.includes(bone));
  if (!mayTravel || !(endsFarOff || track.bone === body?.root)) return (change) => change;
  if (!body || track.channel === 'rotation' || track.bone === body.root || changesLevel(input))
    return () => vec3.ZERO;
  const parentRotation = rotationAt(Playback.of(take, Float64Array.of(grid.start)).component(parent), 0);
  const up = quat.rotate(quat.invert(parentRotation), body.up);
  return (change) => vec3.scale(up, vec3.dot(change, up));
}

/** Whether both feet end well above where they began, or well below, as on stairs or in a fall. */
export function changesLevel({ take, body, grid, sizeCm, thresholds }: Omit<LoopInput, 'stated'>): boolean {
  if (!body) return false;
  const ends = Playback.of(take, Float64Array.of(grid.start, grid.end));
  const rises = Object.values(body.legs).map(({ ankle }) => {
    const [from, to] = [0, 1].map((frame) => positionAt(ends.component(ankle), frame));
    return vec3.dot(vec3.subtract(to, from), body.up) * take.space.cmPerUnit;
  });
  return commonChange(rises) > TRAVEL_GAPS * thresholds.loopDistance * sizeCm;
}
