// A tool in this process, on a file or on a take, with its options checked and their defaults filled in.
import { fileArguments } from '../bridge/operations/arguments.js';
import { prepareToolRun } from '../bridge/operations/tool-run.js';
import { revise, toChanges, unrevised } from '../core/animation/revision.js';
import type { Take } from '../core/animation/take.js';
import type { Transaction } from '../core/animation/transaction.js';
import { checkOptions } from '../core/options.js';
import { runTool } from '../core/pipeline/pipeline.js';
import type { AnyToolCode, Tool } from '../core/pipeline/tool.js';
import { findTool } from '../core/tools/index.js';

/** As its command runs it. A failure is thrown. */
export async function runOnFile<Result>(id: string, path: string, args: object = {}): Promise<Result> {
  const tool = findTool(id);
  const { operation, jobs } = await prepareToolRun(tool, [path], checkOptions(fileArguments(tool), args));
  return (await operation.run(jobs[0])) as Result;
}

export interface Applied extends Transaction<object> {
  /** As the edits leave it. */
  readonly take: Take;
  readonly isChanged: boolean;
}

/** For a tool whose code is imported. */
export function applyTool(tool: Tool, code: AnyToolCode, take: Take, options: object = {}): Applied {
  const transaction = runTool(code, take, checkOptions(tool.options, options));
  const { edits } = transaction;
  const { skeleton, clips } = revise(unrevised({ ...take, clips: [take.clip] }), toChanges(0, edits)).scene;
  return { ...transaction, take: { ...take, skeleton, clip: clips[0] }, isChanged: edits.length > 0 };
}

export async function runOnTake(id: string, take: Take, options?: object): Promise<Applied> {
  const tool = findTool(id);
  return applyTool(tool, await tool.load(), take, options);
}
