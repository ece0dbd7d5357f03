import type { ControlsFile } from '../../../schemas/generated/leg-controls.js';
import { Playback } from '../../animation/playback.js';
import type { Take } from '../../animation/take.js';
import type { Body } from '../../humanoid/body.js';
import { round } from '../../math/scalar.js';
import { controlOf, isCurve, unwound, type Control, type Value } from './curves.js';
import { pivotsCmOf } from './leg-rig.js';
import { Legs, type Controls } from './legs.js';
import { saveReferencePose } from './saved-pose.js';
import { legTimes } from '../../analysis/leg-bones.js';

/** A nearly straight knee swings a thousand times as far as its ankle moves, so what sets the reach is kept finer. */
const DECIMALS: Readonly<Record<string, number>> = {
  position: 5,
  rotation: 5,
  hipOffset: 5,
  target: 5,
  lengths: 7,
};
const USUAL_DECIMALS = 3;

const ANGLES = /^(rotation|targetRotation|toe|thighTwist|shinTwist|fk(Hip|Knee|Ankle|Foot))/;

/** The controls that give the clip's legs, in FK and in IK alike, keyed on its frames. */
export function extractControls(take: Take, body: Body): ControlsFile {
  const legs = new Legs(take, body);
  const times = legTimes(take, body);
  const frames: Controls[] = [];
  for (const [stretch] of Playback.of(take, times).windows()) {
    stretch.times.forEach((_, frame) => frames.push(legs.match(stretch, frame)));
  }

  const curvesOf = (part: keyof Controls): Record<string, Control> => {
    const curves = Object.keys(frames[0][part]).map((name) => {
      const values = frames.map((frame) => Reflect.get(frame[part], name) as Value);
      const decimals = DECIMALS[name] ?? USUAL_DECIMALS;
      return [name, controlOf(times, ANGLES.test(name) ? unwound(values) : values, decimals)] as const;
    });
    // The constants come first, where a person will find them.
    return Object.fromEntries(curves.toSorted(([, a], [, b]) => Number(isCurve(a)) - Number(isCurve(b))));
  };
  const pivots = Object.entries(pivotsCmOf(legs.left)).map(([name, cm]) => [
    name,
    cm.map((x) => round(x, 3)),
  ]);
  return {
    version: 1,
    clip: take.clip.name,
    left: { pivots: Object.fromEntries(pivots), ...curvesOf('left') },
    right: curvesOf('right'),
    pelvis: curvesOf('pelvis'),
    ...(body.referencePoseFrom === 'rebuilt' && { stance: saveReferencePose(take, body) }),
  };
}
