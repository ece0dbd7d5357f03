import { isMoving } from '../../core/animation/clip.js';
import { largestGap } from '../../core/animation/gaps.js';
import { rotationAt } from '../../core/animation/motion.js';
import { SIDES } from '../../core/humanoid/body.js';
import { between } from '../../core/humanoid/pose.js';
import * as quat from '../../core/math/quat.js';
import { toRadians } from '../../core/math/scalar.js';
import * as vec3 from '../../core/math/vec3.js';
import { ramp, rekeyTracks, swell, type Fixture, type Frames, type Injector } from './fixture.js';

/** Clips that are played once, even if they end as they began. */
const ONE_SHOT = /(start|stop|pivot|turn|enter|exit|jump|land|_to_)(?!.*loop)/i;

/** Every part of the body but the root and the fingers. */
function mainBones({ body }: Fixture): number[] {
  const limbs = SIDES.flatMap((side) => [
    body.legs[side].hip,
    body.legs[side].knee,
    body.legs[side].ankle,
    ...Object.values(body.arms[side] ?? {}),
  ]);
  return [body.hips, ...body.spine, ...body.neck, body.head, ...limbs].filter((bone) => bone !== undefined);
}

/** Whether the body ends in the pose that it began in. */
export function isClosed(fixture: Fixture): boolean {
  return mainBones(fixture).every((bone) => {
    const local = fixture.playback.local(bone);
    return quat.angle(rotationAt(local, 0), rotationAt(local, fixture.last)) < toRadians(0.5);
  });
}

/** A joint is forced, for a while, into a pose that no body can take. */
export const overbend: Injector = (fixture) => {
  const { referencePose, legs, arms, left, forward } = fixture.body;
  const side = fixture.pick(SIDES);
  const { hip, knee, ankle } = legs[side];
  const { shoulder, elbow, wrist } = arms[side] ?? {};
  const across = (from: number, to: number, toward: vec3.Vec3): vec3.Vec3 =>
    vec3.normalize(vec3.cross(between(referencePose, from, to), toward));
  const choices = [
    {
      above: hip,
      bone: knee,
      end: ankle,
      axis: across(knee, ankle, forward),
      degrees: fixture.between(30, 70),
    },
    {
      above: knee,
      bone: ankle,
      axis: vec3.scale(left, fixture.pick([1, -1])),
      degrees: fixture.between(95, 130),
    },
    { above: knee, bone: ankle, axis: fixture.direction(), degrees: fixture.between(110, 170) },
    ...(shoulder === undefined || elbow === undefined || wrist === undefined
      ? []
      : [
          {
            above: shoulder,
            bone: elbow,
            end: wrist,
            axis: across(elbow, wrist, vec3.scale(forward, -1)),
            degrees: fixture.between(35, 80),
          },
          {
            above: elbow,
            bone: wrist,
            axis: across(elbow, wrist, fixture.direction()),
            degrees: fixture.between(130, 170),
          },
        ]),
  ];
  const { above, bone, end, axis, degrees } = fixture.pick(choices);
  const straighten =
    end === undefined
      ? quat.IDENTITY
      : quat.swing(between(referencePose, bone, end), between(referencePose, above, bone));
  const bent = quat.multiply(
    quat.multiply(quat.fromAxisAngle(axis, toRadians(degrees)), straighten),
    referencePose[bone].rotation,
  );
  const local = quat.multiply(quat.invert(referencePose[fixture.take.skeleton[bone].parent].rotation), bent);
  const frames = fixture.span(0.2, 1);
  const take = fixture.edited(bone, 'rotation', ({ rotation }, frame) => ({
    rotation: quat.slerp(rotation, local, swell(frame, frames)),
  }));
  const hand = take.skeleton.flatMap(({ parent, name }, child) =>
    parent === wrist && bone === wrist && /^hand/i.test(name) ? [child] : [],
  );
  return { take, bones: [bone, ...hand], frames, note: `${degrees.toFixed(0)}°` };
};

/** A bone jumps by 30° to 90°, or the hips by 10 to 40 cm: for one frame, or for good. */
export const jump: Injector = (fixture) => {
  const at = Math.round(fixture.between(2, fixture.last - 2));
  const returns = fixture.random() < 0.5;
  const weight = (frame: number): number => Number(returns ? frame === at : frame >= at);
  const place = { frames: [at, at] as Frames, kind: returns ? 'for one frame' : 'for good' };
  if (fixture.random() < 0.2) {
    const [cm, direction] = [fixture.between(10, 40), fixture.direction()];
    const take = fixture.shifted(fixture.body.hips, (frame) =>
      vec3.scale(direction, cm * fixture.cm * weight(frame)),
    );
    return {
      take,
      bones: [fixture.body.hips],
      frames: place.frames,
      note: `${cm.toFixed(0)} cm ${place.kind}`,
    };
  }
  // Small jumps are as likely as large ones, by ratio.
  const [bone, degrees] = [fixture.pick(mainBones(fixture)), 30 * 3 ** fixture.random()];
  const take = fixture.rotated(bone, fixture.direction(), (frame) => degrees * weight(frame));
  return { take, bones: [bone], frames: place.frames, note: `${degrees.toFixed(0)}° ${place.kind}` };
};

/** A clip that ends exactly as it began has one bone end 8° to 25° off, or loses its last frames. */
export const openLoop: Injector = (fixture) => {
  const { take, playback, last } = fixture;
  const bones = mainBones(fixture);
  const degreesAt = (bone: number, frame: number): number =>
    quat.angle(rotationAt(playback.local(bone), 0), rotationAt(playback.local(bone), frame)) / toRadians(1);
  const moving = bones.filter(
    (bone) =>
      playback.tracksOn(bone).some(isMoving) &&
      largestGap(playback.local(bone), playback.window(0, 1).local(bone)).degrees > 3,
  );
  if (ONE_SHOT.test(take.clip.name) || moving.length < 4 || !isClosed(fixture)) return undefined;

  if (/loop|walk|run/i.test(take.clip.name) && fixture.random() < 0.5) {
    const end = last - fixture.pick([3, 4]);
    const gaping = bones.filter((bone) => degreesAt(bone, end) > 2);
    if (!gaping.some((bone) => degreesAt(bone, end) > 12)) return undefined;
    const tracks = rekeyTracks(take, playback.times.subarray(0, end + 1));
    return {
      take: fixture.withClip({ tracks, range: undefined }),
      bones: gaping,
      frames: [end, end],
      note: `cut by ${last - end} frames`,
    };
  }
  const [bone, degrees] = [fixture.pick(bones), fixture.between(8, 25)];
  const frames: Frames = [fixture.pick([0, Math.max(last - 8, 0)]), last];
  const damaged = fixture.rotated(bone, fixture.direction(), (frame) => degrees * ramp(frame, frames));
  return { take: damaged, bones: [bone], frames: [last, last], note: `${degrees.toFixed(0)}°` };
};

/** One bone of a closed cycle arrives at its seam 400° to 900° a second faster than it leaves, if that is thrice its sharpest change. */
export const kinkLoop: Injector = (fixture) => {
  const { take, playback, last, frameRate } = fixture;
  const bones = mainBones(fixture);
  const isCycle =
    take.clip.settings?.loops ??
    (/loop|walk|run|jog/i.test(take.clip.name) && !ONE_SHOT.test(take.clip.name));
  if (!isCycle || !isClosed(fixture)) return undefined;
  const [bone, speed, reach] = [
    fixture.pick(bones),
    fixture.between(400, 900),
    Math.min(0.4 * frameRate, last),
  ];
  const stepTo = (frame: number): quat.Quat =>
    quat.multiply(
      quat.invert(rotationAt(playback.local(bone), frame - 1)),
      rotationAt(playback.local(bone), frame),
    );
  for (let frame = 1; frame < last; frame++)
    if (3 * quat.angle(stepTo(frame), stepTo(frame + 1)) * frameRate > toRadians(speed)) return undefined;
  const degreesAt = (frame: number): number =>
    ((speed * (last - frame)) / frameRate) * ramp(frame, [last - reach, last]) ** 2;
  return {
    take: fixture.rotated(bone, fixture.direction(), degreesAt),
    bones: [bone],
    frames: [last, last],
    note: `${speed.toFixed(0)}°/s`,
  };
};

/** A limb is scaled by 10% to 50%: along one axis throughout, or evenly for a while. */
export const scaleBone: Injector = (fixture) => {
  const [bone, share, axis, frames] = [
    fixture.pick(mainBones(fixture)),
    fixture.between(0.1, 0.5),
    fixture.pick([0, 1, 2, -1]),
    fixture.span(0.3, 1),
  ];
  const take = fixture.edited(bone, 'scale', ({ scale }, frame) => ({
    scale:
      axis < 0
        ? vec3.scale(scale, 1 + share * swell(frame, frames))
        : (scale.with(axis, scale[axis] * (1 + share)) as unknown as vec3.Vec3),
  }));
  return { take, bones: [bone], note: `${(100 * share).toFixed(0)}%` };
};

/** The clip ends between two frames. */
export const endOffFrame: Injector = (fixture) => {
  const { playback, last, frameRate, take } = fixture;
  const share = fixture.between(0.2, 0.8);
  const range = { start: playback.times[0], end: playback.times[last] - share / frameRate };
  const settings = take.clip.settings && { ...take.clip.settings, statedSeconds: undefined };
  const tracks = rekeyTracks(take, playback.times.with(last, range.end));
  return {
    take: fixture.withClip({ tracks, range, frameRate, settings }),
    bones: [],
    note: `by ${share.toFixed(1)} frames`,
  };
};

/** A prop is added, under its holder or keyed beside it, and then moves 15 to 50 cm away. */
export const dropProp: Injector = (original) => {
  const { root = -1, arms, spine } = original.body;
  const holder = original.pick(
    [arms.left?.wrist, arms.right?.wrist, spine.at(-1)].filter((bone) => bone !== undefined),
  );
  const name = original.pick(['weapon_r', 'Sword', 'prop_01', 'Backpack', 'Lantern']);
  const isChild = original.random() < 0.5;
  const fixture = original.withFollower(name, isChild ? holder : root, holder);
  const bone = original.take.skeleton.length;
  const [cm, direction, frames] = [
    fixture.between(15, 50),
    fixture.direction(),
    fixture.span(0.3, 2, [Math.ceil(fixture.last / 5), fixture.last]),
  ];
  const shape = fixture.pick([ramp, swell]);
  const take = fixture.shifted(bone, (frame) =>
    vec3.scale(direction, cm * fixture.cm * shape(frame, frames)),
  );
  return {
    take,
    bones: [bone],
    frames,
    note: `${name} under ${isChild ? 'its holder' : 'the root'}, ${cm.toFixed(0)} cm`,
  };
};
