import {
  CHANNELS,
  widthOf,
  type Channel,
  type Clip,
  type FloatCurve,
  type Numbers,
} from '../../core/animation/clip.js';
import { storeKeys } from '../../core/animation/motion.js';
import { Playback } from '../../core/animation/playback.js';
import { retimeMarkers, toWholeFrames, type Retime } from '../../core/animation/retime.js';
import type { Rig } from '../../core/animation/take.js';
import { findFrameRate, timeRange } from '../../core/animation/timeline.js';
import {
  editClip,
  type AddBones,
  type AddClip,
  type ClipEdit,
  type Transaction,
} from '../../core/animation/transaction.js';
import { TakeForgeError } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import { isClipEdit } from '../../core/pipeline/pipeline.js';
import type { WireCurve, WireEdit, WireTrack } from '../../schemas/generated/take.js';
import type { FramedTake } from './takes.js';

/**
 * A transaction for an editor, which stores one key on each frame, with all three channels of a bone together.
 * @param target The rig that added clips are for.
 */
export function transactionToWire<Report>(
  take: FramedTake,
  { edits, ...rest }: Transaction<Report>,
  target: Rig = take,
): Omit<Transaction<Report>, 'edits'> & { edits: WireEdit[] } {
  const bones = edits.flatMap((edit) => (edit.kind === 'add-bones' ? edit.bones : []));
  const grown = { ...take, skeleton: [...take.skeleton, ...bones] };
  return {
    ...rest,
    edits: [
      ...(bones.length > 0 ? [addBonesToWire(grown, bones)] : []),
      ...clipEditsToWire(grown, edits.filter(isClipEdit)),
      ...edits.flatMap((edit) => (edit.kind === 'add-clip' ? addClipToWire(take, target, edit) : [])),
    ],
  };
}

/** A client never gets part of a transaction. Without a list it takes every kind. */
export function refuseUnknownEdits(
  edits: readonly WireEdit[],
  accepted: readonly string[] | undefined,
): void {
  const unknown = edits.find(({ kind }) => accepted && !accepted.includes(kind));
  if (!unknown) return;
  throw new TakeForgeError(
    'unsupported-edit',
    `the result needs the edit "${unknown.kind}", which this client cannot store. Run the tool on the source file, or upgrade the client.`,
  );
}

/** The edits' net effect. After a retime that is everything that the clip has. */
function clipEditsToWire(take: FramedTake, edits: readonly ClipEdit[]): WireEdit[] {
  const before = take.clip;
  const clip = edits.reduce(editClip, before);
  const retimes = edits.filter((edit) => edit.kind === 'retime');
  const isRetimed = retimes.length > 0;
  const frames = isRetimed ? listFrames(clip) : take.frames;
  const keyed = new Set(clip.tracks.map(({ bone }) => bone));
  const touched = new Set(
    edits.flatMap((edit) => ('tracks' in edit ? edit.tracks.map(({ bone }) => bone) : [])),
  );
  const tracks = tracksToWire(
    { ...take, clip },
    [...keyed].filter((bone) => isRetimed || touched.has(bone)),
    frames,
  );
  const removed = [...touched].filter((bone) => !keyed.has(bone)).map((bone) => take.skeleton[bone].name);
  const curves = (clip.curves ?? []).filter((curve) => !before.curves?.includes(curve)).map(curveToWire);
  const remove = (before.curves ?? [])
    .map(({ name }) => name)
    .filter((name) => !clip.curves?.some((curve) => curve.name === name));
  const notifies = retimes.reduce((list, retime) => retimeMarkers(list, retime), [...(take.notifies ?? [])]);
  const wire: (WireEdit | false)[] = [
    isRetimed && { kind: 'retime', frameRate: clip.frameRate!, keyCount: frames.length, notifies },
    removed.length > 0 && { kind: 'remove-tracks', bones: removed },
    tracks.length > 0 && { kind: 'replace-tracks', tracks },
    curves.length + remove.length > 0 && { kind: 'set-curves', curves, remove },
    clip.markers !== before.markers && { kind: 'set-markers', markers: [...(clip.markers ?? [])] },
  ];
  return wire.filter((edit) => edit !== false);
}

function addClipToWire(source: FramedTake, target: Rig, { clip }: AddClip): WireEdit {
  const frames = listFrames(clip);
  const frameRate = findFrameRate(clip);
  // The new clip is the source on whole frames, less any that were dropped from its start.
  const whole = toWholeFrames(source.clip, frameRate);
  const { start, end } = timeRange(clip);
  const kept: Retime = {
    ...whole,
    from: { start: whole.seconds - (end - start), end: whole.seconds },
    seconds: end - start,
  };
  return {
    kind: 'add-clip',
    clip: {
      name: clip.name,
      frameRate,
      keyCount: frames.length,
      tracks: tracksToWire(
        { ...target, clip },
        clip.tracks.map(({ bone }) => bone),
        frames,
      ),
      // A client that sent none of these may not know them.
      curves: source.clip.curves && (clip.curves ?? []).map(curveToWire),
      markers: source.clip.markers && [...(clip.markers ?? [])],
      notifies: source.notifies && retimeMarkers(retimeMarkers(source.notifies, whole), kept),
    },
    extras: clip.extras,
  };
}

function addBonesToWire({ skeleton }: Rig, bones: AddBones['bones']): WireEdit {
  return {
    kind: 'add-bones',
    bones: bones.map(({ name, parent, rest: { translation, rotation, scale }, adopts = [] }) => ({
      name,
      parent: skeleton[parent]?.name ?? null,
      translation: [...translation],
      rotation: [...rotation],
      scale: [...scale],
      adopts: adopts.map((bone) => skeleton[bone].name),
    })),
  };
}

function curveToWire({ name, interpolation, times, values }: FloatCurve): WireCurve {
  return { name, interpolation, times: Array.from(times), values: Array.from(values) };
}

/** At least two, as an editor's clip must have. */
function listFrames(clip: Clip): Float64Array {
  const [{ start, end }, rate] = [timeRange(clip), findFrameRate(clip)];
  const count = Math.max(1, Math.round((end - start) * rate)) + 1;
  // Retimed keys are in single precision, and a stepped one must not be sampled just before its time.
  return new Float64Array(count).map((_, frame) =>
    Math.max(start + frame / rate, Math.fround(start + frame / rate)),
  );
}

/** The bones' keys at `frames`, parents first. */
export function tracksToWire(
  take: Rig & { readonly clip: Clip },
  bones: readonly number[],
  frames: Numbers,
): WireTrack[] {
  checkLimit('replyKeys', new Set(bones).size * frames.length, 'the result');
  const playback = Playback.of(take, frames);
  return [...new Set(bones)]
    .sort((a, b) => a - b)
    .map((bone) => {
      const keys = (channel: Channel): Float64Array => new Float64Array(frames.length * widthOf(channel));
      const values = { translation: keys('translation'), rotation: keys('rotation'), scale: keys('scale') };
      for (const [window, first] of playback.windows()) {
        for (const channel of CHANNELS) storeKeys(values[channel], first, window.local(bone), channel);
      }
      return {
        bone: take.skeleton[bone].name,
        translation: rounded(values.translation),
        rotation: rounded(values.rotation),
        scale: rounded(values.scale),
      };
    });
}

/** Eight decimals keep all that single precision holds, in half the text. */
function rounded(values: Float64Array): number[] {
  if (!values.every(Number.isFinite))
    throw new TakeForgeError('limit', "the take's transforms are too large to compute with.");
  return Array.from(values, (value) => Math.round(value * 1e8) / 1e8);
}
