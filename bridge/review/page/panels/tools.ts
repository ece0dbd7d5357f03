import type { Reports } from '../../shared/repair.js';
import { applyToAll, rowsInNeed, stopApplying } from '../app/applying-to-all.js';
import { applyPreview, canApply } from '../app/applying.js';
import { store, TOOL_NAMES, type State } from '../app/state.js';
import { checkbox, choice } from '../ui/controls.js';
import { button, el, fill, type Child } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { baseName, counted } from '../ui/words.js';
import { legPanel } from './leg-panel.js';
import { footLockReport, notesOf, syncReport } from './reports.js';

/** The three tools. The chosen one is previewed, and nothing is written before Apply. */
export function toolsPanel(): HTMLElement {
  const tabs = choice(
    'tool',
    'Tool',
    [
      ['sync-ik', TOOL_NAMES['sync-ik'], 'Bake the IK bones to follow the feet and hands (1)'],
      ['foot-lock', TOOL_NAMES['foot-lock'], 'Hold planted feet still (2)'],
      ['leg-bake', TOOL_NAMES['leg-bake'], 'Pose and key the legs (3)'],
    ],
    'tabs',
  );
  const settings = {
    'sync-ik': el(
      'div',
      'options',
      checkbox('includeHands', 'Include hands', 'Also sync ik_hand_gun, ik_hand_l and ik_hand_r'),
      checkbox('onlyParked', 'Only parked bones', 'Keep IK bones that move but are off their drivers'),
    ),
    'foot-lock': el(
      'div',
      'options',
      checkbox('stretch', 'Let the legs stretch', 'A leg may grow a little before the pelvis is lowered'),
    ),
    'leg-bake': legPanel(),
  };
  const report = el('div');
  store.watch(['tool', 'shown', 'preview', 'refusal'], (state) => {
    for (const [tool, element] of Object.entries(settings))
      element.hidden =
        tool !== state.tool || !state.shown || (tool !== 'sync-ik' && state.refusal !== undefined);
    fill(report, ...reportOf(state));
  });
  return el(
    'section',
    { class: 'tools', 'aria-label': 'Tools' },
    tabs,
    el('div', 'scrolling', ...Object.values(settings), report),
    applyBar(),
  );
}

function reportOf({ preview, refusal }: State): Child[] {
  if (refusal) return [el('p', 'note warning', refusal)];
  if (preview?.repair.tool === 'sync-ik') return syncReport(preview.report as Reports['sync-ik']);
  if (preview?.repair.tool === 'foot-lock') return footLockReport(preview.report as Reports['foot-lock']);
  return notesOf(preview?.report.notes ?? []);
}

function applyBar(): HTMLElement {
  const apply = button({ class: 'primary', title: 'Ctrl+Enter' }, () => void applyPreview());
  const all = button(
    { class: 'secondary', title: 'Every listed take with a fault that this tool repairs' },
    () => void applyToAll(),
  );
  const stop = button('secondary', stopApplying, 'Stop');
  const outcome = el('p', 'outcome');
  const keys = [
    'tool',
    'shown',
    'preview',
    'applying',
    'isLoading',
    'isPreviewing',
    'isPosing',
    'lost',
    'rows',
    'search',
    'filter',
    'onlyParked',
  ] as const;
  store.watch(keys, (state) => {
    const { applying, tool, lost } = state;
    const faulty = rowsInNeed(state);
    apply.disabled = !canApply(state);
    apply.textContent = tool === 'leg-bake' ? 'Bake to a copy' : 'Apply';
    all.hidden =
      applying !== undefined || lost !== undefined || faulty.every(({ key }) => key === state.shown?.row.key);
    all.textContent = `Apply to ${counted(faulty.length, 'take')}`;
    stop.hidden = !applying || applying.total === 1;
    fill(outcome, ...outcomeOf(state));
  });
  return el('div', 'apply', outcome, el('div', 'buttons', apply, all, stop));
}

/** What Apply would do, or is doing. */
function outcomeOf({ applying, listing, shown, preview, tool, isPreviewing, refusal }: State): Child[] {
  const isEditor = listing?.host === 'editor';
  if (applying && applying.total > 1)
    return [icon('checking'), `Repairing, ${applying.done} of ${applying.total} done…`];
  if (applying) return [icon('checking'), isEditor ? 'Waiting for the editor…' : 'Writing…'];
  if (!shown || refusal) return [];
  if (isPreviewing) return [icon('checking'), 'Previewing…'];
  if (!preview?.study) return [tool === 'leg-bake' ? 'Nothing is edited yet.' : 'This take needs no change.'];
  const { id, copyOnly } = shown.row.source;
  if (tool === 'sync-ik' && !copyOnly)
    return [isEditor ? 'Changes the asset, as one undo step.' : `Changes ${baseName(id)}  in place.`];
  return [`Writes a copy${copyOnly ? ' of the skeleton and clips, as .glb' : ' beside the original'}.`];
}
