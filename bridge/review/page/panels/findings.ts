import type { Finding } from '../../../../schemas/generated/check-report.js';
import { goTo } from '../app/player.js';
import { store, type State } from '../app/state.js';
import { button, el, fill, type Child } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { sentence } from '../ui/words.js';

/** What `check` finds in the take, and what the preview would change about that. */
export function findingsPanel(): HTMLElement {
  const [tally, list] = [el('span', 'dim'), el('div', 'scrolling')];
  store.watch(['shown', 'preview'], (state) => {
    const found = state.shown?.study.findings ?? [];
    const after = state.preview?.study?.findings;
    const gone = after ? found.filter((finding) => !after.some((other) => isSame(finding, other))) : [];
    const added = after?.filter((finding) => !found.some((other) => isSame(finding, other))) ?? [];
    tally.textContent =
      gone.length > 0
        ? `The preview repairs ${gone.length} of ${found.length}`
        : found.length > 0
          ? String(found.length)
          : '';
    fill(
      list,
      ...added.map((finding) => findingElement(finding, el('span', 'tag warning', 'New in preview'))),
      ...found.map((finding) =>
        findingElement(
          finding,
          gone.includes(finding) &&
            el('span', { class: 'tag clean', title: 'Gone in the preview' }, icon('clean')),
        ),
      ),
      ...remarks(state),
    );
  });
  return el(
    'section',
    { class: 'findings-panel', 'aria-label': 'Findings' },
    el('h2', 'heading', 'Findings', tally),
    list,
  );
}

function isSame({ code, bone, frames }: Finding, other: Finding): boolean {
  const overlaps =
    !frames || !other.frames || (frames.first <= other.frames.last && other.frames.first <= frames.last);
  return code === other.code && bone === other.bone && overlaps;
}

function findingElement({ code, severity, message, frames, repair }: Finding, tag: Child): HTMLElement {
  const span =
    frames &&
    (frames.first === frames.last ? `frame ${frames.first}` : `frames ${frames.first}–${frames.last}`);
  const show = (): void => {
    if (frames) goTo(frames.worst);
    if (repair) store.set({ tool: repair });
  };
  return button(
    { class: `finding ${severity}`, title: frames && `Go to frame ${frames.worst}, where it is worst` },
    show,
    icon(severity),
    el('span', 'finding-head', el('strong', {}, code), el('span', 'dim', span), tag),
    el('span', 'finding-text', message),
  );
}

function remarks({ shown }: State): Child[] {
  if (!shown) return [el('p', 'empty', 'No take is open.')];

  return [
    shown.study.findings.length === 0 && el('p', 'all-clear clean', icon('clean'), 'No faults found.'),
    ...shown.rigReport.skipped.map(({ codes, reason }) =>
      el('p', { class: 'remark', title: codes.join(', ') }, `Some checks were skipped. ${sentence(reason)}`),
    ),
  ];
}
