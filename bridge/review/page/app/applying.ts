import { targetOption, type Tool } from '../../../../core/pipeline/tool.js';
import type { ListedSource } from '../../../../schemas/generated/review-listing.js';
import { notify } from '../ui/notices.js';
import { baseName, errorMessage } from '../ui/words.js';
import { recordApply } from './history.js';
import { dropBakedEdits } from './leg-history.js';
import { selectOnceListed } from './library.js';
import { isHidden } from './rows.js';
import { sendApply } from './server.js';
import { isInEditor, store, type State } from './state.js';
import { LEG_TOOL } from './tools.js';

export const EDITOR_UNDO = 'Each take is one undo step in the editor, and is left for you to save.';

export function isInPlace({ output }: Tool, { access }: ListedSource): boolean {
  if (output.mode === 'none' || access !== 'edit') return false;
  return output.mode === 'in-place' || (output.inEditor === 'in-place' && isInEditor(store.state));
}

/** An Unreal package is never written. It can only be the source of a new clip for another rig. */
export function canWriteFrom(tool: Tool, { access }: ListedSource): boolean {
  return tool.output.mode !== 'none' && (access !== 'read' || targetOption(tool) !== undefined);
}

/** It is true while a value is being typed or previewed, too: a press then applies the preview that follows. */
export function canApply(state: State): boolean {
  const { tool, shown, preview, applied, applying, isLoading, isPreviewing, isTyping, isPosing, lost } =
    state;
  if (!shown || !canWriteFrom(tool, shown.row.source) || isHidden(state, shown.row.key)) return false;
  if (applying || isLoading || isPosing || lost) return false;
  return isTyping || isPreviewing || (preview?.result !== undefined && preview !== applied);
}

/** Writes what the preview shows. */
export async function applyPreview(): Promise<void> {
  if (!canApply(store.state)) return;
  const asked = store.state;
  await store.until('isPreviewing', false);
  const { shown, preview, tool, legEdits } = store.state;
  if (shown !== asked.shown || tool !== asked.tool || !preview?.result || !canApply(store.state)) return;
  const { row, take } = shown!;
  const source = row.source.id;
  store.set({ applying: { done: 0, total: 1 } });
  try {
    const request = { ...preview.call, source, fingerprint: take.fingerprint, takes: [row.take] };
    const { written, write, warnings } = await sendApply(request);
    store.set({ applied: preview });
    if (written === undefined)
      return notify('warning', 'Nothing was written', [`${row.name} needs no change.`, ...warnings]);
    const title = `${tool.label} applied to ${row.name}`;
    const outcome =
      written !== source
        ? `Wrote ${written}. The original is unchanged.`
        : isInEditor(store.state)
          ? EDITOR_UNDO
          : `Wrote ${source}.`;
    const isEditedSince = tool === LEG_TOOL && !dropBakedEdits(row.key, legEdits);
    const lines = [
      outcome,
      ...warnings,
      ...(isEditedSince ? ['The edits that you made meanwhile are not in it. They are kept here.'] : []),
    ];
    notify(
      warnings.length > 0 || isEditedSince ? 'warning' : 'clean',
      title,
      lines,
      recordApply(title, [{ source: written, write }]),
    );
    if (written !== source && store.state.selected === row.key && !isEditedSince)
      selectOnceListed(written, preview.result.isOnTarget ? undefined : row.take);
  } catch (error) {
    notify('error', 'Nothing was written', [`${baseName(source)}: ${errorMessage(error)}`]);
  } finally {
    store.set({ applying: undefined });
  }
}
