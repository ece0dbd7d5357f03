import type { ControlsFile } from '../../../schemas/generated/leg-controls.js';
import { TakeForgeError } from '../../errors.js';
import { SIDES } from '../../humanoid/body.js';
import { LIMITS } from '../../limits.js';
import { isCurve, type Control, type ControlCurve } from './curves.js';

const RANGES: Readonly<Record<string, readonly [low: number, high: number]>> = {
  blend: [0, 1],
  stretch: [0, 1],
  softIk: [0, 2],
  rollSoftness: [0, 1],
  toesBrake: [0, 180],
  bank: [-90, 90],
  lengths: [0, 1000],
  fkStretch: [0, 1000],
};
/** A thousand kilometres. A larger number is a typing error, and would overflow a key. */
const ANY: readonly [number, number] = [-1e8, 1e8];

/** Each control that a file gives, with its place in it, such as `left.roll`. */
export function controlsIn(file: ControlsFile): [place: string, control: Control][] {
  return (['pelvis', ...SIDES] as const).flatMap((part) =>
    Object.entries(file[part] ?? {}).flatMap(([name, control]): [string, Control][] =>
      typeof control === 'number' || isCurve(control) || (Array.isArray(control) && name !== 'switch')
        ? [[`${part}.${name}`, control as Control]]
        : [],
    ),
  );
}

/** Refuses what the schema cannot: values out of their range, and keys out of order. */
export function checkControls(file: ControlsFile): void {
  for (const [place, control] of controlsIn(file)) {
    if (isCurve(control)) checkTimes(place, control);
    const [low, high] = RANGES[place.split('.')[1]] ?? ANY;
    const values = isCurve(control) ? control.keys.flatMap(([, value]) => value) : [control].flat();
    const wrong = values.find((value) => !(value >= low && value <= high));
    if (wrong !== undefined) refuse(`${place} is ${wrong}. Keep it from ${low} to ${high}.`);
  }
}

function checkTimes(place: string, { keys }: ControlCurve): void {
  keys.forEach(([time], key) => {
    if (Math.abs(time) > LIMITS.clipSeconds)
      refuse(
        `${place} has a key at ${time} s, past the limit of ${LIMITS.clipSeconds}. Give times in seconds.`,
      );
    if (key > 0 && time <= keys[key - 1][0])
      refuse(
        `${place} has a key at ${time} s after one at ${keys[key - 1][0]} s. Put its keys in rising time.`,
      );
  });
}

function refuse(message: string): never {
  throw new TakeForgeError('controls', message);
}
