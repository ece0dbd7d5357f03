import { emptyTrack, isMoving, type Numbers, type Track } from '../../animation/clip.js';
import { emptyMotion, holdMotion, OFFSET, storeKeys, STRIDE } from '../../animation/motion.js';
import type { Playback } from '../../animation/playback.js';
import { FINGERS } from '../../humanoid/roles.js';
import * as quat from '../../math/quat.js';
import { IDENTITY } from '../../math/transform.js';
import * as vec3 from '../../math/vec3.js';
import { drivesFor } from './clip-drives.js';
import { evenBones, keepsUnevenScale } from './shear.js';
import type { Drive, RetargetPlan } from './plan.js';
import {
  blendRotations,
  convertKeys,
  type RotationKeys,
  multiplyRotations,
  relativeRotations,
  shareTwist,
  type Rotations,
} from './rotations.js';

/** Less than this share of the leg's length, or of a scale, is an exporter's rounding. */
const NOISE = 2e-5;

/** The target's pose on every frame of the source's playback. The hips and the root are not yet placed. */
export function poseTracks(plan: RetargetPlan, source: Playback): Track[] {
  const { times } = source;
  const drives = drivesFor(plan, source);
  const rotations = [...drives.keys(), ...plan.twists.keys()].map((bone) =>
    emptyTrack(bone, 'rotation', times),
  );
  const isEven = keepsUnevenScale(plan) ? plan.source.skeleton.map(() => true) : evenBones(plan, source);
  const offsets = [...drives].flatMap(([bone, drive]) =>
    (['translation', 'scale'] as const)
      .filter((channel) => channel !== 'scale' || isEven[drive.source] || isLeaf(plan, bone))
      .filter((channel) => carries(plan, drive, channel, source))
      .map((channel) => emptyTrack(bone, channel, times)),
  );

  const twistAngles = new Map<number, number>();
  for (const [window, firstFrame] of source.windows()) {
    const getRotations = componentRotations(plan, drives, window, twistAngles);
    const local = emptyMotion(window.times.length);
    for (const { bone, values } of rotations) {
      const { parent } = plan.target.skeleton[bone];
      const [drive, above] = [drives.get(bone), drives.get(parent)];
      const isLinked =
        drive &&
        above?.source === plan.source.skeleton[drive.source].parent &&
        isPlain(drive) &&
        isPlain(above);
      // Most bones hang alike in both rigs. Their keys convert one by one, with no pose to evaluate.
      if (isLinked && isEven[above.source]) {
        convertKeys(
          values,
          firstFrame,
          localKeys(source, window, firstFrame, drive.source),
          above.offset,
          drive.offset,
        );
      } else
        storeKeys(
          values,
          firstFrame,
          relativeRotations(local, getRotations(parent), getRotations(bone)),
          'rotation',
        );
    }
    for (const track of offsets) carryOffsets(plan, drives.get(track.bone)!, track, window, firstFrame);
  }
  return [...keyReferencePose(plan, times, [...rotations, ...offsets]), ...rotations, ...offsets];
}

/** A last bone has nothing to shear, such as a prop that stretches. */
function isLeaf({ target: { skeleton } }: RetargetPlan, bone: number): boolean {
  return skeleton.every(({ parent }) => parent !== bone);
}

function isPlain({ toward, roll }: Drive): boolean {
  return !toward && !roll;
}

/** A bone's rotation keys for one window: the track's own numbers where it has a key on every frame. */
function localKeys(source: Playback, window: Playback, firstFrame: number, bone: number): RotationKeys {
  const frames = window.times.length;
  const track = source.tracksOn(bone).find(({ channel }) => channel === 'rotation');
  if (!track)
    return {
      values: Float64Array.from(source.rig.skeleton[bone].rest.rotation),
      first: 0,
      stride: 0,
      frames,
    };
  // The frames are all the times at which any track has a key, so a track with as many keys has those.
  if (track.times.length === source.times.length && track.interpolation !== 'cubic')
    return { values: track.values, first: 4 * firstFrame, stride: 4, frames };
  if (track.interpolation !== 'cubic' && !isMoving(track))
    return { values: track.values, first: 0, stride: 0, frames };
  return { values: window.local(bone), first: OFFSET.rotation, stride: STRIDE, frames };
}

/** Whether the source bone's translation or scale ever leaves its reference pose, as a shrugging shoulder's does. */
function carries(
  plan: RetargetPlan,
  drive: Drive,
  channel: 'translation' | 'scale',
  source: Playback,
): boolean {
  const isPlaced = channel === 'translation' && (drive.role === 'hips' || drive.role === 'root');
  const hasOwnJoint = drive.like === undefined && (!drive.toward || drive.toward.weight === 1);
  if (isPlaced || !hasOwnJoint) return false;
  // A scale was made for one body's skin and bone axes. On another it would only shear the limbs.
  if (channel === 'scale' && drive.role && !plan.isSameBuild) return false;
  // A finger's keyed lengths are those of the hand that was animated, and would pull another hand apart.
  if (!plan.isSameBuild && FINGERS.some((finger) => drive.role?.endsWith(finger))) return false;
  const { skeleton, body } = plan.source;
  const { parent, rest } = skeleton[drive.source];
  const still = plan.sourceLocals[drive.source][channel];
  const track = source.tracksOn(drive.source).find((each) => each.channel === channel);
  const values = track?.values ?? rest[channel];
  const unit =
    channel === 'scale' ? vec3.length(still) : body.legLength / (body.referencePose[parent]?.scale[0] ?? 1);
  for (let at = 0; at < values.length; at++)
    if (Math.abs(values[at] - still[at % 3]) > NOISE * Math.abs(unit)) return true;
  return false;
}

/** Each target bone's rotation in the source's component space, worked out when it is first asked for. */
function componentRotations(
  plan: RetargetPlan,
  drives: ReadonlyMap<number, Drive>,
  source: Playback,
  twistAngles: Map<number, number>,
): (bone: number) => Rotations {
  const { skeleton, body } = plan.target;
  const fresh = (): Rotations => emptyMotion(source.times.length);
  const known = new Map([
    [-1, holdMotion(source.times.length, { ...IDENTITY, rotation: quat.invert(plan.basis.rotation) })],
  ]);
  const referenceDelta = (base: number, bone: number): quat.Quat =>
    quat.relative(body.referencePose[base].rotation, body.referencePose[bone].rotation);

  const workOut = (bone: number): Rotations => {
    const [drive, twist] = [drives.get(bone), plan.twists.get(bone)];
    if (drive) {
      const own = multiplyRotations(fresh(), source.component(drive.source), drive.offset);
      if (drive.roll) {
        const hand = multiplyRotations(fresh(), source.component(drive.roll.source), drive.roll.offset);
        const rotations = relativeRotations(hand, own, hand);
        twistAngles.set(bone, shareTwist(own, rotations, drive.roll.axis, 0.5, twistAngles.get(bone) ?? 0));
      }
      if (!drive.toward) return own;
      const other = multiplyRotations(fresh(), source.component(drive.toward.source), drive.towardOffset);
      return blendRotations(own, other, drive.toward.weight);
    }
    if (!twist)
      return multiplyRotations(
        fresh(),
        getRotations(skeleton[bone].parent),
        plan.targetLocals[bone].rotation,
      );

    const { segment, joint, base, axis, share } = twist;
    const [untwisted, twisted] = [base, joint].map((each) =>
      multiplyRotations(fresh(), getRotations(each), referenceDelta(each, segment)),
    );
    const out = getRotations(segment).slice();
    const rotations = relativeRotations(twisted, untwisted, twisted);
    twistAngles.set(bone, shareTwist(out, rotations, axis, share, twistAngles.get(bone) ?? 0));
    return multiplyRotations(out, out, referenceDelta(segment, bone));
  };
  const getRotations = (bone: number): Rotations => {
    if (!known.has(bone)) known.set(bone, workOut(bone));
    return known.get(bone)!;
  };
  return getRotations;
}

function carryOffsets(
  plan: RetargetPlan,
  drive: Drive,
  { bone, channel, values }: Track,
  source: Playback,
  firstFrame: number,
): void {
  const local = source.local(drive.source);
  const [from, to] = [plan.sourceLocals[drive.source][channel], plan.targetLocals[bone][channel]];
  const rows = channel === 'scale' ? drive.scaleWeights : drive.shift;
  for (let axis = 0; axis < 3; axis++) {
    const weigh = (along: number): number =>
      rows[along][axis] * (channel === 'scale' ? to[axis] / (from[along] || 1) : 1);
    const [x, y, z] = [0, 1, 2].map(weigh);
    const base = to[axis] - x * from[0] - y * from[1] - z * from[2];
    for (let at = OFFSET[channel], key = 3 * firstFrame + axis; at < local.length; at += STRIDE, key += 3)
      values[key] = base + x * local[at] + y * local[at + 1] + z * local[at + 2];
  }
}

/** A channel without a track holds its rest, so where that is an action pose it needs a key for the reference pose. */
function keyReferencePose(
  { target, targetLocals }: RetargetPlan,
  times: Numbers,
  keyed: readonly Track[],
): Track[] {
  if (target.body.referencePoseFrom === 'rest') return [];
  const once = times.slice(0, 1);
  return target.skeleton.flatMap(({ rest }, bone) => {
    const { translation, rotation } = targetLocals[bone];
    const differs = {
      translation: vec3.distance(translation, rest.translation) > 1e-4 * vec3.length(translation),
      rotation: quat.angle(rotation, rest.rotation) > 1e-4,
    };
    return (['translation', 'rotation'] as const)
      .filter(
        (channel) =>
          differs[channel] && !keyed.some((track) => track.bone === bone && track.channel === channel),
      )
      .map((channel) => ({
        ...emptyTrack(bone, channel, once),
        values: Float32Array.from(targetLocals[bone][channel]),
      }));
  });
}
