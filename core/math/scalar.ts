export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value;
}

export function lerp(from: number, to: number, weight: number): number {
  return from + (to - from) * weight;
}

/** For loops over frames: `Math.hypot` guards against overflow, and is many times slower for it. */
export function hypot(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

export function toDegrees(radians: number): number {
  return (radians * 180) / Math.PI;
}

export function toRadians(degrees: number): number {
  return (degrees * Math.PI) / 180;
}

/** Rounds a figure for a report. */
export function round(value: number, decimals: number): number {
  const unit = 10 ** decimals;
  return Math.round(value * unit) / unit + 0; // Adding zero turns -0 into 0.
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** The value that `share` (0 to 1) of the values lie below, or 0 when there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  return quantiles(values, [share])[0];
}

/** Several, for the cost of one. */
export function quantiles(values: ArrayLike<number>, shares: readonly number[]): number[] {
  const sorted = new Float64Array(values).sort();
  return shares.map((share) => (sorted.length === 0 ? 0 : sorted[Math.round(share * (sorted.length - 1))]));
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

/** The size that all of the changes reach in one direction. It is negative if they differ in sign. */
export function commonChange(changes: readonly number[]): number {
  return Math.max(Math.min(...changes), -Math.max(...changes));
}

/** The same direction, from -π to π. */
export function wrapAngle(radians: number): number {
  return radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI));
}
