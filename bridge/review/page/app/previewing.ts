import { applyEdits } from '../../../../core/animation/transaction.js';
import type { Repair } from '../../../../schemas/generated/review-apply-request.js';
import { inWorker } from '../study/in-worker.js';
import { controlsOf, NO_EDITS } from '../study/leg-edits.js';
import { messageOf, sentence } from '../ui/words.js';
import { latestOnly } from './latest.js';
import { store, type Shown, type State } from './state.js';

const SETTINGS = ['tool', 'includeHands', 'onlyParked', 'stretch', 'legEdits'] as const;

type Previewed = Pick<State, 'preview' | 'refusal'>;

/** The state that the last preview was made for. */
let previewed: State | undefined;

/** Runs the chosen tool again whenever its settings change. */
export function previewChanges(): void {
  const update = latestOnly(async (isStale) => {
    const preview = await previewOf(store.state);
    if (!isStale()) store.set({ ...preview, isPreviewing: false });
  });
  store.watch(['tool'], () => store.set({ preview: undefined, refusal: undefined }));
  store.watch([...SETTINGS, 'shown', 'isPosing'], (state) => {
    const isCurrent = [...SETTINGS, 'shown' as const].every((key) => state[key] === previewed?.[key]);
    if (state.isPosing || (isCurrent && !state.isPreviewing)) return;
    store.set({ isPreviewing: true });
    update();
  });
}

export async function previewOf(state: State): Promise<Previewed> {
  const { shown, tool, legEdits } = state;
  const nothing = { preview: undefined, refusal: undefined };
  previewed = state;
  if (!shown) return nothing;
  if (shown.isRestPose)
    return { ...nothing, refusal: 'The file has no clips, so there is nothing to repair.' };
  if (tool !== 'sync-ik' && shown.cast.refusal) return { ...nothing, refusal: sentence(shown.cast.refusal) };
  if (tool === 'leg-bake' && legEdits === NO_EDITS) return nothing;
  try {
    const repair = repairOf(state, shown);
    const { take, map, rigReport, isRestPose, cast } = shown;
    const trial = await inWorker('trial', { subject: { take, map, rigReport, isRestPose }, cast, repair });
    return { ...nothing, preview: { ...trial, repair, take: applyEdits(take, trial.edits) } };
  } catch (error) {
    return { ...nothing, refusal: sentence(messageOf(error)) };
  }
}

/** The repair of either tool that needs no posing, and so suits any take. */
export function wholeClipRepairOf({ tool, includeHands, onlyParked, stretch }: State): Repair {
  return tool === 'foot-lock'
    ? { tool, stretch }
    : { tool: 'sync-ik', options: { includeHands, onlyParked } };
}

function repairOf(state: State, { take, cast }: Shown): Repair {
  const { tool, legEdits } = state;
  return tool === 'leg-bake'
    ? { tool, controls: controlsOf(legEdits, take, cast.body!) }
    : wholeClipRepairOf(state);
}
