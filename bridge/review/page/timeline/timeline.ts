import { SIDES } from '../../../../core/humanoid/body.js';
import { clamp } from '../../../../core/math/scalar.js';
import { goTo, lastFrame } from '../app/player.js';
import { store, type State } from '../app/state.js';
import { keyTimesOf } from '../study/leg-edits.js';
import type { Study } from '../study/study.js';
import { el, fill, onDrag, type Child } from '../ui/dom.js';
import { figure } from '../ui/words.js';
import { contactMarks, findingMarks, keyMarks, spanning, ticks } from './marks.js';
import { plot } from './plot.js';

const PLOTS = [
  { series: 'gaps', name: 'IK gap', absent: 'No IK bones' },
  { series: 'heights', name: 'Foot height', absent: 'Not a humanoid' },
] as const;
/** Zooming stops when this few frames fill the lanes, or at the most zoom. */
const [FEWEST_FRAMES, MOST_ZOOM] = [20, 100];

/** Findings, contacts and plots over the take's frames. Dragging scrubs, and the wheel zooms. */
export function timeline(): HTMLElement {
  const [ruler, findings] = [el('div', 'lane ruler'), el('div', 'lane findings')];
  const feet = SIDES.map(() => ({ contacts: el('div'), keys: el('div') }));
  const plots = PLOTS.map(() => ({ lane: el('div', 'lane tall'), readout: el('div', 'readout') }));
  const frameNumber = el('span');
  const playhead = el('div', 'playhead', frameNumber);
  const lanes = el(
    'div',
    'lanes',
    ruler,
    findings,
    ...feet.map(({ contacts, keys }) => el('div', 'lane foot', contacts, keys)),
    ...plots.map(({ lane }) => lane),
    playhead,
  );
  const scroller = el('div', { class: 'scroller', tabindex: -1 }, lanes);
  const key = el('div', 'lane ruler key-to-plots');
  const names = el(
    'div',
    'lane-names',
    key,
    el('div', 'lane findings', 'Findings'),
    el('div', 'lane foot', el('span', 'swatch left', 'Left contacts')),
    el('div', 'lane foot', el('span', 'swatch right', 'Right contacts')),
    ...PLOTS.map(({ name }, index) => el('div', 'lane tall', name, plots[index].readout)),
  );

  const drawRuler = (): void =>
    fill(ruler, ...(store.state.shown ? ticks(store.state.shown.study, lanes.clientWidth) : []));
  new ResizeObserver(drawRuler).observe(lanes);
  store.watch(['selected'], () => (lanes.style.width = ''));
  store.watch(['shown'], ({ shown }) => {
    drawRuler();
    playhead.hidden = !shown;
    fill(findings, ...(shown ? findingMarks(shown.study) : []));
    SIDES.forEach((side, index) =>
      fill(feet[index].contacts, ...(shown ? contactMarks(shown.study, side) : [])),
    );
  });
  store.watch(['shown', 'legEdits', 'tool'], ({ shown, legEdits, tool }) =>
    SIDES.forEach((side, index) =>
      fill(
        feet[index].keys,
        ...(shown && tool === 'leg-bake' ? keyMarks(shown.study, side, keyTimesOf(legEdits, side)) : []),
      ),
    ),
  );
  store.watch(['shown', 'preview', 'compare'], (state) => {
    const [original, after] = [state.shown?.study, previewed(state)];
    fill(key, after && el('span', 'before', 'Before'), after && el('span', 'after', 'After'));
    PLOTS.forEach(({ series, absent }, index) => {
      const isAbsent = original && Object.keys(original[series]).length === 0;
      fill(
        plots[index].lane,
        isAbsent ? el('span', 'absent', absent) : original && plot(original[series], after?.[series]),
      );
    });
  });
  store.watch(['shown', 'preview', 'compare', 'frame'], (state) => {
    const { shown, frame } = state;
    PLOTS.forEach(({ series }, index) => fill(plots[index].readout, ...readoutOf(state, series)));
    if (!shown) return;
    spanning(playhead, shown.study, frame);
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
  return el('section', { class: 'timeline', 'aria-label': 'Timeline' }, names, scroller);
}

function previewed({ preview, compare }: State): Study | undefined {
  return compare === 'original' ? undefined : preview?.study;
}

/** Each foot's figure at the playhead, and what the preview makes of it. */
function readoutOf(state: State, series: 'gaps' | 'heights'): Child[] {
  const frame = Math.floor(state.frame);
  return SIDES.map((side) => {
    const [before, after] = [state.shown?.study, previewed(state)].map(
      (study) => study?.[series][side]?.[frame],
    );
    const change = after === undefined || figure(after) === figure(before ?? 0) ? '' : ` → ${figure(after)}`;
    return before !== undefined && el('span', side, `${figure(before)}${change} cm`);
  });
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
