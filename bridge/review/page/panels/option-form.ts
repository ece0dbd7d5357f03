import { targetOption, type Tool } from '../../../../core/pipeline/tool.js';
import { FIX } from '../../../../core/tools/fix/tool.js';
import { findMapOption } from '../app/bone-mapping.js';
import { setOptions, store } from '../app/state.js';
import { el } from '../ui/dom.js';
import { boneMapEditor } from './bone-map-editor.js';
import { optionField, type OptionBinding } from './option-fields.js';
import { shownRepairs } from './repair-picker.js';

/** A tool's form, made from its declared options. */
export function optionForm(tool: Tool): HTMLElement {
  // Fix's codes are chosen by their repairs.
  const entries = Object.entries(tool.options).filter(([name]) => tool !== FIX || name !== 'only');
  const fields = (isAdvanced: boolean): HTMLElement[] =>
    entries
      .filter(([, { advanced = false }]) => advanced === isAdvanced)
      .map(([name, spec]) => optionField(spec, bindOption(tool, name)));
  const mapEditor = findMapOption(tool) !== undefined && boneMapEditor(tool);
  // Between two rigs the bone map is the first thing to check, so it is not folded away.
  const isMapping = targetOption(tool) !== undefined;
  const [advanced, changed] = [fields(true), el('span', 'toned warning')];
  store.watch(['options'], ({ options }) => {
    const count = entries.filter(
      ([name, { advanced }]) => advanced && name in (options[tool.id] ?? {}),
    ).length;
    changed.textContent = count > 0 ? `${count} set` : '';
  });
  return el(
    'div',
    'form',
    tool === FIX && shownRepairs(),
    ...fields(false),
    isMapping && mapEditor,
    statedOptions(tool),
    advanced.length > 0 &&
      el(
        'details',
        'fold advanced',
        el('summary', {}, el('span', {}, 'Advanced'), changed),
        el('div', 'form', ...advanced, !isMapping && mapEditor),
      ),
  );
}

/** Names what is stated for the take on screen, which counts wherever a field is left at its default. */
function statedOptions({ options }: Tool): HTMLElement {
  const remark = el('p', 'remark stated');
  store.watch(['shown'], ({ shown }) => {
    const phrases = Object.entries(options).flatMap(([name, { label, type }]) => {
      const value = shown?.stated[name];
      if (value === undefined || (typeof value === 'object' && Object.keys(value!).length === 0)) return [];
      if (type === 'document') return label;
      const parts =
        type === 'numbers' ? Object.entries(value!).map((pair) => pair.join(' ')) : [value].flat();
      return `${label}: ${parts.join(', ')}`;
    });
    remark.hidden = phrases.length === 0;
    remark.textContent = `From takeforge.json or --map. ${phrases.join('. ')}.`;
  });
  return remark;
}

function bindOption<Value>(tool: Tool, name: string): OptionBinding<Value> {
  // Codes that were ticked one by one would overrule it.
  const outdated = tool === FIX && name === 'warnings' ? { only: undefined } : {};
  return {
    read: () => store.state.options[tool.id]?.[name] as Value | undefined,
    write: (value) => setOptions({ ...outdated, [name]: value }),
    watch: (react) => store.watch(['options'], react),
  };
}
