import type { Tool as McpTool } from '@modelcontextprotocol/sdk/types.js';
import { snakeCase } from '../../core/names.js';
import { checkOptions } from '../../core/options.js';
import { targetOption, type Tool } from '../../core/pipeline/tool.js';
import { VERSION } from '../../core/version.js';
import { inputArgument, mcpArguments } from '../operations/arguments.js';
import { execute, type RunEnd } from '../operations/run.js';
import { prepareToolRun } from '../operations/tool-run.js';
import { mcpSchema } from '../operations/option-schemas.js';
import { mayWrite } from '../workspace/confinement.js';

export function declareTool(tool: Tool): McpTool {
  const { output } = tool;
  const writes =
    output.mode === 'in-place'
      ? ' It edits glTF and FBX files in place, undoably.'
      : output.mode === 'copy'
        ? ` It writes a ${output.suffix && `${output.suffix} `}copy${targetOption(tool) ? ' of the target' : ''}.`
        : '';
  return {
    name: snakeCase(tool.id),
    title: tool.label,
    description: tool.summary + writes,
    inputSchema: mcpSchema(tool),
    annotations: {
      readOnlyHint: output.mode === 'none',
      // With `force` or `inPlace`, a tool that copies replaces a file too.
      destructiveHint: output.mode !== 'none',
      idempotentHint: output.mode !== 'copy',
      openWorldHint: false,
    },
  };
}

/** Returns the command's --json document. Paths are relative to the working directory, which is the project's folder. */
export async function callTool(
  tool: Tool,
  given: unknown,
  signal: AbortSignal,
  onProgress: (done: number, total: number) => void,
): Promise<RunEnd & { tool: string; version: string; files: unknown[] }> {
  signal.throwIfAborted();
  const { [inputArgument(tool)]: path, ...args } = checkOptions(mcpArguments(tool), given);
  // A copy normally goes beside its original. Where that is outside the project, it goes into the project's folder.
  const original = (args[targetOption(tool) ?? ''] ?? path) as string;
  const goesHome =
    tool.output.mode === 'copy' && args.out === undefined && !args.inPlace && !mayWrite(original);
  const run = await prepareToolRun(tool, [path as string], goesHome ? { ...args, out: '.' } : args, signal);
  const files: unknown[] = [];
  let done = 0;
  const end = await execute(run, {
    threads: 1,
    signal,
    onOutcome(outcome) {
      if (outcome) files.push(outcome);
      onProgress(++done, run.jobs.length);
    },
  });
  return { tool: tool.id, version: VERSION, files, ...end };
}
