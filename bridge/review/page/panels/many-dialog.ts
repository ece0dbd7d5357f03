import type { Confirmation } from '../../../../core/pipeline/tool.js';
import { FIX } from '../../../../core/tools/fix/tool.js';
import { findTool } from '../../../../core/tools/index.js';
import { counted } from '../../../../core/words.js';
import { applyToMany, findCandidates, forecastTakes } from '../app/applying-to-many.js';
import { EDITOR_UNDO, isInPlace } from '../app/applying.js';
import { currentCall } from '../app/previewing.js';
import { isChosen } from '../app/repairing.js';
import type { Row } from '../app/rows.js';
import { isInEditor, setOptions, store } from '../app/state.js';
import { findRepair } from '../app/tools.js';
import { openDialog } from '../ui/dialog.js';
import { button, el, fill, pathLabel, type Child } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { sentence } from '../ui/words.js';
import { repairPicker } from './repair-picker.js';

/** Tries the chosen tool on each listed take, shows what it would do, and applies it to those that stay ticked. */
export async function askToApplyToMany(): Promise<void> {
  const { state } = store;
  const [candidates, call] = [findCandidates(state), currentCall(state)];
  const isFix = state.tool === FIX;
  const rows = isFix
    ? candidates.filter(({ faults }) => faults.some((fault) => findRepair(fault) && isChosen(state, fault)))
    : candidates;
  const repairs =
    isFix &&
    el(
      'div',
      'repair-choices',
      ...repairPicker(
        candidates.map(({ faults }) => faults),
        () => dialog.close('again'),
      ),
    );
  const [list, summary] = [el('ul', 'forecasts'), el('div')];
  const apply = button({ class: 'primary', disabled: '' }, () => dialog.close('apply'), 'Apply');
  const dialog = openDialog(
    `Apply ${state.tool.label} to ${counted(rows.length, 'take')}?`,
    el('div', {}, repairs, list, summary),
    apply,
  );
  let isOpen = true;
  void dialog.closed.then((answer) => {
    isOpen = false;
    if (answer === 'again') void askToApplyToMany();
  });

  const choices = new Map<Row, HTMLInputElement>();
  const confirmations: Confirmation[] = [];
  const showProgress = (): void =>
    fill(
      summary,
      el('p', 'outcome', icon('checking'), `Trying them, ${list.childElementCount} of ${rows.length} done…`),
    );
  showProgress();
  for await (const [row, { isChanged, status, repairs: tools = [], confirmation }] of forecastTakes(
    rows,
    call,
  )) {
    if (!isOpen) return;
    const box = el('input', {
      type: 'checkbox',
      checked: isChanged ? '' : undefined,
      disabled: isChanged ? undefined : '',
    });
    if (isChanged) choices.set(row, box);
    if (confirmation) confirmations.push(confirmation);
    const tone = confirmation ? 'toned warning' : isChanged ? '' : 'dim';
    list.append(
      el(
        'li',
        {},
        el('label', 'checkbox', box, el('span', 'clipped', row.name)),
        pathLabel('dim', row.path),
        el(
          'span',
          { class: tone, title: confirmation?.detail },
          status,
          tools.length > 0 &&
            el('div', 'dim', [...new Set(tools)].map((id) => findTool(id).label).join(', ')),
        ),
      ),
    );
    showProgress();
  }

  const [asked] = confirmations;
  const listChosen = (): Row[] => [...choices].flatMap(([row, { checked }]) => (checked ? row : []));
  const showChoice = (): void => {
    const chosen = listChosen();
    fill(
      summary,
      ...explainWrites(rows.length, choices.size, chosen),
      asked &&
        el(
          'div',
          'note warning question',
          el('p', {}, `In ${counted(confirmations.length, 'take')}, marked above: ${asked.question}`),
          button('secondary', () => dialog.close('yes'), sentence(asked.yes)),
        ),
    );
    apply.textContent = `Apply to ${counted(chosen.length, 'take')}`;
    apply.disabled = chosen.length === 0;
  };
  showChoice();
  list.addEventListener('change', showChoice);
  const answer = await dialog.closed;
  if (answer === 'apply') await applyToMany(listChosen(), call);
  if (answer !== 'yes') return;
  setOptions(asked.optionsIfYes);
  await askToApplyToMany();
}

function explainWrites(tried: number, changing: number, chosen: readonly Row[]): Child[] {
  const { tool } = store.state;
  if (changing === 0) return [el('p', {}, 'With these options none of them would change.')];
  const sources = [...new Set(chosen.map(({ source }) => source))];
  const inPlace = sources.filter((source) => isInPlace(tool, source)).length;
  const [noun, undo] = isInEditor(store.state) ? ['asset', EDITOR_UNDO] : ['file', 'History can undo it.'];
  return [
    changing < tried && el('p', {}, `${tried - changing} of them would not change.`),
    inPlace > 0 && el('p', {}, `This changes ${counted(inPlace, noun)} in place. ${undo}`),
    inPlace < sources.length &&
      el(
        'p',
        {},
        `This writes ${counted(sources.length - inPlace, `new ${noun}`)}, and leaves the originals as they are.`,
      ),
  ];
}
