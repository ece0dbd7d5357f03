import { bindField } from '../app/controls.js';
import { sendUnit } from '../app/server.js';
import { store } from '../app/state.js';
import { el } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { errorMessage } from '../ui/words.js';

const HELP =
  'The file states no unit, and every length here depends on it. Empty the field to have it guessed.';

/** Shows and sets the unit of a source whose format has none. */
export function unitField(): HTMLElement {
  const input = el('input', { type: 'number', step: 'any', min: 0, 'aria-label': 'Centimetres per unit' });
  const origin = el('span');
  const field = el('label', { class: 'remark unit-field', title: HELP }, 'One unit is', input, origin);
  const refresh = bindField(
    input,
    () => String(Number(store.state.shown?.take.space.cmPerUnit.toPrecision(4) ?? 1)),
    (text) =>
      void sendUnit(store.state.shown!.row.source.id, text === '' ? undefined : Number(text)).catch((error) =>
        notify('error', 'The unit was not set', [errorMessage(error)]),
      ),
  );
  store.watch(['shown'], ({ shown }) => {
    const unit = shown?.row.source.unit;
    field.hidden = unit === undefined;
    origin.textContent = unit === 'guessed' ? 'cm, guessed' : 'cm, as stated';
    refresh();
  });
  return field;
}
