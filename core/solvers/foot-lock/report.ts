import type { FootLockReport, SlideChange } from '../../../schemas/generated/foot-lock-report.js';
import { SIDES, type Side } from '../../humanoid/body.js';
import { round } from '../../math/scalar.js';
import { maxAbs } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import { listContacts } from '../../analysis/contacts/gait.js';
import { inComponentSpace, measureDistances, type Path } from '../../analysis/contacts/paths.js';
import { measureSlide } from '../../analysis/contacts/slide.js';
import { shortList } from '../../words.js';
import type { Lock, Pass } from './passes.js';
import { measureSlip } from './slip.js';

/** A plant that still slips further than this, in leg lengths, was not held. */
const STILL_SLIDING = 0.02;

/**
 * The figures for afterwards come from playing the new keys. The contacts are those of the clip as it came, and the
 * ground's velocity is the one that the result fits.
 */
export function reportLock({ tracks, first: analysis, last }: Lock): Omit<FootLockReport, 'ikBones'> {
  const { take, body, legPlayback: playback, legCm } = analysis;
  const gait = { ...analysis.gait, groundVelocity: last.gait.groundVelocity };
  const contacts = listContacts(gait);
  const locked = last.analysis.paths;
  const [before, after] = [gait.clip, locked].map((paths) => measureSlide(paths, contacts, gait, legCm));
  const change = (a: number, b: number): SlideChange => ({ before: round(a, 2), after: round(b, 2) });
  const [x, y, z] = vec3.scale(inComponentSpace(body, gait.groundVelocity), take.space.cmPerUnit);

  const notes = describeGlides(last);
  const slips = (side: Side): boolean =>
    last.feet[side].held.some((plant) => measureSlip(last.gait, side, plant) > STILL_SLIDING);
  if (SIDES.some(slips))
    notes.push('Some slide is left: a leg cannot reach without a crouch. Stretch may remove more of it.');
  const isHeld = notes.length === 0;
  const status = tracks.length > 0 ? (isHeld ? 'locked' : 'partly-locked') : isHeld ? 'still' : 'not-held';
  if (gait.isDrifting && tracks.length > 0)
    notes.push(
      'The body drifts while a foot never lifts, so the legs now end in another pose. For a loop, remove the drift instead.',
    );
  return {
    clip: take.clip.name,
    status: contacts.length === 0 ? 'no-contacts' : status,
    keys: playback.times.length,
    inPlace: vec3.length(gait.groundVelocity) > 0,
    loops: gait.period !== undefined && analysis.loop.loops,
    groundSpeedCmPerSecond: round(Math.hypot(x, y, z), 2),
    groundVelocityCmPerSecond: [round(x, 2), round(y, 2), round(z, 2)],
    slideCmPerSecond: change(before.cmPerSecond, after.cmPerSecond),
    pelvisDropCm: round(furthestMove(gait.clip.hips, locked.hips) * legCm, 2),
    footShiftCm: round(
      Math.max(...SIDES.map((side) => furthestMove(gait.clip[side].ankle, locked[side].ankle))) * legCm,
      2,
    ),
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

function furthestMove(before: Path, after: Path): number {
  return maxAbs(measureDistances(before, after));
}

function describeGlides({ gait, feet }: Pass): string[] {
  const {
    paths: { times },
    clip,
  } = gait;
  const [start, end] = [clip.times[0], clip.times[clip.times.length - 1]];
  return SIDES.flatMap((side) => {
    const spans = feet[side].gliding
      .map((run) => [Math.max(times[run.first], start), Math.min(times[run.end], end)])
      .filter(([from, to]) => from < to)
      .map(([from, to]) => `${round(from, 2)} to ${round(to, 2)} s`);
    return spans.length > 0
      ? [`The ${side} foot slides too far to be held, and was left to slide: ${shortList(spans, 5)}.`]
      : [];
  });
}
