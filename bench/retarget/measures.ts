import type { Clip, Numbers } from '../../core/animation/clip.js';
import { positionAt } from '../../core/animation/motion.js';
import { Playback } from '../../core/animation/playback.js';
import { keyTimes } from '../../core/animation/timeline.js';
import { SIDES } from '../../core/humanoid/body.js';
import { toDegrees } from '../../core/math/scalar.js';
import * as vec3 from '../../core/math/vec3.js';
import type { Vec3 } from '../../core/math/vec3.js';
import { inPathSpace } from '../../core/analysis/contacts/paths.js';
import type { RetargetRig } from '../../core/tools/retarget/rig.js';
import type { RetargetPlan } from '../../core/tools/retarget/plan.js';
import { SEGMENTS } from '../../core/tools/retarget/report.js';

/** The mean and the greatest of many values, and the case that gave the greatest. */
export class Tally {
  count = 0;
  worst = 0;
  worstCase = '';
  private sum = 0;

  add(value: number, name: string): void {
    this.sum += value;
    this.count++;
    if (!(value <= this.worst)) [this.worst, this.worstCase] = [value, name];
  }

  get mean(): number {
    return this.sum / this.count;
  }
}

/** Upper arms, forearms, thighs and shins at each time, along the body's own left, up and forward. */
export function limbDirections(figure: RetargetRig, clip: Clip, times: Numbers): Vec3[] {
  const playback = Playback.of({ ...figure, clip }, times);
  return SIDES.flatMap((side) =>
    SEGMENTS.flatMap((parts) => {
      const [from, to] = parts.map((part) => playback.component(figure.body.roles[`${side}${part}`]![0]));
      return Array.from(times, (_, frame) =>
        inPathSpace(figure.body, vec3.subtract(positionAt(to, frame), positionAt(from, frame))),
      );
    }),
  );
}

export function degreesApart(a: readonly Vec3[], b: readonly Vec3[]): number[] {
  return a.map((direction, at) => toDegrees(vec3.angle(direction, b[at])));
}

/** The furthest that any of `bones` gets from its twin, on two rigs with the same bones. */
export function jointGapCm(
  { source, target }: RetargetPlan,
  clip: Clip,
  made: Clip,
  bones: readonly number[],
): number {
  const times = keyTimes(clip.tracks);
  const [a, b] = [Playback.of({ ...source, clip }, times), Playback.of({ ...target, clip: made }, times)];
  let gap = 0;
  for (const bone of bones) {
    for (let frame = 0; frame < times.length; frame++)
      gap = Math.max(
        gap,
        vec3.distance(positionAt(a.component(bone), frame), positionAt(b.component(bone), frame)),
      );
  }
  return gap * source.space.cmPerUnit;
}
