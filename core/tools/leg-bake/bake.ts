import type { FollowRule } from '../../../schemas/generated/follow-rules.js';
import type { LegBakeReport } from '../../../schemas/generated/leg-bake-report.js';
import type { ControlsFile } from '../../../schemas/generated/leg-controls.js';
import type { Clip, Numbers, Track } from '../../animation/clip.js';
import { Playback } from '../../animation/playback.js';
import type { Retime } from '../../animation/retime.js';
import type { Take } from '../../animation/take.js';
import { findFrameRate, timeRange } from '../../animation/timeline.js';
import { replacing, type ClipEdit, type Transaction } from '../../animation/transaction.js';
import type { Body } from '../../humanoid/body.js';
import { legTimes } from '../../analysis/leg-bones.js';
import { controlsIn } from '../../solvers/leg/check-controls.js';
import { isCurve } from '../../solvers/leg/curves.js';
import { KeyedLegs } from '../../solvers/leg/keyed-legs.js';
import type { Controls, LegsPose } from '../../solvers/leg/legs.js';
import { placeBones } from '../../solvers/place-bones.js';
import { thenSyncIk } from '../../solvers/follow/resync.js';

/** A key within this share of a frame past one is on it. */
const ON_FRAME = 0.05;

/** Turns controls into plain keys on the pelvis and the legs, on the clip's frames. The IK bones of what moved go along. */
export function bakeControls(
  given: Take,
  body: Body,
  file: ControlsFile,
  { rules }: { readonly rules?: readonly FollowRule[] } = {},
): Transaction<LegBakeReport, ClipEdit> {
  const keyed = new KeyedLegs(given, body, file);
  const { legs } = keyed;
  const lengthening = findLengthening(given.clip, file);
  const [take, times] = lengthening ? lengthen(given, body, lengthening) : [given, legTimes(given, body)];
  const tracks = placeBones(
    Playback.of(take, times),
    (window) =>
      legs.placements(Array.from(window.times, (_, frame) => legs.pose(keyed.controlsAt(window, frame)))),
    legs.rotatedOnly,
  );
  const synced = thenSyncIk(take, body, tracks, rules);
  const bones = [...new Set(tracks.map(({ bone }) => bone))].map((bone) => take.skeleton[bone].name);
  // A clip that states its range, as a take of an FBX file does, does not grow with its keys.
  const retimes = lengthening && given.clip.range && tracks.length > 0 ? [lengthening] : [];
  return {
    label: 'Bake Legs',
    fingerprint: take.fingerprint,
    report: { clip: take.clip.name, keys: times.length, bones, ikBones: synced.bones, notes: synced.notes },
    edits: [...replacing(synced.tracks), ...retimes],
  };
}

export interface PosedFrame {
  /** Every control's value at that time. */
  readonly controls: Controls;
  /** The joints in component space. */
  readonly pose: LegsPose;
  /** One-key tracks that put the bones there, to play in place of the clip's. */
  readonly tracks: readonly Track[];
}

/** One moment of what `bakeControls` would give, quickly enough to follow a drag. */
export function poseFrame(take: Take, body: Body, file: ControlsFile, time: number): PosedFrame {
  const keyed = new KeyedLegs(take, body, file);
  const playback = Playback.of(take, Float64Array.of(time));
  const controls = keyed.controlsAt(playback, 0);
  const pose = keyed.legs.pose(controls);
  const tracks = placeBones(playback, () => keyed.legs.placements([pose]), keyed.legs.rotatedOnly);
  return { controls, pose, tracks };
}

/** Keys past the end of the clip lengthen it, by whole frames. Undefined if there are none. */
function findLengthening(clip: Clip, file: ControlsFile): Retime | undefined {
  const { start, end } = timeRange(clip);
  const frameRate = findFrameRate(clip);
  const curves = controlsIn(file)
    .map(([, control]) => control)
    .filter(isCurve);
  const lastKey = Math.max(end, ...curves.map(({ keys }) => keys[keys.length - 1][0]));
  if ((lastKey - end) * frameRate <= ON_FRAME) return undefined;
  const seconds = Math.ceil((lastKey - start) * frameRate - ON_FRAME) / frameRate;
  const from = { start, end: Math.fround(start + seconds) };
  return { kind: 'retime', from, seconds, frameRate, resample: false };
}

/** The take over a longer range, with the times to bake it at. Stepped legs have no key of their own at the new end. */
function lengthen(take: Take, body: Body, { from: range, frameRate }: Retime): [Take, Numbers] {
  const longer = { ...take, clip: { ...take.clip, frameRate, range } };
  const times = legTimes(longer, body);
  return [longer, times[times.length - 1] < range.end ? Float32Array.from([...times, range.end]) : times];
}
