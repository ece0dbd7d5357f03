import type { FollowRule } from '../../../schemas/generated/follow-rules.js';
import type { LegBakeReport } from '../../../schemas/generated/leg-bake-report.js';
import type { ControlsFile } from '../../../schemas/generated/leg-controls.js';
import type { Numbers, Track } from '../../animation/clip.js';
import { Playback } from '../../animation/playback.js';
import type { Take } from '../../animation/take.js';
import { findFrameRate, timeRange } from '../../animation/timeline.js';
import { replacing, type ReplaceTracks, type Transaction } from '../../animation/transaction.js';
import type { Body } from '../../humanoid/body.js';
import { legTimes } from '../../analysis/leg-bones.js';
import { controlsIn } from '../../solvers/leg/check-controls.js';
import { isCurve } from '../../solvers/leg/curves.js';
import { KeyedLegs } from '../../solvers/leg/keyed-legs.js';
import type { Controls, LegsPose } from '../../solvers/leg/legs.js';
import { placeBones } from '../../solvers/place-bones.js';
import { thenSyncIk } from '../../solvers/follow/resync.js';

/** Turns controls into plain keys on the pelvis and the legs, on the clip's frames. The IK bones of what moved go along. */
export function bakeControls(
  take: Take,
  body: Body,
  file: ControlsFile,
  { rules }: { readonly rules?: readonly FollowRule[] } = {},
): Transaction<LegBakeReport, ReplaceTracks> {
  const keyed = new KeyedLegs(take, body, file);
  const { legs } = keyed;
  const times = chooseTimes(take, body, file);
  const tracks = placeBones(
    Playback.of(take, times),
    (window) =>
      legs.placements(Array.from(window.times, (_, frame) => legs.pose(keyed.controlsAt(window, frame)))),
    legs.rotatedOnly,
  );
  const synced = thenSyncIk(take, body, tracks, rules);
  const bones = [...new Set(tracks.map(({ bone }) => bone))].map((bone) => take.skeleton[bone].name);
  return {
    label: 'Bake Legs',
    fingerprint: take.fingerprint,
    report: { clip: take.clip.name, keys: times.length, bones, ikBones: synced.bones, notes: synced.notes },
    edits: replacing(synced.tracks),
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

/** Keys past the end of the clip lengthen it, by whole frames. */
function chooseTimes(take: Take, body: Body, file: ControlsFile): Numbers {
  const { start, end } = timeRange(take.clip);
  const frameRate = findFrameRate(take.clip);
  const curves = controlsIn(file)
    .map(([, control]) => control)
    .filter(isCurve);
  const lastKey = Math.max(end, ...curves.map(({ keys }) => keys[keys.length - 1][0]));
  const frames = Math.ceil((lastKey - start) * frameRate - 0.05);
  if ((lastKey - end) * frameRate <= 0.05) return legTimes(take, body);
  const span: Track = {
    bone: body.hips,
    channel: 'scale',
    interpolation: 'linear',
    times: Float32Array.of(start, start + frames / frameRate),
    values: new Float32Array(6),
  };
  return legTimes({ ...take, clip: { ...take.clip, frameRate, tracks: [...take.clip.tracks, span] } }, body);
}
