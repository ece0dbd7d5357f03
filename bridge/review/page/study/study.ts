import { positionAt } from '../../../../core/animation/motion.js';
import type { Playback } from '../../../../core/animation/playback.js';
import type { Contact } from '../../../../core/animation/take.js';
import { applyEdits, type ReplaceTracks } from '../../../../core/animation/transaction.js';
import { SIDES, type Body, type Side } from '../../../../core/humanoid/body.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import { findContacts } from '../../../../core/analysis/contacts.js';
import { soleHeights, tracePaths } from '../../../../core/analysis/contacts/paths.js';

import { createClipContext } from '../../../../core/checks/context.js';
import type { CheckReport } from '../../../../schemas/generated/check-report.js';
import type { Repair } from '../../../../schemas/generated/review-apply-request.js';
import { findingsOf } from '../../shared/findings.js';
import type { Subject } from '../../shared/messages.js';
import { runRepair, type Reports, type Tool } from '../../shared/repair.js';
import { castOf, type Cast, type IkBone, type Part } from './cast.js';

/** A figure on each frame, in centimetres, for the parts that have one. */
export type Series = Partial<Record<Part, Float64Array>>;

/** All that the page shows of a take over time. */
export interface Study extends Pick<CheckReport, 'findings' | 'frameRate'> {
  /** Of each frame, on the clip's own clock. */
  readonly times: Float64Array;
  readonly contacts: readonly Contact[];
  /** In component-space units a second, for a clip that walks in place. */
  readonly groundVelocity: Vec3;
  /** From each IK bone to its driver. For the hands it is the largest of their bones'. */
  readonly gaps: Series;
  /** Of the lowest point of each sole. */
  readonly heights: Series;
  /** In component space. Only a humanoid has them. */
  readonly paths?: Readonly<Record<Side | 'hips', readonly Vec3[]>>;
}

/** What a repair would do. */
export interface Trial {
  readonly report: Reports[Tool];
  readonly edits: readonly ReplaceTracks[];
  /** Of the repaired take. Absent where nothing would change. */
  readonly study?: Study;
}

export function open(subject: Subject): { cast: Cast; study: Study } {
  const cast = castOf(subject);
  return { cast, study: studyOf(subject, cast) };
}

export function trial({ subject, cast, repair }: { subject: Subject; cast: Cast; repair: Repair }): Trial {
  const { report, edits } = runRepair(subject, repair);
  const repaired = { ...subject, take: applyEdits(subject.take, edits) };
  return { report, edits, study: edits.length > 0 ? studyOf(repaired, cast) : undefined };
}

function studyOf(subject: Subject, { body, ikBones, ground }: Cast): Study {
  const { take, map } = subject;

  const { playback, frameRate } = createClipContext(take, { map });

  const common = {
    findings: findingsOf(subject),
    frameRate,
    times: Float64Array.from(playback.times),
    gaps: gapsOf(playback, ikBones),
  };
  if (!body) return { ...common, contacts: [], groundVelocity: vec3.ZERO, heights: {} };

  const { contacts, groundVelocity } = findContacts(take, body);
  const [left, right] = SIDES.map((side) => pathOf(playback, body.legs[side].ankle));
  const paths = { left, right, hips: pathOf(playback, body.hips) };
  return { ...common, contacts, groundVelocity, heights: heightsOf(playback, body, ground), paths };
}

function pathOf(playback: Playback, bone: number): Vec3[] {
  return [...playback.windows()].flatMap(([stretch]) =>
    Array.from(stretch.times, (_, frame) => positionAt(stretch.component(bone), frame)),
  );
}

function gapsOf(playback: Playback, ikBones: readonly IkBone[]): Series {
  const gaps: Series = {};
  for (const { bone, driver, part } of ikBones) {
    const [own, wanted] = [pathOf(playback, bone), pathOf(playback, driver)];
    gaps[part] = Float64Array.from(own, (point, frame) =>
      Math.max(gaps[part]?.[frame] ?? 0, vec3.distance(point, wanted[frame]) * playback.rig.space.cmPerUnit),
    );
  }
  return gaps;
}

function heightsOf(playback: Playback, body: Body, ground: number): Series {
  const paths = tracePaths(playback, body);
  const inCm = (legs: number): number =>
    (legs * body.legLength + body.ground - ground) * playback.rig.space.cmPerUnit;
  const [left, right] = SIDES.map((side) => soleHeights(paths[side]).map(inCm));
  return { left, right };
}
