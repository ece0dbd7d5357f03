import type { Command } from 'commander';
import { camelCase } from '../../../core/names.js';
import type { Options } from '../../../core/options.js';
import type { Tool } from '../../../core/pipeline/tool.js';
import { CHECK } from '../../../core/tools/check/tool.js';
import type { WatchOptions } from '../../findings/watch.js';
import { FILE_TOOLS, fileArguments } from '../../operations/arguments.js';
import { addFlags, jobsFlag, jsonFlag, verboseFlag, toHelp } from '../options.js';
import { subcommand } from '../program.js';
import type { RunFlags } from '../report-run.js';
import { plain, printLines } from '../terminal.js';

/** A command for each tool. */
export function declareTools(program: Command): void {
  for (const tool of FILE_TOOLS) {
    const command = subcommand(program, tool.command ?? tool.id)
      .description(toHelp(tool.summary) + describeOutput(tool))
      .argument('<paths...>', 'glTF, FBX or BVH files, Unreal packages or projects, folders or wildcards');
    const toOptions = addFlags(command, fileArguments(tool));
    if (tool.saves) command.option(`--${tool.saves.flag} <json>`, toHelp(tool.saves.help));
    if (tool === CHECK) addFindingsFlags(command);
    command
      .addOption(jobsFlag())
      .addOption(jsonFlag())
      .addOption(verboseFlag())
      .action((paths: string[], flags: Options & RunFlags) => runTool(tool, paths, toOptions(flags), flags));
  }
}

/** No other door has these, since `check` writes nothing there. */
function addFindingsFlags(command: Command): void {
  command
    .option('--update-baseline', "accept today's errors and warnings, so that only new or worse ones fail")
    .option(
      '--report <file>',
      'also write JUnit (.xml), Markdown (.md) or a page with pictures (.html). It can be repeated',
      (path, earlier: string[] = []) => [...earlier, path],
    );
}

function describeOutput({ output }: Tool): string {
  return output.mode === 'in-place'
    ? ' (in place)'
    : output.mode === 'copy' && output.suffix
      ? ` (in a ${output.suffix} copy)`
      : '';
}

async function runTool(tool: Tool, paths: string[], args: Options, flags: Options & RunFlags): Promise<void> {
  const { prepareToolRun, reportRun, toolPresenter } = await import('../tool-presenter.js');
  const { updateBaseline, report } = flags as WatchOptions;
  let run = await prepareToolRun(tool, paths, { ...args, updateBaseline });
  if (tool === CHECK)
    run = await (
      await import('../../findings/watch.js')
    ).watchFindings(run, paths, { ...args, updateBaseline, report });
  const savePath = tool.saves && (flags[camelCase(tool.saves.flag)] as string | undefined);
  if (savePath !== undefined && (await run.save(savePath)) && !flags.json)
    printLines([`Wrote ${plain(savePath)}`]);
  const { steps } = run.operation.chain;
  const { summary, error } = await reportRun(run, flags, toolPresenter(steps, Boolean(args.dryRun)));
  if (summary.failed === 0 && !error && steps[0].code.fails?.(summary, args)) process.exitCode = 1;
}
