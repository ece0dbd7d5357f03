import { addValues, unwound, type Value } from './curves.js';

/** A nearly straight knee swings a thousand times as far as its ankle moves, so what sets the reach is kept finer. */
const DECIMALS: Readonly<Record<string, number>> = {
  position: 5,
  rotation: 5,
  hipOffset: 5,
  target: 5,
  lengths: 7,
};
const USUAL_DECIMALS = 3;

const ANGLES = /^(rotation|targetRotation|toe|thighTwist|shinTwist|\w+Aim|fk(Hip|Knee|Ankle|Foot))/;

/** How many decimals a control is written with. */
export function countDecimals(name: string): number {
  return DECIMALS[name] ?? USUAL_DECIMALS;
}

/** Whether a control that follows the clip is an angle, so that 360° more is the same. */
export function isAngle(name: string): boolean {
  return ANGLES.test(name);
}

/** The clip's exact value where `written` is only that value rounded, so that what was not edited is not re-keyed. */
export function undoRounding(name: string, written: Value, clip: Value): Value {
  const exact = isAngle(name) ? unwound([written, clip])[1] : clip;
  const error = addValues(written, exact, -1);
  const largest = typeof error === 'number' ? Math.abs(error) : Math.max(...error.map(Math.abs));
  return largest <= 0.6 * 10 ** -countDecimals(name) ? exact : written;
}
