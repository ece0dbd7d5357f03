import type { DocumentFormat, OptionSpec } from '../../../../core/options.js';
import { bindField } from '../app/controls.js';
import { parseDocument } from '../app/server.js';
import { sourceSelect } from '../app/source-select.js';
import { isInEditor, store } from '../app/state.js';
import { button, el, fill, type Child } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { notify } from '../ui/notices.js';
import { errorMessage } from '../ui/words.js';

/** One option of one tool, as a field reads and writes it. */
export interface OptionBinding<Value> {
  /** Undefined while the user has left it at its default. */
  read(): Value | undefined;
  write(value: Value | undefined): void;
  watch(react: () => void): void;
}

/** A longer list of choices starts folded. */
const MOST_OPEN_CHOICES = 8;

type Spec<Type> = Extract<OptionSpec, { type: Type }>;

export function optionField(spec: OptionSpec, binding: OptionBinding<never>): HTMLElement {
  const bound = <Value>(): OptionBinding<Value> => binding as unknown as OptionBinding<Value>;
  switch (spec.type) {
    case 'boolean':
      return checkbox(spec, bound<boolean>(), spec.default);
    case 'number':
      return row(
        spec,
        numberField(bound<number>(), spec.default ?? (spec.required ? '' : 'auto')),
        el('span', 'unit', spec.unit),
      );
    case 'text':
      return row(spec, textField(bound<string>(), spec.example));
    case 'choice':
      return row(spec, choiceField(bound<string>(), spec));
    case 'choices':
      return choicesField(bound<readonly string[]>(), spec);
    case 'numbers':
      return numbersField(bound<Record<string, number>>(), spec);
    case 'document':
      return documentField(bound<unknown>(), spec);
    case 'steps':
      throw new Error('Only a run over files chains steps.');
    case 'rig':
      return rigField(bound<string>(), spec);
  }
}

type Labelled = Pick<OptionSpec, 'label' | 'help'>;

function row({ label, help }: Labelled, field: HTMLElement, after?: Child): HTMLElement {
  field.ariaLabel = label;
  return el(
    'label',
    { class: 'field', title: help },
    el('span', {}, label),
    el('span', 'entry', field, after),
  );
}

function checkbox(
  { label, help }: Labelled,
  { read, write, watch }: OptionBinding<boolean>,
  byDefault: boolean,
): HTMLElement {
  const input = el('input', { type: 'checkbox' });
  input.addEventListener('change', () => write(input.checked));
  watch(() => (input.checked = read() ?? byDefault));
  return el('label', { class: 'checkbox', title: help }, input, label);
}

function numberField(
  { read, write, watch }: OptionBinding<number>,
  placeholder: number | string,
): HTMLElement {
  const input = el('input', { type: 'number', step: 'any', placeholder });
  watch(
    bindField(
      input,
      () => String(read() ?? ''),
      (text) => write(text === '' ? undefined : Number(text)),
    ),
  );
  return input;
}

function textField({ read, write, watch }: OptionBinding<string>, example?: string): HTMLElement {
  const input = el('input', {
    type: 'text',
    placeholder: example && `such as ${example}`,
    spellcheck: false,
  });
  watch(
    bindField(
      input,
      () => read() ?? '',
      (text) => write(text.trim() || undefined),
    ),
  );
  return input;
}

function choiceField({ read, write, watch }: OptionBinding<string>, spec: Spec<'choice'>): HTMLElement {
  const choices = spec.default === undefined ? ['', ...spec.choices] : spec.choices;
  const select = el('select', {}, ...choices.map((value) => el('option', { value }, value)));
  select.addEventListener('change', () => write(select.value || undefined));
  watch(() => (select.value = read() ?? spec.default ?? ''));
  return select;
}

function choicesField(
  { read, write, watch }: OptionBinding<readonly string[]>,
  spec: Spec<'choices'>,
): HTMLElement {
  const chosen = (): readonly string[] => read() ?? spec.default;
  const boxes = spec.choices.map((choice) => {
    const binding = {
      read: () => chosen().includes(choice),
      write: (isOn?: boolean) =>
        write(spec.choices.filter((each) => (each === choice ? isOn : chosen().includes(each)))),
      watch,
    };
    return checkbox({ label: choice, help: spec.help }, binding, false);
  });
  if (boxes.length > MOST_OPEN_CHOICES) {
    const count = el('span', 'dim');
    watch(() => (count.textContent = String(chosen().length || '')));
    return el(
      'details',
      { class: 'fold', role: 'group', 'aria-label': spec.label },
      el('summary', { title: spec.help }, el('span', {}, spec.label), count),
      el('div', 'boxes columns', ...boxes),
    );
  }
  return el(
    'div',
    { class: 'field', role: 'group', 'aria-label': spec.label },
    el('span', { title: spec.help }, spec.label),
    el('span', 'boxes', ...boxes),
  );
}

function numbersField(
  { read, write, watch }: OptionBinding<Record<string, number>>,
  spec: Spec<'numbers'>,
): HTMLElement {
  const rows = Object.entries(spec.defaults).map(([name, { value: byDefault, unit, help }]) => {
    const writeOne = (value?: number): void => {
      const entries = Object.entries({ ...read(), [name]: value }).filter(
        (entry): entry is [string, number] => entry[1] !== undefined,
      );
      write(entries.length > 0 ? Object.fromEntries(entries) : undefined);
    };
    return row(
      { label: name, help: `${help} In ${unit}.` },
      numberField({ read: () => read()?.[name], write: writeOne, watch }, byDefault),
    );
  });
  return el('details', 'fold', el('summary', { title: spec.help }, spec.label), el('div', 'form', ...rows));
}

function documentField({ read, write, watch }: OptionBinding<unknown>, spec: Spec<'document'>): HTMLElement {
  const input = el('input', {
    type: 'file',
    accept: '.json',
    hidden: '',
    'aria-label': `${spec.label} file`,
  });
  input.addEventListener('change', () => void loadFile(input, spec.format, write));
  const load = button('secondary', () => input.click(), 'Load…');
  const clear = button(
    { class: 'quiet', title: `Drop the ${spec.label.toLowerCase()}` },
    () => write(undefined),
    'In use',
    icon('close'),
  );
  const entry = el('span', 'entry');
  watch(() => fill(entry, read() === undefined ? load : clear, input));
  return el('div', { class: 'field', title: spec.help }, el('span', {}, spec.label), entry);
}

async function loadFile(
  input: HTMLInputElement,
  format: DocumentFormat,
  write: (document: unknown) => void,
): Promise<void> {
  const [file] = input.files!;
  // Otherwise the same file, once corrected, could not be chosen again.
  input.value = '';
  try {
    write(await parseDocument(format, file));
  } catch (error) {
    notify('error', `${file.name} cannot be used`, [errorMessage(error)]);
  }
}

/** It offers the other files of the review. In the editor the skeleton is chosen there, so it is hidden. */
function rigField({ read, write, watch }: OptionBinding<string>, spec: Spec<'rig'>): HTMLElement {
  const { element, show } = sourceSelect('Choose a file…', ({ failure }) => !failure, write);
  const field = row(spec, element);
  watch(() => show(read()));
  store.watch(['listing'], (state) => (field.hidden = isInEditor(state)));
  return field;
}
