import type { ControlsFile } from '../../../schemas/generated/leg-controls.js';
import { Playback } from '../../animation/playback.js';
import type { Take } from '../../animation/take.js';
import type { Body } from '../../humanoid/body.js';
import { round } from '../../math/scalar.js';
import { AIM_CONTROLS } from './controls.js';
import { compressControl, isCurve, unwound, type Control, type Value } from './curves.js';
import { measurePivotsCm } from './leg-rig.js';
import { Legs, type Controls } from './legs.js';
import { countDecimals, isAngle } from './precision.js';
import { saveReferencePose } from './saved-pose.js';
import { legTimes } from '../../analysis/leg-bones.js';

/** The controls that give the clip's legs, in FK and in IK alike, keyed on its frames. */
export function extractControls(take: Take, body: Body): ControlsFile {
  const legs = new Legs(take, body);
  const times = legTimes(take, body);
  const frames: Controls[] = [];
  for (const [window] of Playback.of(take, times).windows()) {
    window.times.forEach((_, frame) => frames.push(legs.match(window, frame)));
  }

  const buildCurves = (part: keyof Controls): Record<string, Control> => {
    const curves = Object.keys(frames[0][part]).map((name) => {
      const values = frames.map((frame) => Reflect.get(frame[part], name) as Value);
      return [
        name,
        compressControl(times, isAngle(name) ? unwound(values) : values, countDecimals(name)),
      ] as const;
    });
    // The constants come first, where a person will find them.
    return Object.fromEntries(curves.toSorted(([, a], [, b]) => Number(isCurve(a)) - Number(isCurve(b))));
  };
  const pivots = Object.entries(measurePivotsCm(legs.left)).map(([name, cm]) => [
    name,
    cm.map((x) => round(x, 3)),
  ]);
  const [left, right] = [buildCurves('left'), buildCurves('right')];
  // A file that needs no aim control stays at version 1, which earlier releases read too.
  const needsAim = [left, right].some((leg) => AIM_CONTROLS.some((name) => String(leg[name]) !== '0,0,0'));
  if (!needsAim) for (const leg of [left, right]) for (const name of AIM_CONTROLS) delete leg[name];
  return {
    version: needsAim ? 2 : 1,
    clip: take.clip.name,
    left: { pivots: Object.fromEntries(pivots), ...left },
    right,
    pelvis: buildCurves('pelvis'),
    ...(body.referencePoseFrom === 'rebuilt' && { stance: saveReferencePose(take, body) }),
  };
}
