import { lineage } from '../../core/animation/skeleton.js';
import { SIDES, type Side } from '../../core/humanoid/body.js';
import { median } from '../../core/math/scalar.js';
import * as vec3 from '../../core/math/vec3.js';
import type { Vec3 } from '../../core/math/vec3.js';
import { findRuns } from '../../core/analysis/contacts/series.js';
import { Patient, ramp, swell, type Frames, type Injected, type Injector } from './patient.js';

/** Clips are chosen by name and plants by a plain rule, so that the checker's own contacts have no say. */
const WALKS = /walk|run|jog|sprint|navigate|fwd/i;

/** Stretches in which the ball is within 2 cm of its standing height, under an upright body. */
function lowStretches(
  patient: Patient,
  side: Side,
  isWanted: (frame: number) => boolean = () => true,
): Frames[] {
  const { body, cm, last } = patient;
  const { hip, ankle, ball = ankle } = body.legs[side];
  const height = (point: Vec3): number => vec3.dot(point, body.up);
  const flags = Uint8Array.from({ length: last + 1 }, (_, frame) => {
    const own = height(patient.position(ball, frame));
    const isLow = Math.abs(own - height(body.referencePose[ball].translation)) < 2 * cm;
    return Number(
      isLow && height(patient.position(hip, frame)) - own > 0.5 * body.legLength && isWanted(frame),
    );
  });
  return findRuns(flags).map(({ first, end }) => [first, end - 1]);
}

function ballVelocity(patient: Patient, side: Side, frame: number): Vec3 {
  const { ankle, ball = ankle } = patient.body.legs[side];
  const to = Math.max(frame, 1);
  return vec3.scale(
    vec3.subtract(patient.position(ball, to), patient.position(ball, to - 1)),
    patient.frameRate,
  );
}

/** A foot, and a stretch of at least `seconds` in which it is low and either still or carrying a walk. */
function somePlant(patient: Patient, seconds: number): { side: Side; frames: Frames } | undefined {
  const plants = SIDES.flatMap((side) =>
    lowStretches(patient, side, (frame) => {
      const velocity = ballVelocity(patient, side, frame);
      return (
        vec3.distance(velocity, treadmillOf(patient)) <
        15 * patient.cm + 0.15 * vec3.length(treadmillOf(patient))
      );
    }).map((frames) => ({ side, frames })),
  );
  return patient.pick(
    plants.filter(({ frames: [first, last] }) => last - first >= seconds * patient.frameRate),
  );
}

const treadmills = new WeakMap<Patient, Vec3>();

/** The ground's velocity under a clip that is named as a walk and goes nowhere. */
function treadmillOf(patient: Patient): Vec3 {
  if (!treadmills.has(patient)) {
    const velocities = SIDES.flatMap((side) =>
      lowStretches(patient, side).flatMap(([first, last]) =>
        Array.from({ length: last - first }, (_, i) => ballVelocity(patient, side, first + 1 + i)),
      ),
    );
    const [x, y, z] = [0, 1, 2].map((axis) => median(velocities.map((velocity) => velocity[axis])));
    const isInPlace = WALKS.test(patient.take.clip.name) && !travels(patient);
    treadmills.set(patient, isInPlace ? vec3.reject([x, y, z], patient.body.up) : vec3.ZERO);
  }
  return treadmills.get(patient)!;
}

function travels(patient: Patient): boolean {
  const { hips, legLength } = patient.body;
  return (
    vec3.distance(patient.position(hips, 1), patient.position(hips, patient.last)) > legLength ||
    patient.last > 10 * patient.frameRate
  );
}

function footBones({ body }: Patient, sides = SIDES): number[] {
  return sides.flatMap((side) => [body.legs[side].ankle, body.legs[side].ball ?? []].flat());
}

/** One planted foot is carried 5 to 25 cm, at up to a slow walking pace, and comes back once it has lifted. */
export const slideFoot: Injector = (patient) => {
  const plant = somePlant(patient, 0.25);
  if (!plant) return undefined;
  const frames = patient.span(0.3, 1.5, plant.frames);
  const seconds = (frames[1] - frames[0]) / patient.frameRate;
  const cm = patient.between(5, Math.min(25, 50 * seconds));
  const offset = vec3.scale(patient.levelDirection(), cm * patient.cm);
  const back: Frames = [plant.frames[1] + 1, plant.frames[1] + 1 + 0.3 * patient.frameRate];
  const take = patient.shifted(patient.body.legs[plant.side].hip, (frame) =>
    vec3.scale(offset, ramp(frame, frames) - ramp(frame, back)),
  );
  return {
    take,
    bones: footBones(patient, [plant.side]),
    frames,
    note: `${cm.toFixed(0)} cm in ${seconds.toFixed(2)} s`,
  };
};

/** The whole body is raised or lowered by 4 to 25 cm, for the whole clip or for part of a plant. */
export const moveOffGround =
  (sense: 1 | -1): Injector =>
  (patient) => {
    const isWhole = patient.random() < 0.5;
    const plant = somePlant(patient, isWhole ? 0.05 : 0.6);
    if (!plant) return undefined;
    const { hips, up } = patient.body;
    const cm = patient.between(4, 25);
    const frames = isWhole ? plant.frames : patient.span(0.6, 2, plant.frames);
    const take = patient.shifted(hips, (frame) =>
      vec3.scale(up, sense * cm * patient.cm * (isWhole ? 1 : swell(frame, frames))),
    );
    return {
      take,
      bones: footBones(patient, [plant.side]),
      frames,
      note: `${cm.toFixed(0)} cm, ${isWhole ? 'whole clip' : 'for a while'}`,
    };
  };

/** A walk's travel is scaled as by a wrong retarget, or by a wrong unit. One in place is first given its travel. */
export function scaleTravel(original: Patient): Injected | undefined {
  const { root, hips, up } = original.body;
  const ground = treadmillOf(original);
  if (!WALKS.test(original.take.clip.name) || (!travels(original) && vec3.length(ground) === 0))
    return undefined;
  const patient = new Patient(
    original.shifted(root ?? hips, (frame) => vec3.scale(ground, -frame / original.frameRate)),
    original.random,
  );
  const bone =
    lineage(patient.take.skeleton, hips).findLast(
      (each) =>
        vec3.distance(patient.position(each, 0), patient.position(each, patient.last)) > 10 * patient.cm,
    ) ?? hips;
  const units = bone === root ? [0.01, 100] : [2.54];
  const factor = patient.pick([
    patient.between(0.5, 0.85),
    patient.between(1.15, 1.5),
    patient.between(1.5, 2),
    patient.pick(units),
  ]);
  const take = patient.shifted(bone, (frame) =>
    vec3.scale(
      vec3.reject(vec3.subtract(patient.position(bone, frame), patient.position(bone, 0)), up),
      factor - 1,
    ),
  );
  return { take, bones: [bone], frames: [0, patient.last], note: `times ${factor.toFixed(2)}` };
}
