import { clamp, round } from '../../../../core/math/scalar.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import { isCurve, type Value } from '../../../../core/solvers/leg/curves.js';
import { commit, poseControl, resetLeg, toggleKeys } from '../app/leg-editing.js';
import { pause, timeOf } from '../app/player.js';
import { store, type State } from '../app/state.js';
import { hasKeyAt, UNTOUCHED, valueOf, type LegControl } from '../study/leg-edits.js';
import { choice } from '../ui/controls.js';
import { button, el } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

const WATCHED = ['legEdits', 'side', 'frame', 'shown', 'tool'] as const;
const DIRECTIONS = ['left', 'up', 'forward'] as const;
const FARTHEST_CM = 1000;

export function legPanel(): HTMLElement {
  return el(
    'div',
    'leg',
    el(
      'div',
      'leg-top',
      choice('side', 'Leg', [
        ['left', el('span', 'swatch left', 'Left')],
        ['right', el('span', 'swatch right', 'Right')],
      ]),
      button(
        { class: 'quiet', title: 'Key every control of this leg on this frame (K)' },
        () => toggleKeys(),
        icon('key'),
        'Key',
      ),
      button(
        { class: 'quiet', title: 'Drop the edits and keys of this leg' },
        resetLeg,
        icon('reset'),
        'Reset',
      ),
    ),
    el(
      'div',
      'control axes',
      el('span', {}, 'cm'),
      el('div', 'triple', el('span', {}, 'Left'), el('span', {}, 'Up'), el('span', {}, 'Forward')),
    ),
    offsetRow('offset', 'Foot', 'Moves the foot from where the clip has it'),
    offsetRow('poleOffset', 'Pole', 'Moves the point that the knee aims at'),
    sliderRow(
      'roll',
      'Roll',
      'Degrees: negative on the heel; positive on the ball, then the tip',
      [-45, 90, 1],
    ),
    sliderRow('bank', 'Bank', 'Degrees: positive onto the outer edge', [-90, 90, 1]),
    sliderRow('twist', 'Twist', 'Degrees: positive turns the knee out', [-90, 90, 1]),
    sliderRow('blend', 'FK / IK', "0 is the clip's own leg, and 1 follows these controls", [0, 1, 0.01]),
    el(
      'p',
      'remark',
      'A control without keys holds for the whole take. Once it has one, a change keys the current frame.',
    ),
  );
}

function current(state: State, name: LegControl): Value {
  return valueOf(state.legEdits, state.side, name, timeOf(state));
}

function watchLeg(react: (state: State) => void): void {
  store.watch(WATCHED, (state) => state.tool === 'leg-bake' && state.shown && react(state));
}

function row(name: LegControl, label: string, title: string, fields: HTMLElement): HTMLElement {
  const key = button(
    { class: 'quiet key', title: `Key ${label} on this frame` },
    () => toggleKeys([name]),
    icon('key'),
  );
  watchLeg((state) => {
    const control = state.legEdits[state.side][name];
    key.ariaPressed = String(hasKeyAt(control, timeOf(state)));
    key.classList.toggle('animated', isCurve(control));
  });
  return el('div', 'control', el('span', { title }, label), fields, key);
}

/** A field for a typed number. What is no number puts the old one back. */
function numberField(
  label: string,
  step: number,
  read: (state: State) => number,
  write: (value: number) => void,
): HTMLElement {
  const field = el('input', { type: 'number', step, 'aria-label': label });
  const show = (state: State): void => void (field.value = String(round(read(state), step < 1 ? 2 : 1) || 0));
  watchLeg(show);
  field.addEventListener('focus', () => (pause(), field.select()));
  field.addEventListener('keydown', ({ key }) => (key === 'Enter' || key === 'Escape') && field.blur());
  field.addEventListener('change', () => {
    if (Number.isFinite(field.valueAsNumber)) write(field.valueAsNumber);
    commit();
    show(store.state);
  });
  return field;
}

function offsetRow(name: LegControl, label: string, title: string): HTMLElement {
  const fields = DIRECTIONS.map((direction) => {
    const along = (state: State): number =>
      vec3.dot(current(state, name) as Vec3, state.shown!.cast[direction]);
    return numberField(`${label} ${direction}`, 1, along, (cm) => {
      const { state } = store;
      const change = clamp(cm, -FARTHEST_CM, FARTHEST_CM) - along(state);
      poseControl(
        state.side,
        name,
        vec3.addScaled(current(state, name) as Vec3, state.shown!.cast[direction], change),
      );
    });
  });
  return row(name, label, title, el('div', 'triple', ...fields));
}

function sliderRow(
  name: LegControl,
  label: string,
  title: string,
  [min, max, step]: readonly [number, number, number],
): HTMLElement {
  const slider = el('input', {
    type: 'range',
    min,
    max,
    step,
    'aria-label': `${label} slider`,
    title: 'Double-click to reset',
  });
  const read = (state: State): number => current(state, name) as number;
  const write = (value: number): void => poseControl(store.state.side, name, clamp(value, min, max));
  watchLeg((state) => (slider.valueAsNumber = read(state)));
  slider.addEventListener('input', () => write(slider.valueAsNumber));
  // A drag that ends where it began fires no change.
  for (const end of ['change', 'pointerup']) slider.addEventListener(end, () => commit());
  slider.addEventListener('dblclick', () => (write(UNTOUCHED[name] as number), commit()));
  return row(name, label, title, el('div', 'slider', slider, numberField(label, step, read, write)));
}
