import { inWorker } from '../analysis/in-worker.js';
import { errorMessage, sentence } from '../ui/words.js';
import { latestOnly } from './latest.js';
import { loadLegEdits } from './leg-history.js';
import { selectedRow } from './library.js';
import { findMesh } from './meshes.js';
import { NO_PREVIEW, previewAhead } from './previewing.js';
import { fetchTake } from './server.js';
import { findSource, store } from './state.js';

/** A short take waits for its preview, so that the viewport does not flick from one pane to two. */
const SHORT_TAKE_FRAMES = 1000;

/** Keeps the selected take on screen, and loads it again when its source changes. */
export function showSelected(): void {
  const load = latestOnly(show);
  let wanted: string | undefined;
  store.watch(['selected', 'rows', 'meshSource'], (state) => {
    const row = selectedRow();
    const lender = findSource(state, state.meshSource)?.fingerprint;
    const version = row && [row.key, row.source.fingerprint, row.source.failure?.message, lender].join('\n');
    if (version === wanted) return;
    wanted = version;
    store.set({ isLoading: true });
    load();
  });
}

async function show(isStale: () => boolean): Promise<void> {
  const row = selectedRow();
  const showNothing = (failure?: string): void =>
    store.set({ ...NO_PREVIEW, shown: undefined, frame: 0, isLoading: false, failure });
  if (!row || row.source.failure) return showNothing(row && sentence(row.source.failure!.message));
  try {
    const reviewed = await fetchTake(row.source.id, row.take);
    if (isStale()) return;
    const [measured, mesh] = await Promise.all([
      inWorker('measureTake', reviewed),
      findMesh(row.source.id, reviewed.take.skeleton),
    ]);
    if (isStale()) return;
    const shown = { ...reviewed, ...measured, ...mesh, row };
    const { frameCount } = shown.metrics.grid;
    const preview =
      frameCount <= SHORT_TAKE_FRAMES
        ? await previewAhead({ ...store.state, shown, legEdits: loadLegEdits(row.key) })
        : NO_PREVIEW;
    if (isStale()) return;
    const frame = Math.min(store.state.shown?.row.key === row.key ? store.state.frame : 0, frameCount - 1);
    store.set({
      ...preview,
      shown,
      legEdits: loadLegEdits(row.key),
      frame,
      isLoading: false,
      failure: undefined,
    });
  } catch (error) {
    if (!isStale()) showNothing(sentence(errorMessage(error)));
  }
}
