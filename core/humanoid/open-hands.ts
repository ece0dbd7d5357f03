import { toRadians } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import { SIDES } from './body.js';
import { findEndBone } from './find-bones.js';
import { labelBones } from './names.js';
import type { PoseEditor } from './pose-editor.js';
import { FINGERS } from './roles.js';

/** A hand with a finger that bends by more than this at its middle joint is closed. A relaxed one bends by half as much. */
const CLOSED = toRadians(45);

/** Straightens the fingers of a fist, each along the line from the wrist to the knuckles. */
export function openHands(editor: PoseEditor): void {
  for (const side of SIDES) {
    const wrist = editor.bones.arms[side]?.wrist;
    const [thumb, ...all] = FINGERS.map((finger) => editor.bones.roles[`${side}${finger}`] ?? []);
    const fingers = all.filter((chain) => chain.length > 1);
    const isCurled = (chain: readonly number[]): boolean =>
      vec3.angle(measurePhalanx(editor, chain, 0), measurePhalanx(editor, chain, 1)) > CLOSED;
    if (wrist === undefined || !fingers.some(isCurled)) continue;
    const palm = fingers.map(([knuckle]) => editor.between(wrist, knuckle)).reduce(vec3.add);
    for (const chain of fingers) straighten(editor, chain, palm);
    if (thumb.length > 1) straighten(editor, thumb, measurePhalanx(editor, thumb, 0));
  }
}

function straighten(editor: PoseEditor, chain: readonly number[], along: Vec3): void {
  chain.forEach((bone, at) => editor.swing(bone, measurePhalanx(editor, chain, at), along));
}

/** The way that a finger bone points. A last one with no end bone lies along its own axes as the one before it does. */
function measurePhalanx(editor: PoseEditor, chain: readonly number[], at: number): Vec3 {
  const { skeleton } = editor.rig;
  const [previous, bone] = [chain[at - 1], chain[at]];
  const next = chain[at + 1] ?? findEndBone(skeleton, labelBones(skeleton), bone);
  if (next !== undefined) return editor.between(bone, next);
  return editor.fromLocal(bone, editor.toLocal(previous, editor.between(previous, bone)));
}
