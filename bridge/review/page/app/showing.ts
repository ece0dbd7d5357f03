import { inWorker } from '../study/in-worker.js';
import { messageOf, sentence } from '../ui/words.js';
import { Figure } from '../viewport/figure.js';
import { fetchModel, fetchSubject } from './bridge.js';
import { latestOnly } from './latest.js';
import { legEditsOf } from './leg-editing.js';
import { previewOf } from './previewing.js';
import type { Row } from './rows.js';
import { store, type Shown } from './state.js';

/** A short take waits for its preview, so that the viewport does not flick from one pane to two. */
const SHORT_TAKE_FRAMES = 1000;

type Looks = Pick<Shown, 'figure' | 'notes'>;

/** Keeps the selected take on screen, and loads it again when its source changes. */
export function showSelected(): void {
  const load = latestOnly(show);
  let wanted: string | undefined;
  store.watch(['selected', 'rows'], () => {
    const row = selectedRow();
    const version = row && `${row.key}\n${row.source.fingerprint}`;
    if (version === wanted) return;
    wanted = version;
    store.set({ isLoading: true });
    load();
  });

  let onStage: Figure | undefined;
  store.watch(['shown'], ({ shown }) => {
    if (shown?.figure !== onStage) onStage?.dispose();
    onStage = shown?.figure;
  });
}

function selectedRow(): Row | undefined {
  return store.state.rows.find(({ key }) => key === store.state.selected);
}

async function show(isStale: () => boolean): Promise<void> {
  const row = selectedRow();
  const showNothing = (failure?: string): void =>
    store.set({
      shown: undefined,
      preview: undefined,
      refusal: undefined,
      frame: 0,
      isLoading: false,
      failure,
    });
  if (!row || row.source.failure) return showNothing(row && sentence(row.source.failure!.message));
  try {
    const subject = await fetchSubject(row.source.id, row.index);
    if (isStale()) return;
    const [{ cast, study }, looks] = await Promise.all([
      inWorker('open', subject),
      looksOf(row, subject.take.fingerprint),
    ]);
    if (isStale()) return;
    const shown = { ...subject, ...looks, row, study, cast };
    const legEdits = legEditsOf(row.key);
    const preview =
      study.times.length <= SHORT_TAKE_FRAMES
        ? await previewOf({ ...store.state, shown, legEdits })
        : { preview: undefined, refusal: undefined };
    if (isStale()) return;
    const isSame = store.state.shown?.row.key === row.key;
    const frame = Math.min(isSame ? store.state.frame : 0, study.times.length - 1);
    store.set({ ...preview, shown, legEdits, frame, isLoading: false, failure: undefined });
  } catch (error) {
    if (!isStale()) showNothing(sentence(messageOf(error)));
  }
}

/** The takes of one file share its mesh. A mesh that cannot be loaded leaves the skeleton. */
async function looksOf({ source }: Row, fingerprint: string): Promise<Looks> {
  const { shown } = store.state;
  if (shown?.row.source.id === source.id && shown.take.fingerprint === fingerprint)
    return { figure: shown.figure, notes: shown.notes };
  try {
    const { gltf, notes } = await fetchModel(source.id);
    return { figure: gltf && (await Figure.load(gltf)), notes };
  } catch (error) {
    return { notes: [`The mesh cannot be read, so the skeleton is drawn (${messageOf(error)}).`] };
  }
}
