import { sampleKeys } from '../../../../core/animation/sampling.js';
import type { Side } from '../../../../core/humanoid/body.js';
import { listKeyTimes } from '../analysis/leg-edits.js';
import type { Metrics } from '../analysis/metrics.js';
import type { Part } from '../analysis/rig-info.js';
import { isPosingLegs } from '../app/leg-editing.js';
import type { State } from '../app/state.js';
import { el, fill, type Child } from '../ui/dom.js';
import { readOut, toLine, type Layer } from './layers.js';
import { contactMarks, findingMarks, keyMarks, markerMarks } from './marks.js';
import { plot, type Line } from './plot.js';

const PARTS: readonly Part[] = ['left', 'right', 'hands'];
const LEAST_RANGE_CM = 2;
/** Most curves are weights from 0 to 1. */
const LEAST_CURVE_RANGE = 1;

export interface Lane {
  /** Its class, which sets its height. */
  readonly kind: string;
  readonly label: readonly Child[];
  readonly content: readonly Child[];
  /** Shows its values at the playhead. */
  readonly update?: (state: State) => void;
}

export function findingsLane(state: State): Lane {
  return {
    kind: 'findings',
    label: ['Findings'],
    content: state.shown ? findingMarks(state.shown.metrics) : [],
  };
}

export function contactsLane(state: State, side: Side): Lane {
  const { shown, legEdits } = state;
  return {
    kind: 'foot',
    label: [el('span', `swatch ${side}`, side === 'left' ? 'Left contacts' : 'Right contacts')],
    content: shown
      ? [
          ...contactMarks(shown.metrics, side),
          ...(isPosingLegs(state) ? keyMarks(shown.metrics, side, listKeyTimes(legEdits, side)) : []),
        ]
      : [],
  };
}

export function seriesLane(
  state: State,
  layers: readonly Layer[],
  series: 'gaps' | 'heights',
  name: string,
  ifAbsent: string,
): Lane {
  const hasTips = series === 'heights';
  const listLines = (key: typeof series | 'tips'): Line[] =>
    layers.flatMap((layer) =>
      PARTS.toReversed().flatMap((part) => {
        const values = layer.metrics[key][part];
        return values ? toLine(state, layer, `${part} ${key}`, values) : [];
      }),
    );
  const lines = [...(hasTips ? listLines('tips') : []), ...listLines(series)];
  const readout = el('div', `readout ${series}`);
  const update = (now: State): void =>
    fill(
      readout,
      ...PARTS.map((part) => {
        const read = (pick: (metrics: Metrics) => Float64Array | undefined): string =>
          readOut(
            now,
            layers,
            layers.map(({ metrics }) => pick(metrics)),
          );
        const own = read((metrics) => metrics[series][part]);
        const tip = hasTips ? read(({ tips, heights }) => tips[part] ?? heights[part]) : own;
        const text = tip === own ? `${own} cm` : `${own}, tip ${tip} cm`;
        return own !== '' && el('span', { class: `${part} clipped`, title: `${part}: ${text}` }, text);
      }),
    );
  const content =
    lines.length > 0
      ? plot(lines, LEAST_RANGE_CM, 'cm')
      : layers.length > 0 && el('span', 'absent', ifAbsent);
  return { kind: 'tall', label: [name, readout], content: [content], update };
}

/** One lane, if either take has markers. */
export function markerLanes(state: State, layers: readonly Layer[]): Lane[] {
  const marks = layers.flatMap((layer) => markerMarks(state.shown!.metrics, layer));
  return marks.length > 0 ? [{ kind: 'markers', label: ['Markers'], content: marks }] : [];
}

export function listCurveNames(layers: readonly Layer[]): string[] {
  return [...new Set(layers.flatMap(({ take }) => take.clip.curves ?? []).map(({ name }) => name))];
}

/** One lane for each float curve of either take: first those that the preview sets, and last those that are constant. */
export function curveLanes(state: State, layers: readonly Layer[]): Lane[] {
  const curves = listCurveNames(layers).map((name) => {
    const series = layers.map(({ take, metrics }) => {
      const curve = take.clip.curves?.find((each) => each.name === name);
      return curve && sampleKeys(curve, 1, metrics.times);
    });
    const varies = series.some((values) => values?.some((value) => value !== values[0]));
    return { name, series, interest: state.preview?.result?.setCurves.includes(name) ? 2 : Number(varies) };
  });
  return curves
    .sort((a, b) => b.interest - a.interest)
    .map(({ name, series }) => {
      const lines = series.flatMap((values, at) =>
        values ? toLine(state, layers[at], 'curve', values) : [],
      );
      const readout = el('span', 'readout');
      return {
        kind: 'curve',
        label: [el('span', { class: 'clipped', title: name }, name), readout],
        content: [plot(lines, LEAST_CURVE_RANGE)],
        update: (now) => (readout.textContent = readOut(now, layers, series)),
      };
    });
}
