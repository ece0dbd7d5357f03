import { lerp } from '../../../../core/math/scalar.js';
import { mapTime, timeToFrame, timeToSample } from '../analysis/clock.js';
import type { MeasuredTake } from '../analysis/metrics.js';
import { lastFrame, playheadTime } from '../app/player.js';
import type { State } from '../app/state.js';
import { formatNumber } from '../ui/words.js';
import type { Line } from './plot.js';

/** The original or the preview, laid over the original's frames. */
export interface Layer extends MeasuredTake {
  /** `before` for an original that has a preview over it. */
  readonly look: 'before' | '';
  /** The timeline's frame for a time on this take's own clock. */
  toFrame(time: number): number;
  /** The index into its series at the playhead, with a fraction where its frames are others. Undefined where the preview has cut that frame off. */
  sampleAt(state: State): number | undefined;
}

/** The original, and then the preview if it is in view. */
export function listLayers({ shown, preview, compare }: State): Layer[] {
  if (!shown) return [];
  const result = compare === 'original' ? undefined : preview?.result;
  const original: Layer = {
    ...shown,
    look: result ? 'before' : '',
    toFrame: (time) => timeToFrame(shown.metrics, time),
    sampleAt: (state) =>
      Math.round(timeToSample(shown.metrics, playheadTime({ ...state, frame: Math.floor(state.frame) }))),
  };
  if (!result) return [original];
  const { metrics, span } = result;
  const sampleAt = (state: State): number | undefined => {
    const frame = Math.floor(state.frame);
    if (frame < original.toFrame(span.start) - 0.5 || frame > original.toFrame(span.end) + 0.5)
      return undefined;
    return timeToSample(metrics, mapTime(playheadTime({ ...state, frame }), span, metrics.grid));
  };
  return [
    original,
    { ...result, look: '', toFrame: (time) => original.toFrame(mapTime(time, metrics.grid, span)), sampleAt },
  ];
}

export function toLine(state: State, layer: Layer, look: string, values: Float64Array): Line {
  const placeAt = (index: number): number =>
    layer.toFrame(layer.metrics.times[index]) / Math.max(lastFrame(state), 1);
  return { look: `${look} ${layer.look}`, values, placeAt };
}

/** The value at the playhead, and what the preview makes of it: `12.3 → 0`. */
export function readOut(
  state: State,
  layers: readonly Layer[],
  series: readonly (Float64Array | undefined)[],
): string {
  const texts = layers.flatMap((layer, at) => {
    const [values, sample] = [series[at], layer.sampleAt(state)];
    if (!values || sample === undefined) return [];
    return formatNumber(lerp(values[Math.floor(sample)], values[Math.ceil(sample)], sample % 1));
  });
  return [...new Set(texts)].join(' → ');
}
