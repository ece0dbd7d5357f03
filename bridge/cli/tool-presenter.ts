import { parse } from 'node:path';
import { listedName } from '../../core/animation/clip-names.js';
import { camelCase } from '../../core/names.js';
import { notes, text, type Block } from '../../core/pipeline/blocks.js';
import type { FileStep } from '../../core/pipeline/chain.js';
import { statusOf, targetOption, type ClipReports, type Tool } from '../../core/pipeline/tool.js';
import { counted } from '../../core/words.js';
import { listOutputs, type FileResult } from '../operations/operation.js';
import type { StepResult, ToolResult } from '../operations/tool-operation.js';
import { FolderTable } from './folder-table.js';
import type { Presenter } from './report-run.js';

// A tool's command loads these with this module, in one step.
export { prepareToolRun } from '../operations/tool-run.js';
export { reportRun } from './report-run.js';

/** How any tool's run reads on a terminal. */
export function toolPresenter(steps: readonly FileStep[], isDryRun: boolean): Presenter<ToolResult> {
  const [{ tool, code }] = steps;
  const folders = new FolderTable();
  return {
    file(result) {
      folders.add(result, code.tally?.(result) ?? {});
      return [
        ...describeResult(steps[0], result, result.file, isDryRun),
        ...describeSteps(steps, result.steps ?? [], result.file, isDryRun),
        ...describeWrites(result),
      ];
    },
    summary(summary) {
      const statuses = Object.keys(tool.statuses).flatMap((status, at) => {
        const [count, words] = [summary[camelCase(status)], statusText(tool, status, isDryRun)];
        return at === 0 ? `${counted(count, 'clip')} ${words}` : count > 0 ? `${count} ${words}` : [];
      });
      const byStatus = `${counted(summary.files, 'file')}: ${statuses.join(', ')}`;
      const done = code.summarise?.(summary, byStatus) ?? byStatus;
      const failed = summary.failed > 0 ? `, ${counted(summary.failed, 'file')} failed` : '';
      return [...folders.describe(), text(`${done}${failed}.${isDryRun ? ' Nothing was written.' : ''}`)];
    },
  };
}

/** Each step of a chain that had a clip to work on, under its tool's label. */
export function describeSteps(
  steps: readonly FileStep[],
  results: readonly StepResult[],
  file: string,
  isDryRun: boolean,
): Block[] {
  return results
    .filter(({ clips }) => clips.length > 0)
    .map((result) => {
      const step = steps.find(({ tool }) => tool.id === result.tool)!;
      return {
        kind: 'section',
        title: step.tool.label,
        blocks: describeResult(step, result, file, isDryRun),
      };
    });
}

export function describeWrites(result: FileResult): Block[] {
  return [...notes(result.fileNotes ?? []), ...listOutputs(result).map((path) => text(`Wrote ${path}`))];
}

function describeResult(
  { tool, code }: FileStep,
  result: ClipReports<object>,
  file: string,
  isDryRun: boolean,
): Block[] {
  const reports = result.clips as { clip: string }[];
  if (reports.length === 0 && targetOption(tool)) return [];
  const clipName = (name: string): string => listedName(name, parse(file).name, reports.length);
  if (code.describeFile) return code.describeFile(result, clipName);
  if (reports.length === 0) return [text('It has no clips.')];
  return reports.map((report) => ({
    kind: 'section',
    title: `${clipName(report.clip)}: ${statusText(tool, statusOf(tool, code, report), isDryRun).replace(/^with /, '')}`,
    blocks: code.describe(report),
  }));
}

function statusText({ statuses }: Tool, status: string, isDryRun: boolean): string {
  const { text: done, preview = done } = statuses[status];
  return isDryRun ? preview : done;
}
