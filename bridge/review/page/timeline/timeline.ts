import { SIDES } from '../../../../core/humanoid/body.js';
import { clamp } from '../../../../core/math/scalar.js';
import { counted } from '../../../../core/words.js';
import { timeToFrame } from '../analysis/clock.js';
import { goTo, lastFrame } from '../app/player.js';
import { store, type State } from '../app/state.js';
import { button, el, fill, onDrag } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import {
  contactsLane,
  curveLanes,
  findingsLane,
  listCurveNames,
  markerLanes,
  seriesLane,
  type Lane,
} from './lanes.js';
import { listLayers } from './layers.js';
import { spanning, ticks } from './marks.js';

/** Zooming stops when this few frames fill the lanes, or at the most zoom. */
const [FEWEST_FRAMES, MOST_ZOOM] = [20, 100];

/** Findings, contacts, markers and plots over the take's frames. Dragging scrubs, and the wheel zooms. */
export function timeline(): HTMLElement {
  const [ruler, rows, cuts] = [el('div', 'lane ruler'), el('div'), el('div')];
  const frameNumber = el('span');
  const playhead = el('div', 'playhead', frameNumber);
  const lanes = el('div', 'lanes', ruler, rows, cuts, playhead);
  const scroller = el('div', { class: 'scroller', tabindex: -1 }, lanes);
  const [key, labels] = [el('div', 'lane ruler key-to-plots'), el('div')];
  let drawn: readonly Lane[] = [];

  const drawRuler = (): void =>
    fill(ruler, ...(store.state.shown ? ticks(store.state.shown.metrics, lanes.clientWidth) : []));
  new ResizeObserver(drawRuler).observe(lanes);
  store.watch(['selected'], () => (lanes.style.width = ''));
  store.watch(['shown'], ({ shown }) => {
    drawRuler();
    playhead.hidden = !shown;
  });

  store.watch(['shown', 'preview', 'compare', 'tool', 'legEdits', 'isPosing', 'showsCurves'], (state) => {
    // A drag changes the edits many times a second. The lanes follow when it ends.
    if (state.isPosing) return;
    drawn = listLanes(state);
    fill(labels, ...drawn.map(({ kind, label }) => el('div', `lane ${kind}`, ...label)));
    fill(rows, ...drawn.map(({ kind, content }) => el('div', `lane ${kind}`, ...content)));
    const hasPreview = listLayers(state).length > 1;
    fill(key, hasPreview && el('span', 'before', 'Before'), hasPreview && el('span', {}, 'After'));
    fill(cuts, ...(hasPreview ? cutMarks(state) : []));
    for (const { update } of drawn) update?.(state);
  });
  store.watch(['shown', 'frame'], (state) => {
    const { shown, frame } = state;
    if (!shown) return;
    for (const { update } of drawn) update?.(state);
    spanning(playhead, shown.metrics, frame);
    frameNumber.textContent = String(Math.floor(frame));
    if (lanes.style.width) keepInView(scroller, playhead.offsetLeft);
  });

  const scrub = ({ clientX }: PointerEvent): void => {
    const { left, width } = lanes.getBoundingClientRect();
    goTo(((clientX - left) / width) * lastFrame(store.state));
  };
  onDrag(lanes, (press) =>
    (press.target as Element).closest('button') ? undefined : (scrub(press), { move: scrub }),
  );
  scroller.addEventListener('wheel', (event) => zoom(scroller, lanes, event), { passive: false });
  return el(
    'section',
    { class: 'timeline', 'aria-label': 'Timeline' },
    el('div', 'lane-names', key, labels),
    scroller,
  );
}

/** A clip may have dozens of curves, so they stay folded unless the preview sets some. They replace the two plots. */
function listLanes(state: State): Lane[] {
  const layers = listLayers(state);
  const count = listCurveNames(layers).length;
  const showsCurves = count > 0 && (state.showsCurves ?? Boolean(state.preview?.result?.setCurves.length));
  const fold = button(
    { class: 'quiet', 'aria-expanded': showsCurves },
    () => store.set({ showsCurves: !showsCurves }),
    icon(showsCurves ? 'more' : 'forward'),
    counted(count, 'curve'),
  );
  return [
    findingsLane(state),
    ...SIDES.map((side) => contactsLane(state, side)),
    ...markerLanes(state, layers),
    ...(showsCurves
      ? []
      : [
          seriesLane(state, layers, 'gaps', 'IK gap', 'No IK bones'),
          seriesLane(state, layers, 'heights', 'Foot height', 'Not a humanoid'),
        ]),
    ...(count > 0 ? [{ kind: 'foot', label: [fold], content: [] }] : []),
    ...(showsCurves ? curveLanes(state, layers) : []),
  ];
}

/** Shades the frames that the preview cuts off. */
function cutMarks(state: State): HTMLElement[] {
  const { metrics } = state.shown!;
  const { start, end } = state.preview!.result!.span;
  const ranges = [
    [0, timeToFrame(metrics, start)],
    [timeToFrame(metrics, end), lastFrame(state)],
  ];
  return ranges
    .filter(([first, last]) => last - first > 0.6)
    .map(([first, last]) => spanning(el('div', 'cut'), metrics, first, last));
}

function keepInView(scroller: HTMLElement, x: number): void {
  const { scrollLeft, clientWidth } = scroller;
  if (x < scrollLeft || x > scrollLeft + clientWidth - 20) scroller.scrollLeft = x - 0.1 * clientWidth;
}

/** The frame under the pointer stays there. */
function zoom(scroller: HTMLElement, lanes: HTMLElement, event: WheelEvent): void {
  if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
  event.preventDefault();
  const { left, width } = lanes.getBoundingClientRect();
  const most = clamp(lastFrame(store.state) / FEWEST_FRAMES, 1, MOST_ZOOM);
  const factor = clamp(((parseFloat(lanes.style.width) || 100) / 100) * 1.002 ** -event.deltaY, 1, most);
  lanes.style.width = factor > 1 ? `${100 * factor}%` : '';
  scroller.scrollLeft += ((event.clientX - left) / width) * (lanes.clientWidth - width);
}
