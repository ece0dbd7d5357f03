import type { FootLockReport, SlideChange } from '../../../schemas/generated/foot-lock-report.js';
import type { Track } from '../../animation/clip.js';
import type { Analysis } from '../../analysis/analysis.js';
import { SIDES } from '../../humanoid/body.js';
import { round } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import { listContacts, type Gait } from '../../analysis/contacts/gait.js';
import { inComponentSpace, pointAt, tracePaths, type Paths } from '../../analysis/contacts/paths.js';
import { minMax } from '../../analysis/contacts/series.js';
import { measureSlide } from '../../analysis/contacts/slide.js';
import type { LockPlan } from './plan.js';

interface Outcome {
  /** Of the take before the lock. */
  readonly analysis: Analysis;
  readonly gait: Gait;
  readonly plan: LockPlan;
  readonly tracks: readonly Track[];
}

/** A held ball that still moves faster than this, in leg lengths a second, was out of reach. */
const STILL_SLIDING = 0.04;

/** The figures for afterwards come from playing the new keys, and not from what the solver meant to do. */
export function reportOn({ analysis, gait, plan, tracks }: Outcome): Omit<FootLockReport, 'ikBones'> {
  const { take, body, legPlayback: playback, legCm } = analysis;
  const contacts = listContacts(gait);
  const locked =
    tracks.length > 0 ? { ...tracePaths(playback.with(tracks), body), times: gait.clip.times } : gait.clip;
  const [before, after] = [gait.clip, locked].map((paths) => measureSlide(paths, contacts, gait, legCm));
  const change = (a: number, b: number): SlideChange => ({ before: round(a, 2), after: round(b, 2) });
  const [x, y, z] = vec3.scale(inComponentSpace(body, gait.groundVelocity), take.space.cmPerUnit);

  const notes = glidingNotes(gait, plan);
  if (notes.length === 0 && after.cmPerSecond > STILL_SLIDING * legCm)
    notes.push('Some slide is left: a leg cannot reach without a crouch. Stretch may remove more of it.');
  if (gait.isDrifting && tracks.length > 0)
    notes.push(
      'The body drifts while a foot never lifts, so the legs now end in another pose. For a loop, remove the drift instead.',
    );
  return {
    clip: take.clip.name,
    status: contacts.length === 0 ? 'no-contacts' : tracks.length > 0 ? 'locked' : 'still',
    keys: playback.times.length,
    inPlace: vec3.length(gait.groundVelocity) > 0,
    loops: gait.period !== undefined && analysis.loop.loops,
    groundSpeedCmPerSecond: round(Math.hypot(x, y, z), 2),
    groundVelocityCmPerSecond: [round(x, 2), round(y, 2), round(z, 2)],
    slideCmPerSecond: change(before.cmPerSecond, after.cmPerSecond),
    pelvisDropCm: round(minMax(plan.drop)[1] * legCm, 2),
    footShiftCm: round(furthestShift(gait.clip, locked) * legCm, 2),
    contacts: contacts.map(({ side, part, start, end }, i) => ({
      side,
      part,
      start: round(start, 6),
      end: round(end, 6),
      heightCm: round(after.contacts[i].heightCm, 2),
      slideCmPerSecond: change(before.contacts[i].cmPerSecond, after.contacts[i].cmPerSecond),
    })),
    notes,
  };
}

function furthestShift(before: Paths, after: Paths): number {
  let furthest = 0;
  for (const side of SIDES) {
    for (let frame = 0; frame < before.times.length; frame++) {
      furthest = Math.max(
        furthest,
        vec3.distance(pointAt(before[side].ankle, frame), pointAt(after[side].ankle, frame)),
      );
    }
  }
  return furthest;
}

function glidingNotes({ paths: { times }, clip }: Gait, plan: LockPlan): string[] {
  const [start, end] = [clip.times[0], clip.times[clip.times.length - 1]];
  return SIDES.flatMap((side) => {
    const spans = plan[side].gliding
      .map((run) => [Math.max(times[run.first], start), Math.min(times[run.end], end)])
      .filter(([from, to]) => from < to)
      .map(([from, to]) => `${round(from, 2)} to ${round(to, 2)} s`);
    const listed =
      spans.length > 5 ? `${spans.slice(0, 5).join(', ')} and ${spans.length - 5} more` : spans.join(', ');
    return spans.length > 0
      ? [`The ${side} foot slides too far to be held, and was left to slide: ${listed}.`]
      : [];
  });
}
