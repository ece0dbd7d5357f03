import { FieldError } from '../../../../core/errors.js';
import { checkOptions, type TargetRig } from '../../../../core/options.js';
import { targetOption, type Tool } from '../../../../core/pipeline/tool.js';
import { findTargetSource, type ToolCall } from '../../shared/tool-call.js';
import { inWorker } from '../analysis/in-worker.js';
import { NO_EDITS, toControlsFile } from '../analysis/leg-edits.js';
import { errorMessage, sentence } from '../ui/words.js';
import { latestOnly } from './latest.js';
import { findMesh } from './meshes.js';
import { fetchTarget } from './server.js';
import {
  chosenOptions,
  findMissingOption,
  findSource,
  isInEditor,
  store,
  type Preview,
  type ShownTake,
  type State,
} from './state.js';
import { LEG_TOOL } from './tools.js';

type Previewed = Pick<State, 'preview' | 'refusal'>;

export const NO_PREVIEW: Previewed = { preview: undefined, refusal: undefined };

/** What the last preview was made from. */
let previewed: readonly unknown[] = [];
let lastTarget: { readonly version: string; readonly rig: TargetRig } | undefined;

/** Runs the chosen tool again whenever anything that it depends on changes. */
export function previewChanges(): void {
  const update = latestOnly(async (isStale) => {
    const { shown } = store.state;
    const preview = await makePreview(store.state);
    // A short take that was opened meanwhile has brought its own preview.
    if (!isStale()) store.set({ ...(shown === store.state.shown && preview), isPreviewing: false });
  });
  store.watch(['tool'], () => store.set(NO_PREVIEW));
  store.watch(['tool', 'options', 'legEdits', 'shown', 'rows', 'isPosing'], (state) => {
    if (state.isPosing || listInputs(state).every((input, at) => input === previewed[at])) return;
    previewed = listInputs(state);
    store.set({ isPreviewing: true });
    update();
  });
}

function listInputs(state: State): unknown[] {
  return [state.shown, state.tool, state.options, state.legEdits, targetVersion(state)];
}

/** The preview of a take that is about to be shown, so that both appear at once. */
export async function previewAhead(state: State): Promise<Previewed> {
  const preview = await makePreview(state);
  previewed = listInputs(state);
  return preview;
}

async function makePreview(state: State): Promise<Previewed> {
  const { shown, tool, legEdits } = state;
  const refusal = shown && explainRefusal(state, shown);
  if (!shown || refusal || (tool === LEG_TOOL && legEdits === NO_EDITS)) return { ...NO_PREVIEW, refusal };
  try {
    return { ...NO_PREVIEW, preview: await runPreview(state, shown) };
  } catch (error) {
    return { ...NO_PREVIEW, refusal: { text: explainError(tool, error) } };
  }
}

/** The chosen tool with its form's options, or with the posed legs. */
export function currentCall(state: State): ToolCall {
  const { tool, shown, legEdits } = state;
  const options =
    tool === LEG_TOOL
      ? { controls: toControlsFile(legEdits, shown!.take, shown!.rig.body!) }
      : chosenOptions(state);
  return { tool: tool.id, options };
}

/** The rig that the chosen tool's `rig` option names, if it names one. */
export async function loadTarget(state: State): Promise<TargetRig | undefined> {
  const [source, version] = [findTargetSource(state.tool, chosenOptions(state)), targetVersion(state)];
  if (source === undefined) return undefined;
  if (lastTarget?.version !== version) lastTarget = { version, rig: await fetchTarget(source) };
  return lastTarget.rig;
}

function targetVersion(state: State): string {
  const id = findTargetSource(state.tool, chosenOptions(state));
  return id === undefined ? '' : `${id}\n${findSource(state, id)?.fingerprint}`;
}

function explainRefusal(state: State, { isRestPose, rig }: ShownTake): State['refusal'] {
  const { tool } = state;
  if (isRestPose && tool.output.mode !== 'none')
    return { text: `The file has no clips for ${tool.label} to work on.` };
  if (tool === LEG_TOOL) return rig.refusal === undefined ? undefined : { text: sentence(rig.refusal) };
  if (isInEditor(state) && targetOption(tool) !== undefined) {
    const text = `The editor chooses the skeleton. Select the takes in the Content Browser, and choose TakeForge → ${tool.label}.`;
    return { text, isPrompt: true };
  }
  const missing = findMissingOption(state);
  return missing && { text: `Set ${missing.label} to see a preview. ${missing.help}`, isPrompt: true };
}

async function runPreview(state: State, shown: ShownTake): Promise<Preview> {
  const call = currentCall(state);
  checkOptions(state.tool.options, call.options);
  const { take, stated, stores, storesInPlace, rigReport, neighbours, isRestPose, notes, metrics } = shown;
  const original = { take, stated, stores, storesInPlace, rigReport, neighbours, isRestPose, notes };
  const target = await loadTarget(state);
  const { result, ...preview } = await inWorker('previewTool', {
    original,
    findings: metrics.findings,
    call,
    target,
  });
  if (!result) return { ...preview, call };
  const { mesh } = await findMesh(
    findTargetSource(state.tool, call.options) ?? shown.row.source.id,
    result.take.skeleton,
  );
  return { ...preview, call, result: { ...result, mesh } };
}

/** An option goes by its label in the form. */
function explainError({ options }: Tool, error: unknown): string {
  const spec = error instanceof FieldError && options[error.path[0]];
  return spec
    ? `${[spec.label, ...error.path.slice(1)].join(' ')} ${error.problem}.`
    : sentence(errorMessage(error));
}
