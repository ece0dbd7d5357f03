import { isOutstanding } from '../../../../core/checks/accepted.js';
import { groupFindings, type FindingGroup } from '../../../../core/tools/check/describe.js';
import { counted } from '../../../../core/words.js';
import type { Finding } from '../../../../schemas/generated/check-report.js';
import { mapTime, timeToFrame } from '../analysis/clock.js';
import { askToAccept, withdraw } from '../app/accepting.js';
import { goTo } from '../app/player.js';
import { openRepair } from '../app/repairing.js';
import { store, type State } from '../app/state.js';
import { findRepair } from '../app/tools.js';
import { button, el, fill, type Child } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { sentence } from '../ui/words.js';
import { unitField } from './unit-field.js';

const isAccepted = ({ accepted }: Finding): boolean => accepted === true;
const isNote = ({ severity }: Finding): boolean => severity === 'note';

/** What `check` finds in the take, and what the preview would change about that. What is no fault is folded away. */
export function findingsPanel(): HTMLElement {
  const [tally, list, remarks] = [el('span', 'dim'), el('div'), el('div')];
  const [accepted, notes] = [el('details', 'fold minor accepted'), el('details', 'fold minor notes')];
  const scroller = el('div', 'scrolling', list, accepted, notes, remarks, unitField());
  let key: string | undefined;
  store.watch(['shown', 'preview'], (state) => {
    const [found, result] = [state.shown?.metrics.findings ?? [], state.preview?.result];
    const repaired = new Set(result?.repaired.map((index) => found[index]));
    const added = result?.added ?? [];
    const render = (isWanted: (finding: Finding) => boolean): HTMLElement[] => [
      ...groupFindings(added.filter(isWanted)).map((group) => addedRow(group, state)),
      ...groupFindings(found.filter(isWanted)).map((group) => originalRow(group, repaired)),
    ];
    const fold = (
      element: HTMLElement,
      isWanted: (finding: Finding) => boolean,
      title: string,
      name: (count: number) => string,
    ): void => {
      const count = [...added, ...found].filter(isWanted).length;
      element.hidden = count === 0;
      fill(element, el('summary', { title }, name(count)), ...render(isWanted));
    };

    const faults = found.filter(isOutstanding);
    const gone = faults.filter((finding) => repaired.has(finding)).length;
    tally.textContent =
      gone > 0 ? `The preview repairs ${gone} of ${faults.length}` : String(faults.length || '');
    const allClear = found.some(isAccepted) ? 'No new faults.' : 'No faults found.';
    fill(
      list,
      ...render(isOutstanding),
      state.shown && faults.length === 0 && el('p', 'all-clear clean', icon('clean'), allClear),
    );
    fold(accepted, isAccepted, 'The baseline has them', (count) => `${count} accepted`);
    fold(notes, isNote, 'Measured, but seldom seen or probably meant', (count) => counted(count, 'note'));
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
function originalRow(group: FindingGroup, repaired: ReadonlySet<Finding>): HTMLElement {
  const { findings, worst } = group;
  const repairable = [worst, ...findings].find(findRepair);
  const gone = findings.filter((finding) => repaired.has(finding)).length;
  const tool = repairable && findRepair(repairable);
  const tag =
    gone > 0
      ? el(
          'span',
          { class: 'tag clean', title: 'The preview repairs it' },
          gone < findings.length ? `${gone} of ${findings.length}` : icon('clean'),
        )
      : tool
        ? el(
            'span',
            { class: 'tag repair', title: `Preview ${tool.label}` },
            el('span', 'clipped', tool.label),
            icon('forward'),
          )
        : el('span', 'tag dim', 'No repair');
  const show = (): void => {
    if (worst.frames) goTo(worst.frames.worst);
    if (repairable) openRepair(repairable);
  };
  const change = worst.accepted
    ? button(
        { class: 'secondary', title: 'Take it out of the baseline' },
        () => void withdraw(findings),
        'Withdraw',
      )
    : button(
        { class: 'secondary', title: 'Accept it into the baseline' },
        () => void askToAccept(group),
        'Accept…',
      );
  return el('div', 'finding-row', findingButton(group, tag, show), !isNote(worst) && change);
}

/** Its frames are the preview's own, which may differ from the timeline's. */
function addedRow(group: FindingGroup, { shown, preview }: State): HTMLElement {
  const { metrics, span, isOnTarget } = preview!.result!;
  const { seconds } = group.worst;
  return findingButton(
    group,
    el('span', 'tag warning', isOnTarget ? 'In the result' : 'New in preview'),
    () => {
      if (seconds) goTo(timeToFrame(shown!.metrics, mapTime(seconds.worst, metrics.grid, span)));
    },
  );
}

function findingButton(
  { findings, worst, sentences }: FindingGroup,
  tag: Child,
  act: () => void,
): HTMLElement {
  const { code, frames } = worst;
  const severity = isOutstanding(worst) ? worst.severity : 'note';
  return button(
    { class: `finding is-${severity}`, title: frames && `Go to frame ${frames.worst}, where it is worst` },
    act,
    icon(severity),
    el(
      'span',
      'finding-head',
      el('strong', {}, code),
      findings.length > 1 && el('span', 'dim', `×${findings.length}`),
      tag,
    ),
    el('span', 'finding-text', sentences),
  );
}

function listRemarks({ shown }: State): Child[] {
  if (!shown) return [el('p', 'empty', 'No take is open.')];
  return [
    ...shown.metrics.skipped.map(({ codes, reason }) =>
      el('p', { class: 'remark', title: codes.join(', ') }, `Some checks were skipped. ${sentence(reason)}`),
    ),
    ...shown.notes.map((note) => el('p', 'remark', note)),
  ];
}
