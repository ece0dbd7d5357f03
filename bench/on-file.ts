import { fileArguments } from '../bridge/operations/arguments.js';
import { prepareToolRun } from '../bridge/operations/tool-run.js';
import { checkOptions } from '../core/options.js';
import { findTool } from '../core/tools/index.js';

/** A tool on one file, in this process, as its command runs it. A failure is thrown. */
export async function runOnFile<Result>(id: string, path: string, args: object = {}): Promise<Result> {
  const tool = findTool(id);
  const { operation, jobs } = await prepareToolRun(tool, [path], checkOptions(fileArguments(tool), args));
  return (await operation.run(jobs[0])) as Result;
}
