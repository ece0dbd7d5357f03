import type { Finding } from '../../../../schemas/generated/check-report.js';
import { mapTime, timeToFrame } from '../analysis/clock.js';
import { goTo } from '../app/player.js';
import { isNote } from '../app/rows.js';
import { store, type State } from '../app/state.js';
import { findRepair } from '../app/tools.js';
import { button, el, fill, type Child } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { counted, sentence } from '../ui/words.js';
import { unitField } from './unit-field.js';

/** What `check` finds in the take, and what the preview would change about that. */
export function findingsPanel(): HTMLElement {
  const [tally, list] = [el('span', 'dim'), el('div')];
  const notes = el('details', 'fold minor');
  const remarks = el('div');
  const scroller = el('div', 'scrolling', list, notes, remarks, unitField());
  let key: string | undefined;
  store.watch(['shown', 'preview'], (state) => {
    const [found, result] = [state.shown?.metrics.findings ?? [], state.preview?.result];
    const isRepaired = (finding: Finding): boolean =>
      result?.repaired.includes(found.indexOf(finding)) ?? false;
    const render = (areNotes: boolean): HTMLElement[] => {
      const isWanted = (finding: Finding): boolean => isNote(finding) === areNotes;
      return [
        ...(result?.added ?? []).filter(isWanted).map((finding) => addedFinding(finding, state)),
        ...found.filter(isWanted).map((finding) => originalFinding(finding, isRepaired(finding))),
      ];
    };
    const faults = found.filter((finding) => !isNote(finding));
    const repaired = faults.filter(isRepaired).length;
    tally.textContent =
      repaired > 0 ? `The preview repairs ${repaired} of ${faults.length}` : String(faults.length || '');
    fill(
      list,
      ...render(false),
      state.shown && faults.length === 0 && el('p', 'all-clear clean', icon('clean'), 'No faults found.'),
    );
    const minor = render(true);
    notes.hidden = minor.length === 0;
    fill(
      notes,
      el('summary', { title: 'Measured, but seldom seen or probably meant' }, counted(minor.length, 'note')),
      ...minor,
    );
    fill(remarks, ...listRemarks(state));
    if (state.shown?.row.key !== key) scroller.scrollTop = 0;
    key = state.shown?.row.key;
  });
  return el(
    'section',
    { class: 'findings-panel', 'aria-label': 'Findings' },
    el('h2', 'heading', 'Findings', tally),
    scroller,
  );
}

/** A click goes to its worst frame, and opens the tool that repairs it. */
function originalFinding(finding: Finding, isRepaired: boolean): HTMLElement {
  const tool = findRepair(finding);
  const tag = isRepaired
    ? el('span', { class: 'tag clean', title: 'The preview repairs it' }, icon('clean'))
    : tool &&
      el(
        'span',
        { class: 'tag repair', title: `Preview ${tool.label}` },
        el('span', 'clipped', tool.label),
        icon('forward'),
      );
  return findingButton(finding, tag, () => {
    if (finding.frames) goTo(finding.frames.worst);
    if (tool) store.set({ tool });
  });
}

/** Its frames are the preview's own, which may differ from the timeline's. */
function addedFinding(finding: Finding, { shown, preview }: State): HTMLElement {
  const { metrics, span, isOnTarget } = preview!.result!;
  return findingButton(
    finding,
    el('span', 'tag warning', isOnTarget ? 'In the result' : 'New in preview'),
    () => {
      if (finding.seconds)
        goTo(timeToFrame(shown!.metrics, mapTime(finding.seconds.worst, metrics.grid, span)));
    },
  );
}

function findingButton(
  { code, severity, message, frames }: Finding,
  tag: Child,
  act: () => void,
): HTMLElement {
  const span =
    frames && (frames.first === frames.last ? `frame ${frames.first}` : `${frames.first}–${frames.last}`);
  return button(
    { class: `finding is-${severity}`, title: frames && `Go to frame ${frames.worst}, where it is worst` },
    act,
    icon(severity),
    el('span', 'finding-head', el('strong', {}, code), el('span', 'dim', span), tag),
    el('span', 'finding-text', message),
  );
}

function listRemarks({ shown }: State): Child[] {
  if (!shown) return [el('p', 'empty', 'No take is open.')];
  return [
    ...shown.rigReport.skipped.map(({ codes, reason }) =>
      el('p', { class: 'remark', title: codes.join(', ') }, `Some checks were skipped. ${sentence(reason)}`),
    ),
    ...shown.notes.map((note) => el('p', 'remark', note)),
  ];
}
