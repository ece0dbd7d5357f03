import { widthOf, type Channel, type Track } from '../../../core/animation/clip.js';
import { checkLimit } from '../../../core/limits.js';
import { ONE, type Vec3 } from '../../../core/math/vec3.js';
import { storeEuler } from '../euler-keys.js';
import type { Scanner } from '../scanner.js';
import type { Hierarchy } from './hierarchy.js';
import { acceptKeyword, CUT_SHORT, expectKeyword, readValue, skipToWord, unexpected } from './words.js';

/** The columns that make one track. */
interface Source {
  readonly bone: number;
  readonly channel: Channel;
  readonly columns: number[];
  readonly axes: number[];
  /** The value of an axis that has no column. */
  readonly still: Vec3;
}

/** Reads the MOTION section. The lines of numbers count, not `Frames:`, which hand edits leave wrong. */
export function readFrames(
  text: Scanner,
  hierarchy: Hierarchy,
): { tracks: Track[]; frameRate: number } | undefined {
  skipToWord(text);
  if (text.isAtEnd) return undefined;
  expectKeyword(text, 'MOTION');
  const frameRate = readFrameRate(text);
  const width = hierarchy.columns.length;
  skipToWord(text);
  if (text.isAtEnd || width === 0) return undefined;

  const capacity = mostFrames(text, width);
  checkLimit('keys', capacity, 'the motion');
  const sources = groupColumns(hierarchy);
  const keys = sources.map(({ channel }) => new Float32Array(capacity * widthOf(channel)));
  const frames = readRows(text, width, sources, keys);
  checkLimit('clipSeconds', (frames - 1) / frameRate, 'the motion');

  const times = new Float32Array(frames);
  for (let frame = 0; frame < frames; frame++) times[frame] = frame / frameRate;
  const tracks = sources.map(({ bone, channel }, i): Track => {
    return {
      bone,
      channel,
      interpolation: 'linear',
      times,
      values: keys[i].subarray(0, frames * widthOf(channel)),
    };
  });
  return { tracks, frameRate };
}

function readFrameRate(text: Scanner): number {
  const skipCount = (): void => {
    const isCounted = acceptKeyword(text, 'Frames');
    text.skipSpace();
    if (isCounted) text.readNumber();
  };
  skipCount();
  const isNamed = acceptKeyword(text, 'Frame')
    ? acceptKeyword(text, 'Time')
    : acceptKeyword(text, 'FrameTime');
  if (!isNamed) throw unexpected(text, '"Frame Time:"');
  const seconds = readValue(text, 'the Frame Time in seconds');
  if (seconds < 1e-6) {
    throw text.fault(
      `the Frame Time is ${seconds}. Give the seconds from one frame to the next, such as 0.033333.`,
    );
  }
  skipCount();
  // Files round the time: 0.008333 means 120 frames a second, and 0.033367 means NTSC's 30 / 1.001.
  const rate = 1 / seconds;
  const meant = [Math.round(rate), Math.round(rate * 1.001) / 1.001];
  return meant.find((candidate) => Math.abs(candidate - rate) < 1.5e-4 * rate) ?? rate;
}

/** How many frames the rest of the text can hold: each starts a line, and each number takes two bytes. */
function mostFrames({ bytes, at }: Scanner, width: number): number {
  let lines = 1;
  for (const lineEnd of [10, 13]) {
    for (let end = bytes.indexOf(lineEnd, at); end >= 0; end = bytes.indexOf(lineEnd, end + 1)) {
      if (end + 1 < bytes.length && bytes[end + 1] !== 10 && bytes[end + 1] !== 13) lines++;
    }
  }
  return Math.min(lines, Math.ceil((bytes.length - at) / (2 * width - 1)));
}

function groupColumns({ joints, columns }: Hierarchy): Source[] {
  const sources = new Map<string, Source>();
  columns.forEach(({ joint, channel, axis }, column) => {
    const still = channel === 'scale' ? ONE : joints[joint].offset;
    const key = `${joint} ${channel}`;
    const source = sources.get(key) ?? { bone: joint, channel, columns: [], axes: [], still };
    source.columns.push(column);
    source.axes.push(axis);
    sources.set(key, source);
  });
  return [...sources.values()];
}

/** Fills the keys of each source, and returns how many frames there were. */
function readRows(
  text: Scanner,
  width: number,
  sources: readonly Source[],
  keys: readonly Float32Array[],
): number {
  const row = new Float64Array(width);
  const degrees = new Float64Array(width);
  let frames = 0;
  for (; !text.isAtEnd; frames++) {
    if (!text.readPlainLine(row)) readRow(text, row);
    storeRow(sources, row, degrees, keys, frames);
    skipToWord(text);
  }
  return frames;
}

function storeRow(
  sources: readonly Source[],
  row: Float64Array,
  degrees: Float64Array,
  keys: readonly Float32Array[],
  frame: number,
): void {
  for (let i = 0; i < sources.length; i++) storeKey(sources[i], row, degrees, keys[i], frame);
}

/** A frame may be wrapped over several lines, but must end with one: else a lost number would shift the rest. */
function readRow(text: Scanner, row: Float64Array): void {
  const start = text.at;
  let count = 0;
  let onFirstLine = 0;
  let endedLine = false;
  while (!text.isAtEnd && (count < row.length || !endedLine)) {
    const value = readValue(text, 'a number');
    if (count < row.length) row[count] = value;
    count++;
    endedLine = text.skipSpace();
    if (endedLine) onFirstLine ||= count;
  }
  if (count === row.length) return;
  const wayOut =
    text.isAtEnd && count < row.length ? CUT_SHORT : 'Correct the line, or export the file again.';
  throw text.fault(
    `the frame has ${onFirstLine} numbers, but the CHANNELS call for ${row.length}. ${wayOut}`,
    start,
  );
}

function storeKey(
  source: Source,
  row: Float64Array,
  degrees: Float64Array,
  values: Float32Array,
  key: number,
): void {
  const { columns, axes } = source;
  if (source.channel === 'rotation') {
    for (let i = 0; i < columns.length; i++) degrees[i] = row[columns[i]];
    storeEuler(values, key, axes, degrees);
  } else {
    for (let axis = 0; axis < 3; axis++) values[key * 3 + axis] = source.still[axis];
    for (let i = 0; i < columns.length; i++) values[key * 3 + axes[i]] = row[columns[i]];
  }
}
