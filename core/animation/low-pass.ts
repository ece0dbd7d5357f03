import { sum } from '../math/scalar.js';

/** The filter reaches this many output frames to each side. A longer one cuts more sharply, and rings for longer. */
const REACH_FRAMES = 5;
/** As a share of the output rate. At 30 fps, motion up to 8 Hz passes whole, and little is left above 17 Hz. */
const CUTOFF = 0.42;

/**
 * Every `factor`th of evenly spaced samples, each of `width` numbers, after a Hann-windowed sinc filter. Frames before
 * `firstFrame` are copied. Beyond its ends the signal is continued by point reflection, so the end values stay
 * exactly as they were: a loop still closes, and a root travels as far.
 */
export function decimate(
  samples: Float64Array,
  width: number,
  factor: number,
  firstFrame: number,
): Float64Array {
  const last = samples.length / width - 1;
  const first = Math.min(firstFrame * factor, last);
  const weights = sincWeights(factor);
  const out = new Float64Array((last / factor + 1) * width);
  for (let i = 0; i < width; i++) {
    const valueAt = (sample: number): number => {
      if (sample >= first && sample <= last) return samples[sample * width + i];
      const end = sample < first ? first : last;
      return 2 * samples[end * width + i] - valueAt(2 * end - sample);
    };
    for (let centre = 0; centre <= last; centre += factor) {
      const own = samples[centre * width + i];
      let value = own;
      if (centre > first && centre < last) {
        for (let away = 1; away < weights.length; away++)
          value += weights[away] * (valueAt(centre - away) + valueAt(centre + away) - 2 * own);
      }
      out[(centre / factor) * width + i] = value;
    }
  }
  return out;
}

/** From the centre outward. Both sides together add up to 1. */
function sincWeights(factor: number): number[] {
  const weights = Array.from({ length: REACH_FRAMES * factor }, (_, away) => {
    const phase = (2 * Math.PI * CUTOFF * away) / factor;
    const window = 1 + Math.cos((Math.PI * away) / (REACH_FRAMES * factor));
    return (away === 0 ? 1 : Math.sin(phase) / phase) * window;
  });
  const total = 2 * sum(weights) - weights[0];
  return weights.map((weight) => weight / total);
}
