import { isOutstanding } from '../../../../core/checks/accepted.js';
import { targetOption } from '../../../../core/pipeline/tool.js';
import { counted } from '../../../../core/words.js';
import { findTargetSource } from '../../shared/tool-call.js';
import { findCandidates, stopApplying } from '../app/applying-to-many.js';
import { applyPreview, canApply, canWriteFrom, isInPlace } from '../app/applying.js';
import { isHidden, LIST_VIEW } from '../app/rows.js';
import { findMissingOption, isInEditor, store, type State } from '../app/state.js';
import { isRepair, isRepairedBy, LEG_TOOL } from '../app/tools.js';
import { button, el, fill, type Child } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { baseName, sentence } from '../ui/words.js';
import { askToApplyToMany } from './many-dialog.js';

const WATCHED = [
  ...LIST_VIEW,
  'tool',
  'options',
  'shown',
  'preview',
  'refusal',
  'applied',
  'applying',
  'isLoading',
  'isPreviewing',
  'isTyping',
  'isPosing',
  'lost',
] as const;

export function applyBar(): HTMLElement {
  const apply = button({ class: 'primary', title: 'Ctrl+Enter' }, () => void applyPreview());
  const many = button('secondary', () => void askToApplyToMany());
  const stop = button('secondary', stopApplying, 'Stop');
  const outcome = el('p', 'outcome');
  const bar = el('div', 'apply', outcome, el('div', 'buttons', apply, many, stop));
  store.watch(WATCHED, (state) => {
    const { applying, tool, lost, shown } = state;
    const candidates = findCandidates(state);
    const lacksOptions = findMissingOption(state) !== undefined;
    bar.hidden = tool.output.mode === 'none' || (isInEditor(state) && targetOption(tool) !== undefined);
    apply.disabled = !canApply(state);
    apply.textContent = tool === LEG_TOOL ? 'Bake to a copy' : 'Apply';
    many.hidden =
      Boolean(applying || lost) || lacksOptions || candidates.every(({ key }) => key === shown?.row.key);
    many.textContent = `Apply to ${counted(candidates.length, 'take')}…`;
    many.title = isRepair(tool)
      ? 'Every listed take with a fault that this tool repairs'
      : 'Every listed take';
    stop.hidden = !applying || applying.total === 1;
    fill(outcome, ...explainApply(state));
  });
  return bar;
}

/** What Apply would do, or is doing. */
function explainApply(state: State): Child[] {
  const { applying, shown, preview, tool, isPreviewing, refusal } = state;
  const isEditor = isInEditor(state);
  if (applying && applying.total > 1)
    return [icon('checking'), `Applying, ${applying.done} of ${applying.total} done…`];
  if (applying) return [icon('checking'), isEditor ? 'Waiting for the editor…' : 'Writing…'];
  if (isPreviewing) return [icon('checking'), 'Previewing…'];
  if (!shown || refusal) return [];
  const { source, key, name } = shown.row;
  if (isHidden(state, key)) return [`${name} is not in the list, so Apply is off.`];
  if (!canWriteFrom(tool, source))
    return [`TakeForge never writes a package. In Unreal, choose TakeForge → ${tool.label}.`];
  if (!preview) return ['Nothing is edited yet.'];
  if (!preview.result) {
    const left = shown.metrics.findings.filter(
      (finding) => isOutstanding(finding) && isRepairedBy(tool, finding),
    ).length;
    return [
      left > 0
        ? `With these options nothing changes, and it keeps ${counted(left, 'finding')}.`
        : `${sentence(preview.status)}: nothing to write.`,
    ];
  }
  if (isInPlace(tool, source))
    return [isEditor ? 'Changes the asset, as one undo step.' : `Changes ${baseName(source.id)} in place.`];
  if (isEditor) return ['Makes a new asset beside the original.'];
  const target = findTargetSource(tool, preview.call.options);
  if (target !== undefined) return [`Writes a new file for ${baseName(target)}.`];
  const isForAll = preview.result.addsBones && source.takes.length > 1;
  return [
    `Writes a copy beside the original${isForAll ? `, with all ${source.takes.length} clips changed` : ''}.`,
  ];
}
