import { isOutstanding } from '../../../../core/checks/accepted.js';
import { counted } from '../../../../core/words.js';
import { chooseCode, isChosen, listRepairs } from '../app/repairing.js';
import { store } from '../app/state.js';
import { findRepair, type Fault } from '../app/tools.js';
import { el, fillKeepingFocus } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

/** One line for each code that Fix can repair in these takes, with its tool. A tick chooses it, for every take. */
export function repairPicker(
  faultsByTake: readonly (readonly Fault[])[],
  onChange?: () => void,
): HTMLElement[] {
  return listRepairs(faultsByTake).map(({ fault, takes }) => {
    const box = el('input', { type: 'checkbox', 'aria-label': `Repair ${fault.code}` });
    box.checked = isChosen(store.state, fault);
    box.addEventListener('change', () => {
      chooseCode(fault.code, box.checked);
      onChange?.();
    });
    return el(
      'label',
      `checkbox repair-choice is-${fault.severity}`,
      box,
      icon(fault.severity),
      el('span', {}, fault.code),
      faultsByTake.length > 1 && el('span', 'dim', counted(takes, 'take')),
      el('span', 'dim clipped', findRepair(fault)!.label),
    );
  });
}

/** The picker for the take on screen. */
export function shownRepairs(): HTMLElement {
  const element = el('div', { class: 'form', role: 'group', 'aria-label': 'Repairs' });
  store.watch(['shown', 'options'], ({ shown }) => {
    fillKeepingFocus(element, ...repairPicker([shown?.metrics.findings.filter(isOutstanding) ?? []]));
  });
  return element;
}
