import type { Take } from '../../../../core/animation/take.js';
import { SIDES, type Body, type Side } from '../../../../core/humanoid/body.js';
import * as vec3 from '../../../../core/math/vec3.js';
import {
  addValues,
  isCurve,
  SAME_TIME,
  valueAt,
  type Control,
  type ControlCurve,
  type Value,
} from '../../../../core/solvers/leg/curves.js';
import { legTimes } from '../../../../core/analysis/leg-bones.js';
import { extractControls } from '../../../../core/solvers/leg/extract.js';
import type { ControlsFile, LegCurves } from '../../../../schemas/generated/leg-controls.js';

/** The panel's controls, at the values that leave the clip as it is. All but `poleOffset` are the leg rig's own. */
export const UNTOUCHED = {
  offset: vec3.ZERO,
  poleOffset: vec3.ZERO,
  roll: 0,
  bank: 0,
  twist: 0,
  stretch: 0,
  blend: 1,
};

export type LegControl = keyof typeof UNTOUCHED;
export const LEG_CONTROLS = Object.keys(UNTOUCHED) as LegControl[];

/** What the user has set in the leg panel. It is a layer on top of the clip. */
export type LegEdits = Readonly<Record<Side, Readonly<Partial<Record<LegControl, Control>>>>>;

export const NO_EDITS: LegEdits = { left: {}, right: {} };

export function controlValue(edits: LegEdits, side: Side, name: LegControl, time: number): Value {
  return valueAt(edits[side][name] ?? UNTOUCHED[name], time);
}

/** A control that is back at its untouched value is dropped, and edits with none left are `NO_EDITS` itself. */
export function withControl(edits: LegEdits, side: Side, name: LegControl, control?: Control): LegEdits {
  const isUntouched = !isCurve(control) && String(control) === String(UNTOUCHED[name]);
  const next = { ...edits, [side]: { ...edits[side], [name]: isUntouched ? undefined : control } };
  return SIDES.some((each) => isEdited(next, each)) ? next : NO_EDITS;
}

function isEdited(edits: LegEdits, side: Side): boolean {
  return Object.values(edits[side]).some((value) => value !== undefined);
}

export function hasKeyAt(control: Control | undefined, time: number): boolean {
  return isCurve(control) && control.keys.some(([at]) => Math.abs(at - time) <= SAME_TIME);
}

/** Removing the only key leaves a constant of its value. */
export function withoutKey(curve: ControlCurve, time: number): Control {
  const keys = curve.keys.filter(([at]) => Math.abs(at - time) > SAME_TIME);
  return keys.length > 0 ? { ...curve, keys } : valueAt(curve, time);
}

export function listKeyTimes(edits: LegEdits, side: Side): number[] {
  const keys = Object.values(edits[side]).flatMap((control) => (isCurve(control) ? control.keys : []));
  return [...new Set(keys.map(([time]) => time))];
}

/** The edits as the leg rig takes them. */
export function toControlsFile(edits: LegEdits, take: Take, body: Body): ControlsFile {
  const [left, right] = SIDES.map((side) => {
    if (!isEdited(edits, side)) return {};
    // The rig stretches by default. In the panel a leg keeps its length until the user asks.
    const { poleOffset, stretch = UNTOUCHED.stretch, ...controls } = edits[side];
    return { ...controls, stretch, ...(poleOffset && movedPole(poleOffset, side, take, body)) } as LegCurves;
  });
  return { version: 1, left, right };
}

const extracted = new WeakMap<Take, { times: number[]; controls: ControlsFile }>();

/** The rig's pole is a point in the scene. Moving the clip's own by an offset keeps it with a body that travels. */
function movedPole(offset: Control, side: Side, take: Take, body: Body): object {
  if (!extracted.has(take))
    extracted.set(take, { times: Array.from(legTimes(take, body)), controls: extractControls(take, body) });
  const { times, controls } = extracted.get(take)!;
  const { pole, kneeForward, kneeOutward } = controls[side]!;
  const keys = times.map((time) => [time, addValues(valueAt(pole as Control, time), valueAt(offset, time))]);
  return { pole: { keys }, kneeForward, kneeOutward };
}
