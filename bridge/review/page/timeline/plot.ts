import { minMax } from '../../../../core/math/series.js';
import { el, svg } from '../ui/dom.js';
import { formatNumber } from '../ui/words.js';

/** A longer line is drawn as the lowest and highest value in each of this many buckets, so that no spike is lost. */
const MOST_BUCKETS = 3000;

export interface Line {
  /** Its classes, which give it its colour and dashes. */
  readonly look: string;
  readonly values: Float64Array;
  /** Where a value lies along the lane, from 0 to 1. */
  readonly placeAt: (index: number) => number;
}

/** @param leastRange The range is never less, so that noise is not blown up to fill the plot. */
export function plot(lines: readonly Line[], leastRange: number, unit = ''): HTMLElement {
  const extremes = lines.flatMap(({ values }) => minMax(values));
  const low = Math.min(0, ...extremes);
  const high = Math.max(0, low + leastRange, ...extremes);
  const toY = (value: number): string => (92 - (84 * (value - low)) / (high - low)).toFixed(2);
  return el(
    'div',
    'plot',
    svg(
      'svg',
      { viewBox: '0 0 1000 100', preserveAspectRatio: 'none', 'aria-hidden': true },
      svg('line', { x1: 0, x2: 1000, y1: toY(0), y2: toY(0) }),
      ...lines.map((line) => svg('polyline', { class: line.look, points: listPoints(line, toY) })),
    ),
    unit !== '' && el('span', 'scale', `${formatNumber(high)} ${unit}`),
  );
}

function listPoints({ values, placeAt }: Line, toY: (value: number) => string): string {
  if (values.length === 1) return `0,${toY(values[0])} 1000,${toY(values[0])}`;
  const stride = Math.ceil(values.length / MOST_BUCKETS);
  const points = [];
  for (let first = 0; first < values.length; first += stride) {
    const bucket = values.subarray(first, first + stride);
    const x = (1000 * placeAt(first)).toFixed(3);
    for (const value of new Set(minMax(bucket))) points.push(`${x},${toY(value)}`);
  }
  return points.join(' ');
}
