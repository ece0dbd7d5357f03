import type { Part } from '../study/cast.js';
import type { Series } from '../study/study.js';
import { el, svg } from '../ui/dom.js';
import { figure } from '../ui/words.js';

const PARTS: readonly Part[] = ['hands', 'right', 'left'];
/** A longer series is drawn as the lowest and highest value of this many stretches, so that no spike is lost. */
const MOST_STRETCHES = 3000;
/** Noise is not blown up to fill the plot. */
const LEAST_RANGE_CM = 2;

/** The curves of the original, dashed where a preview's lie over them. */
export function plot(original: Series, preview?: Series): HTMLElement {
  let [low, high] = [0, LEAST_RANGE_CM];
  for (const values of [original, preview ?? {}].flatMap((series) => Object.values(series))) {
    for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  const yOf = (cm: number): string => (92 - (84 * (cm - low)) / (high - low)).toFixed(2);
  const curves = (series: Series, look: string): SVGElement[] =>
    PARTS.flatMap((part) =>
      series[part] ? svg('polyline', { class: `${part} ${look}`, points: pointsOf(series[part], yOf) }) : [],
    );
  return el(
    'div',
    'plot',
    svg(
      'svg',
      { viewBox: '0 0 1000 100', preserveAspectRatio: 'none', 'aria-hidden': true },
      svg('line', { x1: 0, x2: 1000, y1: yOf(0), y2: yOf(0) }),
      ...curves(original, preview ? 'before' : ''),
      ...(preview ? curves(preview, '') : []),
    ),
    el('span', 'scale', `${figure(high)} cm`),
  );
}

function pointsOf(values: Float64Array, yOf: (cm: number) => string): string {
  if (values.length === 1) return `0,${yOf(values[0])} 1000,${yOf(values[0])}`;
  const stride = Math.ceil(values.length / MOST_STRETCHES);
  const points = [];
  for (let frame = 0; frame < values.length; frame += stride) {
    const stretch = values.subarray(frame, frame + stride);
    const x = ((1000 * frame) / (values.length - 1)).toFixed(3);
    for (const cm of new Set([Math.min(...stretch), Math.max(...stretch)])) points.push(`${x},${yOf(cm)}`);
  }
  return points.join(' ');
}
