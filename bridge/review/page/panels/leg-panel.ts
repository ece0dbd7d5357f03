import { clamp, round } from '../../../../core/math/scalar.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import { isCurve, type Value } from '../../../../core/solvers/leg/curves.js';
import { isPosingLegs, poseControl, resetLeg, toggleKeys } from '../app/leg-editing.js';
import { canStepHistory, commitLegEdits, stepHistory } from '../app/leg-history.js';
import { pause, playheadTime } from '../app/player.js';
import { store, type State } from '../app/state.js';
import { hasKeyAt, UNTOUCHED, controlValue, type LegControl } from '../analysis/leg-edits.js';
import { bindField, choice } from '../app/controls.js';
import { button, el } from '../ui/dom.js';
import { icon, type IconName } from '../ui/icons.js';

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
        { class: 'quiet', title: 'Key every control of this leg on this frame (K)', 'aria-label': 'Key' },
        () => toggleKeys(),
        icon('key'),
      ),
      button(
        { class: 'quiet', title: 'Drop the edits and keys of this leg', 'aria-label': 'Reset' },
        resetLeg,
        icon('reset'),
      ),
      historyButton(-1, 'undo', 'Undo a leg edit', 'Ctrl+Z'),
      historyButton(1, 'redo', 'Redo a leg edit', 'Ctrl+Y'),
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
    sliderRow(
      'stretch',
      'Stretch',
      'At 0 the leg keeps its length, and falls short of a foot that is out of reach. At 1 it grows.',
      [0, 1, 0.01],
    ),
    sliderRow('blend', 'FK / IK', "0 is the clip's own leg, and 1 follows these controls", [0, 1, 0.01]),
    el(
      'p',
      'remark',
      'A control without keys holds for the whole take. Once it has one, a change keys the current frame.',
    ),
  );
}

function historyButton(by: -1 | 1, name: IconName, label: string, keys: string): HTMLElement {
  const element = button(
    { class: 'quiet', title: `${label} (${keys})`, 'aria-label': label },
    () => stepHistory(by),
    icon(name),
  );
  store.watch(['legEdits', 'shown', 'isPosing'], () => (element.disabled = !canStepHistory(by)));
  return element;
}

function current(state: State, name: LegControl): Value {
  return controlValue(state.legEdits, state.side, name, playheadTime(state));
}

function watchLeg(react: (state: State) => void): void {
  store.watch(WATCHED, (state) => isPosingLegs(state) && react(state));
}

function row(name: LegControl, label: string, title: string, fields: HTMLElement): HTMLElement {
  const key = button(
    { class: 'quiet key', title: `Key ${label} on this frame` },
    () => toggleKeys([name]),
    icon('key'),
  );
  watchLeg((state) => {
    const control = state.legEdits[state.side][name];
    key.ariaPressed = String(hasKeyAt(control, playheadTime(state)));
    key.classList.toggle('animated', isCurve(control));
  });
  return el('div', 'control', el('span', { title }, label), fields, key);
}

/** Text that is not a number puts the old value back. */
function numberField(
  label: string,
  step: number,
  read: (state: State) => number,
  write: (value: number) => void,
): HTMLElement {
  const field = el('input', { type: 'number', step, 'aria-label': label });
  const show = (): string =>
    isPosingLegs(store.state) ? String(round(read(store.state), step < 1 ? 2 : 1) || 0) : '';
  watchLeg(
    bindField(field, show, (text) => {
      if (text !== '') write(Number(text));
      commitLegEdits();
    }),
  );
  field.addEventListener('focus', () => (pause(), field.select()));
  return field;
}

function offsetRow(name: LegControl, label: string, title: string): HTMLElement {
  const fields = DIRECTIONS.map((direction) => {
    const along = (state: State): number =>
      vec3.dot(current(state, name) as Vec3, state.shown!.rig[direction]);
    return numberField(`${label} ${direction}`, 1, along, (cm) => {
      const { state } = store;
      const change = clamp(cm, -FARTHEST_CM, FARTHEST_CM) - along(state);
      poseControl(
        state.side,
        name,
        vec3.addScaled(current(state, name) as Vec3, state.shown!.rig[direction], change),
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
  for (const end of ['change', 'pointerup']) slider.addEventListener(end, () => commitLegEdits());
  slider.addEventListener('dblclick', () => (write(UNTOUCHED[name] as number), commitLegEdits()));
  return row(name, label, title, el('div', 'slider', slider, numberField(label, step, read, write)));
}
