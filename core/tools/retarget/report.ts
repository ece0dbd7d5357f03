import type { RestDifference, RetargetReport } from '../../../schemas/generated/retarget-report.js';
import { isMoving, type Clip } from '../../animation/clip.js';
import { Playback } from '../../animation/playback.js';
import { lineage } from '../../animation/skeleton.js';
import { keyTimes } from '../../animation/timeline.js';
import { SIDES } from '../../humanoid/body.js';
import { labelBones } from '../../humanoid/names.js';
import { roleNames, ROLES, type Role } from '../../humanoid/roles.js';
import { round, toDegrees } from '../../math/scalar.js';
import { lengths, maxAbs, shifted } from '../../math/series.js';
import * as vec3 from '../../math/vec3.js';
import { toTargetSpace, span, type RetargetRig } from './rig.js';
import type { RetargetPlan } from './plan.js';
import { measureTravel } from './travel.js';

const SEGMENTS = [
  ['UpperArm', 'LowerArm'],
  ['LowerArm', 'Hand'],
  ['UpperLeg', 'LowerLeg'],
  ['LowerLeg', 'Foot'],
] as const;

type RigComparison = Pick<
  RetargetReport,
  'scale' | 'map' | 'missing' | 'stance' | 'restDifference' | 'notes'
>;

/** A library's clips share one plan, and with it most of their reports. */
const known = new WeakMap<RetargetPlan, RigComparison>();

export function buildReport(
  plan: RetargetPlan,
  from: Clip,
  made: Clip,
  notes: string[],
): Omit<RetargetReport, 'rootMotion' | 'then'> {
  if (!known.has(plan)) known.set(plan, compareRigs(plan));
  const rigs = known.get(plan)!;
  const times = keyTimes(made.tracks);
  return {
    clip: from.name,
    name: made.name,
    keys: times.length,
    seconds: round(times[times.length - 1] - times[0], 4),
    travelCm: measureTravelCm(plan.target, made),
    ...rigs,
    unmapped: { source: unusedBones(plan, from), target: undrivenJoints(plan, made) },
    notes: [...notes, ...rigs.notes],
  };
}

function measureTravelCm({ space, skeleton, body }: RetargetRig, clip: Clip): number {
  const playback = Playback.of({ space, skeleton, clip }, keyTimes(clip.tracks));
  const [left, , forward] = measureTravel(playback, body, body.root ?? body.hips);
  const furthest = maxAbs(lengths(shifted(left, -left[0]), shifted(forward, -forward[0])));
  return round(furthest * body.legLength * space.cmPerUnit, 1);
}

function compareRigs(plan: RetargetPlan): RigComparison {
  const { source, target } = plan;
  const lacks = ({ body }: RetargetRig, other: RetargetRig): Role[] =>
    ROLES.filter((role) => !body.roles[role]?.length && other.body.roles[role]?.length);
  const [from, to] = [source, target].map(({ skeleton, body }) => roleNames(skeleton, body.roles));
  return {
    scale: round((plan.basis.size * target.space.cmPerUnit) / source.space.cmPerUnit, 4),
    map: { version: 1, source: from, target: to },
    missing: { source: lacks(source, target), target: lacks(target, source) },
    stance: { source: source.body.referencePoseFrom, target: target.body.referencePoseFrom },
    restDifference: restDifferences(plan),
    notes: listNotes(plan),
  };
}

/** A bone above a mapped one counts as used: its rotation reaches the target through that one. */
function unusedBones({ source: { skeleton }, drives }: RetargetPlan, clip: Clip): string[] {
  const isUsed = new Uint8Array(skeleton.length);
  for (const { source, toward } of drives.values())
    for (let bone = toward?.source ?? source; bone >= 0 && !isUsed[bone]; bone = skeleton[bone].parent)
      isUsed[bone] = 1;
  const unused = clip.tracks
    .filter((track) => !isUsed[track.bone] && isMoving(track))
    .map(({ bone }) => bone);
  return [...new Set(unused)].sort((a, b) => a - b).map((bone) => skeleton[bone].name);
}

function undrivenJoints({ target: { skeleton, body }, drives }: RetargetPlan, clip: Clip): string[] {
  const labels = labelBones(skeleton);
  const keyed = new Set(clip.tracks.filter(({ times }) => times.length > 1).map(({ bone }) => bone));
  const isJoint = (bone: number): boolean =>
    skeleton[bone].kind === 'joint' ||
    (!skeleton[bone].kind && lineage(skeleton, bone).includes(body.root ?? body.hips));
  return skeleton.flatMap(({ name }, bone) =>
    !drives.has(bone) && !keyed.has(bone) && bone !== body.root && !labels[bone].isEnd && isJoint(bone)
      ? name
      : [],
  );
}

function restDifferences({ source, target, basis }: RetargetPlan): RestDifference[] {
  return SEGMENTS.flatMap(([upper, lower]) =>
    SIDES.flatMap((side) => {
      const [from, to] = [source, target].map((rig) => {
        const [a, b] = [upper, lower].map((part) => rig.body.roles[`${side}${part}`]?.[0]);
        return a === undefined || b === undefined ? undefined : span(rig, a, b);
      });
      return from && to
        ? {
            role: `${side}${upper}`,
            degrees: round(toDegrees(vec3.angle(toTargetSpace(basis, from), to)), 1),
          }
        : [];
    }),
  );
}

function listNotes({ source, target, drives }: RetargetPlan): string[] {
  const borrowed = new Set(
    [...drives.values()].filter(({ like }) => like !== undefined).map(({ role }) => role),
  );
  return [
    source.body.referencePoseFrom === 'rebuilt' &&
      'The source has no standing pose, so one was rebuilt from its bones and its clip.',
    target.body.referencePoseFrom === 'rebuilt' &&
      'The target has no standing pose, so one was rebuilt from its bones. Look at its feet and hands.',
    borrowed.size > 0 && 'Fingers that the source lacks curl with their nearest neighbour.',
  ].filter((note) => note !== false);
}
