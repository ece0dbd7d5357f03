import { button, el, type Child } from '../ui/dom.js';
import { store, type State } from './state.js';

type KeyOf<Value> = { [Key in keyof State]-?: State[Key] extends Value ? Key : never }[keyof State];

/** A button that turns a flag of the state on and off. */
export function toggle(key: KeyOf<boolean>, title: string, ...label: Child[]): HTMLButtonElement {
  const element = button({ class: 'toggle', title }, () => store.set({ [key]: !store.state[key] }), ...label);
  store.watch([key], (state) => (element.ariaPressed = String(state[key])));
  return element;
}

/** A row of buttons, of which one is pressed. */
export function choice<Key extends keyof State>(
  key: Key,
  name: string,
  options: readonly (readonly [value: State[Key], label: Child, title?: string])[],
): HTMLElement {
  const buttons = options.map(([value, label, title]) =>
    button({ title }, () => store.set({ [key]: value }), label),
  );
  store.watch([key], (state) =>
    buttons.forEach((each, index) => (each.ariaPressed = String(options[index][0] === state[key]))),
  );
  return el('div', { class: 'segments', role: 'group', 'aria-label': name }, ...buttons);
}

/**
 * Makes a text or number field commit on Enter or when the user turns elsewhere, and revert on Escape. It returns the
 * function that shows `read` again, which leaves alone what is being typed.
 */
export function bindField(
  field: HTMLInputElement,
  read: () => string,
  write: (text: string) => void,
): () => void {
  let isDirty = false;
  const refresh = (): void => void (isDirty || (field.value = read()));
  const finish = (commits: boolean): void => {
    if (!isDirty) return;
    isDirty = false;
    if (commits && !field.validity.badInput) write(field.value);
    store.set({ isTyping: false });
    refresh();
  };
  field.addEventListener('input', (event) => {
    isDirty = true;
    store.set({ isTyping: true });
    // An arrow key steps a number, and that is a whole edit.
    if (!(event instanceof InputEvent)) finish(true);
  });
  field.addEventListener('blur', () => finish(true));
  field.addEventListener('keydown', ({ key }) => {
    if (key !== 'Enter' && key !== 'Escape') return;
    finish(key === 'Enter');
    field.blur();
  });
  return refresh;
}

/** A press commits the field in use first, before it can move the playhead or change the take under that field. */
export function commitFieldsOnPress(): void {
  const commit = ({ target }: Event): void => {
    const field = document.activeElement;
    if (field instanceof HTMLInputElement && field !== target) field.blur();
  };
  addEventListener('pointerdown', commit, { capture: true });
}
