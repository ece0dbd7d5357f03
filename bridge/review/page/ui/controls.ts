import { store, type State } from '../app/state.js';
import { button, el, type Child } from './dom.js';

type KeyOf<Value> = { [Key in keyof State]-?: State[Key] extends Value ? Key : never }[keyof State];

/** A button that turns a flag of the state on and off. */
export function toggle(key: KeyOf<boolean>, title: string, ...label: Child[]): HTMLButtonElement {
  const element = button({ class: 'toggle', title }, () => store.set({ [key]: !store.state[key] }), ...label);
  store.watch([key], (state) => (element.ariaPressed = String(state[key])));
  return element;
}

export function checkbox(key: KeyOf<boolean>, label: string, hint: string): HTMLElement {
  const input = el('input', { type: 'checkbox' });
  input.addEventListener('change', () => store.set({ [key]: input.checked }));
  store.watch([key], (state) => (input.checked = state[key]));
  return el('label', { class: 'checkbox', title: hint }, input, label);
}

/** A row of buttons, of which one is pressed. */
export function choice<Key extends keyof State>(
  key: Key,
  name: string,
  options: readonly (readonly [value: State[Key], label: Child, title?: string])[],
  look: 'segments' | 'tabs' = 'segments',
): HTMLElement {
  const buttons = options.map(([value, label, title]) =>
    button({ title }, () => store.set({ [key]: value }), label),
  );
  store.watch([key], (state) =>
    buttons.forEach((each, index) => (each.ariaPressed = String(options[index][0] === state[key]))),
  );
  return el('div', { class: look, role: 'group', 'aria-label': name }, ...buttons);
}
