import { button } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { baseName, messageOf } from '../ui/words.js';
import { sendApply, sendUndo } from './bridge.js';
import { forgetLegEdits } from './leg-editing.js';
import { selectOnceListed } from './library.js';
import { store, TOOL_NAMES, type State } from './state.js';

export const EDITOR_UNDO = 'Each take is one undo step in the editor, and is left for you to save.';

export function canApply({
  preview,
  applied,
  applying,
  isLoading,
  isPreviewing,
  isPosing,
  lost,
}: State): boolean {
  return (
    preview?.study !== undefined &&
    preview !== applied &&
    !(applying || isLoading || isPreviewing || isPosing || lost)
  );
}

/** Writes what the preview shows. */
export async function applyPreview(): Promise<void> {
  if (!canApply(store.state)) return;
  const [{ row, take }, preview] = [store.state.shown!, store.state.preview!];
  const { repair } = preview;
  const source = row.source.id;
  store.set({ applying: { done: 0, total: 1 } });
  try {
    const request = { source, fingerprint: take.fingerprint, takes: [row.index], repair };
    const { written = source, warnings } = await sendApply(request);
    store.set({ applied: preview });
    const isEditor = store.state.listing?.host === 'editor';
    const title =
      repair.tool === 'leg-bake' ? `Baked ${row.name}` : `${TOOL_NAMES[repair.tool]} applied to ${row.name}`;
    const outcome =
      written !== source
        ? `Wrote ${written}. The original is unchanged.`
        : isEditor
          ? EDITOR_UNDO
          : `Wrote ${source}.`;
    notify(
      warnings.length > 0 ? 'warning' : 'clean',
      title,
      [outcome, ...warnings],
      undoButton(written === source ? [source] : []),
    );
    if (repair.tool === 'leg-bake') forgetLegEdits(row.key);
    if (store.state.selected === row.key) selectOnceListed(`${written}#${row.index}`);
  } catch (error) {
    notify('error', 'Nothing was written', [`${baseName(source)}: ${messageOf(error)}`]);
  } finally {
    store.set({ applying: undefined });
  }
}

/** For files that were just written in place. The editor has an undo of its own. */
export function undoButton(sources: readonly string[]): HTMLElement | undefined {
  if (sources.length === 0 || store.state.listing?.host === 'editor') return undefined;
  return button('secondary', () => void undo(sources), 'Undo');
}

async function undo(sources: readonly string[]): Promise<void> {
  if (store.state.applying) return;
  const problems: string[] = [];
  store.set({ applying: { done: 0, total: 1 } });
  for (const source of sources)
    await sendUndo(source).catch((error) => problems.push(`${source}: ${messageOf(error)}`));
  store.set({ applying: undefined });
  notify(
    problems.length > 0 ? 'error' : 'clean',
    problems.length > 0 ? 'Not all of it was undone' : 'Undone',
    problems,
  );
}
