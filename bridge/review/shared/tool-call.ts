import type { Transaction } from '../../../core/animation/transaction.js';
import { checkOptions, type Options, type TargetRig } from '../../../core/options.js';
import { runTool } from '../../../core/pipeline/pipeline.js';
import { withSettings } from '../../../core/pipeline/settings.js';
import { statusOf, targetOption, type Tool } from '../../../core/pipeline/tool.js';
import { FIX } from '../../../core/tools/fix/tool.js';
import type { FixReport } from '../../../schemas/generated/fix-report.js';
import type { Forecast, ReviewTake } from './messages.js';

/** A tool's id, and its options as the form holds them: a `rig` option is the id of a source. */
export interface ToolCall {
  readonly tool: string;
  readonly options: Options;
}

/** The id of the source that the call's `rig` option names, if the tool has one. */
export function findTargetSource(tool: Tool, options: Options): string | undefined {
  const name = targetOption(tool);
  return name === undefined || options[name] === undefined ? undefined : String(options[name]);
}

/** The options checked, with the target in place of its id, and with what the take's file can store. */
export function resolveOptions(
  tool: Tool,
  given: Options,
  { stores: inCopy, storesInPlace = inCopy }: ReviewTake,
  target?: TargetRig,
): Options {
  const name = targetOption(tool);
  const stores = tool.output.mode === 'in-place' ? storesInPlace : inCopy;
  return { ...checkOptions(tool.options, given), ...(name === undefined ? { stores } : { [name]: target }) };
}

/** Runs a tool on one take in memory. The preview, a forecast and an editor's Apply all come from here. */
export async function tryTool(
  tool: Tool,
  reviewed: ReviewTake,
  options: Options,
): Promise<Transaction<object> & { forecast: Forecast }> {
  const code = await tool.load();
  const transaction = runTool(code, reviewed.take, {
    ...withSettings(tool.options, options, reviewed.stated),
    neighbours: () => reviewed.neighbours ?? [],
  });
  const { report, edits } = transaction;
  const { text, preview = text } = tool.statuses[statusOf(tool, code, report)];
  return {
    ...transaction,
    forecast: {
      isChanged: edits.length > 0,
      status: preview,
      repairs: tool === FIX ? (report as FixReport).repairs.map((repair) => repair.tool) : undefined,
      confirmation: code.confirm?.(report),
    },
  };
}
