import { positionAt } from '../../../../core/animation/motion.js';
import type { Playback } from '../../../../core/animation/playback.js';
import type { Contact } from '../../../../core/animation/take.js';
import { applyEdits, type ReplaceTracks } from '../../../../core/animation/transaction.js';
import { SIDES, type Body, type Side } from '../../../../core/humanoid/body.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import { findContacts } from '../../../../core/rig/contacts.js';
import { soleHeights, tracePaths } from '../../../../core/rig/contacts/paths.js';
import { check } from '../../../../core/tools/check/check.js';
import { clipSubject } from '../../../../core/tools/check/subject.js';
import type { CheckReport } from '../../../../schemas/generated/check-report.js';
import type { Repair } from '../../../../schemas/generated/review-apply-request.js';
import type { Subject } from '../../shared/messages.js';
import { runRepair, type Reports, type Tool } from '../../shared/repair.js';
import { castOf, type IkBone, type Part } from './cast.js';

/** A figure on each frame, in centimetres, for the parts that have one. */
export type Series = Partial<Record<Part, Float64Array>>;

/** All that the page shows of a take over time. */
export interface Study extends Pick<CheckReport, 'findings' | 'skipped' | 'frameRate'> {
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

export function study(subject: Subject): Study {
  const { take, map } = subject;
  const { body, ikBones } = castOf(subject);
  const { playback, frameRate } = clipSubject(take, { map });
  const { findings, skipped } = check(take, { map });
  const common = {
    findings,
    skipped,
    frameRate,
    times: Float64Array.from(playback.times),
    gaps: gapsOf(playback, ikBones),
  };
  if (!body) return { ...common, contacts: [], groundVelocity: vec3.ZERO, heights: {} };

  const { contacts, groundVelocity } = findContacts(take, body);
  const [left, right] = SIDES.map((side) => pathOf(playback, body.legs[side].ankle));
  const paths = { left, right, hips: pathOf(playback, body.hips) };
  return { ...common, contacts, groundVelocity, heights: heightsOf(playback, body), paths };
}

export function trial({ take, map, repair }: Subject & { readonly repair: Repair }): Trial {
  const { report, edits } = runRepair({ take, map }, repair);
  return {
    report,
    edits,
    study: edits.length > 0 ? study({ take: applyEdits(take, edits), map }) : undefined,
  };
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

function heightsOf(playback: Playback, body: Body): Series {
  const [paths, legCm] = [tracePaths(playback, body), body.legLength * playback.rig.space.cmPerUnit];
  const [left, right] = SIDES.map((side) => soleHeights(paths[side]).map((legs) => legs * legCm));
  return { left, right };
}
