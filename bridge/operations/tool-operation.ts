import { setImmediate } from 'node:timers/promises';
import { TakeForgeError } from '../../core/errors.js';
import { camelCase } from '../../core/names.js';
import { statusOf, type ClipReports, type Counts } from '../../core/pipeline/tool.js';
import { realPathOf } from '../workspace/paths.js';
import { Chain, type ChainCall } from './chain.js';
import { listOutputs, type FileResult, type Job, type Operation, type Skipped } from './operation.js';
import { saveCopy, saveInPlace } from './save.js';

export interface ToolCall extends ChainCall {
  readonly kind: 'tool';
  readonly run: string;
}

/** What one tool of a chain gave. */
export type StepResult = ClipReports<object> & { readonly tool: string };

export type ToolResult = ClipReports<object> & FileResult & { readonly steps?: readonly StepResult[] };

/** A tool, and any that are chained after it, on one file: read, run, write. */
export async function toolOperation(
  call: ToolCall,
  signal?: AbortSignal,
): Promise<Operation<ToolResult> & { chain: Chain }> {
  const chain = await Chain.load(call);
  const { steps, target } = chain;
  const [{ tool, code }] = steps;
  const { output: naming } = tool;
  const ids = steps.map((step) => step.tool.id);
  const options = { ...call.args, run: call.run };

  const runOnce = async (job: Job): Promise<ToolResult | Skipped> => {
    const asset = await chain.read(job);
    if (
      asset.clips.length > 0 &&
      call.args.clip === undefined &&
      asset.clips.every(({ name }) => asset.settings?.isExcluded(name))
    )
      return { passedOver: 'excluded' };
    let { results, changes } = await chain.run(asset, job);
    // The editor's script answers a tool's question with yes, so a package is judged as it would be then.
    const answers =
      asset.assetPath && job.output === undefined
        ? results[0].clips.flatMap((report) => code.confirm?.(report) ?? [])
        : [];
    if (answers.length > 0) ({ results, changes } = await chain.run(asset, job, answers[0].optionsIfYes));
    if (signal) await refuseIfCancelled(signal);
    let saved: FileResult = {};
    if (naming.mode !== 'none') {
      const isNeedless =
        changes.length === 0 &&
        (naming.onlyIfChanged ||
          (asset.clips.length === 0 && naming.mode === 'copy' && naming.suffix !== ''));
      if (job.output === undefined) saved = await saveInPlace(asset, changes, ids, options);
      else if (!isNeedless) saved = await saveCopy(asset, target, changes, job.output, options);
    }
    const fileNotes = [...new Set([...(asset.notes ?? []), ...(saved.fileNotes ?? [])])];
    const editorRepairs =
      saved.editorRepairs ?? ((asset.assetPath && code.repairsNeeded?.(results[0])) || []);
    return {
      asset: asset.assetPath,
      output: saved.output,
      outputs: saved.outputs,
      ...results[0],
      steps:
        ids.length > 1 ? results.map((result, at) => ({ tool: ids[at], ...result })).slice(1) : undefined,
      fileNotes: fileNotes.length > 0 ? fileNotes : undefined,
      editorRepairs: editorRepairs.length > 0 ? editorRepairs : undefined,
    };
  };

  const countStatuses = (result?: ToolResult): Counts => {
    const statuses = result?.clips.map((report) => statusOf(tool, code, report)) ?? [];
    return Object.fromEntries(
      Object.keys(tool.statuses).map((status) => [
        camelCase(status),
        statuses.filter((each) => each === status).length,
      ]),
    );
  };

  return {
    name: tool.id,
    chain,
    shared: call,
    async run(job) {
      if (target && job.mirror !== undefined && realPathOf(job.path) === realPathOf(target.path))
        return { clips: [], fileNotes: ['It is the target, so it was not taken as a source.'] };
      try {
        return await runOnce(job);
      } catch (error) {
        // Another run may just have made the same repair. Starting over gives the right result either way.
        const isRepair =
          steps.every((step) => step.tool.output.mode === 'in-place') && job.output === undefined;
        if (isRepair && error instanceof TakeForgeError && error.code === 'stale') return runOnce(job);
        throw error;
      }
    },
    count: (result) => ({
      ...(naming.mode !== 'none' && {
        written: listOutputs(result).length,
      }),
      ...(code.count?.(result) ?? countStatuses(result)),
    }),
  };
}

/** The work blocks this thread, so a cancellation that came meanwhile has not been read yet. */
async function refuseIfCancelled(signal: AbortSignal): Promise<void> {
  await setImmediate();
  await setImmediate();
  if (signal.aborted)
    throw new TakeForgeError('cancelled', 'the call was cancelled, so nothing was written for it.');
}
