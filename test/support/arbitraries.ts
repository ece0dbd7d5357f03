import fc from 'fast-check';

/** Evenly spread, where `fc.double` crowds around zero. */
export const between = (low, high) =>
  fc.integer({ min: 0, max: 100_000 }).map((step) => low + ((high - low) * step) / 100_000);

export const vectors = (low, high): any =>
  fc.tuple(between(low, high), between(low, high), between(low, high));

export const rotations: any = fc
  .tuple(between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1))
  .filter((q) => Math.hypot(...q) > 0.1)
  .map((q) => q.map((value) => value / Math.hypot(...q)));

export const evenScales = between(0.7, 1.4).map((size) => [size, size, size]);

export const transforms = (scale: any = evenScales): any =>
  fc.record({ translation: vectors(-0.6, 0.6), rotation: rotations, scale });
