import { lineage } from '../../core/animation/skeleton.js';
import { SIDES, type Side } from '../../core/humanoid/body.js';
import * as quat from '../../core/math/quat.js';
import { median } from '../../core/math/scalar.js';
import { findRuns } from '../../core/math/series.js';
import * as vec3 from '../../core/math/vec3.js';
import type { Vec3 } from '../../core/math/vec3.js';
import { Fixture, ramp, swell, type Frames, type Injected, type Injector } from './fixture.js';

/** Clips are chosen by name and plants by a plain rule, so that the checker's own contacts have no say. */
export const WALKS = /walk|run|jog|sprint|navigate|fwd/i;

/** Ranges in which the ball is within 2 cm of its standing height, under an upright body. */
export function findLowRanges(
  fixture: Fixture,
  side: Side,
  isWanted: (frame: number) => boolean = () => true,
): Frames[] {
  const { body, cm, last } = fixture;
  const { hip, ankle, ball = ankle } = body.legs[side];
  const height = (point: Vec3): number => vec3.dot(point, body.up);
  const flags = Uint8Array.from({ length: last + 1 }, (_, frame) => {
    const own = height(fixture.position(ball, frame));
    const isLow = Math.abs(own - height(body.referencePose[ball].translation)) < 2 * cm;
    return Number(
      isLow && height(fixture.position(hip, frame)) - own > 0.5 * body.legLength && isWanted(frame),
    );
  });
  return findRuns(flags).map(({ first, end }) => [first, end - 1]);
}

function ballVelocity(fixture: Fixture, side: Side, frame: number): Vec3 {
  const { ankle, ball = ankle } = fixture.body.legs[side];
  const to = Math.max(frame, 1);
  return vec3.scale(
    vec3.subtract(fixture.position(ball, to), fixture.position(ball, to - 1)),
    fixture.frameRate,
  );
}

/** A foot, and a range of at least `seconds` in which it is low and either still or carrying a walk. */
export function somePlant(fixture: Fixture, seconds: number): { side: Side; frames: Frames } | undefined {
  const plants = SIDES.flatMap((side) =>
    findLowRanges(fixture, side, (frame) => {
      const velocity = ballVelocity(fixture, side, frame);
      return (
        vec3.distance(velocity, findTreadmill(fixture)) <
        15 * fixture.cm + 0.15 * vec3.length(findTreadmill(fixture))
      );
    }).map((frames) => ({ side, frames })),
  );
  return fixture.pick(
    plants.filter(({ frames: [first, last] }) => last - first >= seconds * fixture.frameRate),
  );
}

const treadmills = new WeakMap<Fixture, Vec3>();

/** The ground's velocity under a clip that is named as a walk and goes nowhere. */
function findTreadmill(fixture: Fixture): Vec3 {
  if (!treadmills.has(fixture)) {
    const velocities = SIDES.flatMap((side) =>
      findLowRanges(fixture, side).flatMap(([first, last]) =>
        Array.from({ length: last - first }, (_, i) => ballVelocity(fixture, side, first + 1 + i)),
      ),
    );
    const [x, y, z] = [0, 1, 2].map((axis) => median(velocities.map((velocity) => velocity[axis])));
    const isInPlace = WALKS.test(fixture.take.clip.name) && !travels(fixture);
    treadmills.set(fixture, isInPlace ? vec3.reject([x, y, z], fixture.body.up) : vec3.ZERO);
  }
  return treadmills.get(fixture)!;
}

export function travels(fixture: Fixture): boolean {
  const { hips, legLength } = fixture.body;
  return (
    vec3.distance(fixture.position(hips, 1), fixture.position(hips, fixture.last)) > legLength ||
    fixture.last > 10 * fixture.frameRate
  );
}

function footBones({ body }: Fixture, sides = SIDES): number[] {
  return sides.flatMap((side) => [body.legs[side].ankle, body.legs[side].ball ?? []].flat());
}

/** One planted foot is carried 12 to 30 cm, at up to a slow walking pace, and comes back once it has lifted. */
export const slideFoot: Injector = (fixture) => {
  const plant = somePlant(fixture, 0.3);
  if (!plant) return undefined;
  const frames = fixture.span(0.3, 1.5, plant.frames);
  const seconds = (frames[1] - frames[0]) / fixture.frameRate;
  const cm = fixture.between(12, Math.min(30, 50 * seconds));
  const offset = vec3.scale(fixture.levelDirection(), cm * fixture.cm);
  const back: Frames = [plant.frames[1] + 1, plant.frames[1] + 1 + 0.3 * fixture.frameRate];
  const take = fixture.shifted(fixture.body.legs[plant.side].hip, (frame) =>
    vec3.scale(offset, ramp(frame, frames) - ramp(frame, back)),
  );
  return {
    take,
    bones: footBones(fixture, [plant.side]),
    frames,
    note: `${cm.toFixed(0)} cm in ${seconds.toFixed(2)} s`,
  };
};

/** The whole body is raised or lowered by 7 to 25 cm, for the whole clip or for part of a plant. */
export const moveOffGround =
  (sense: 1 | -1): Injector =>
  (fixture) => {
    const isWhole = fixture.random() < 0.5;
    const plant = somePlant(fixture, isWhole ? 0.05 : 0.6);
    if (!plant) return undefined;
    const { hips, up } = fixture.body;
    const cm = fixture.between(7, 25);
    const frames = isWhole ? plant.frames : fixture.span(0.6, 2, plant.frames);
    const take = fixture.shifted(hips, (frame) =>
      vec3.scale(up, sense * cm * fixture.cm * (isWhole ? 1 : swell(frame, frames))),
    );
    return {
      take,
      bones: footBones(fixture, [plant.side]),
      frames,
      note: `${cm.toFixed(0)} cm, ${isWhole ? 'whole clip' : 'for a while'}`,
    };
  };

/** The toes of a planted foot fold down by 60° to 120°, for the whole clip. */
export const foldToes: Injector = (fixture) => {
  const plant = somePlant(fixture, 0.1);
  const { legs, referencePose, forward, up } = fixture.body;
  const ball = plant && legs[plant.side].ball;
  if (ball === undefined) return undefined;
  const axis = quat.rotate(quat.invert(referencePose[ball].rotation), vec3.cross(up, forward));
  const degrees = fixture.between(60, 120);
  return { take: fixture.rotated(ball, axis, () => degrees), bones: [ball], note: `${degrees.toFixed(0)}°` };
};

/** A walk's travel is scaled as by a wrong retarget, or by a wrong unit. One in place is first given its travel. */
export function scaleTravel(original: Fixture): Injected | undefined {
  const { root, hips, up } = original.body;
  const ground = findTreadmill(original);
  if (!WALKS.test(original.take.clip.name) || (!travels(original) && vec3.length(ground) === 0))
    return undefined;
  const fixture = new Fixture(
    original.shifted(root ?? hips, (frame) => vec3.scale(ground, -frame / original.frameRate)),
    original.random,
  );
  const bone =
    lineage(fixture.take.skeleton, hips).findLast(
      (each) =>
        vec3.distance(fixture.position(each, 0), fixture.position(each, fixture.last)) > 10 * fixture.cm,
    ) ?? hips;
  const units = bone === root ? [0.01, 100] : [2.54];
  const factor = fixture.pick([
    fixture.between(0.5, 0.8),
    fixture.between(1.2, 1.5),
    fixture.between(1.5, 2),
    fixture.pick(units),
  ]);
  const take = fixture.shifted(bone, (frame) =>
    vec3.scale(
      vec3.reject(vec3.subtract(fixture.position(bone, frame), fixture.position(bone, 0)), up),
      factor - 1,
    ),
  );
  return { take, bones: [bone], frames: [0, fixture.last], note: `times ${factor.toFixed(2)}` };
}
