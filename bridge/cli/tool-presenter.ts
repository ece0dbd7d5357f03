import { parse } from 'node:path';
import { displayName } from '../../core/animation/clip-names.js';
import { camelCase } from '../../core/names.js';
import { counted, notes, text, type Block } from '../../core/pipeline/blocks.js';
import { statusOf, targetOption, type AnyToolCode, type Tool } from '../../core/pipeline/tool.js';
import type { ToolResult } from '../operations/tool-operation.js';
import type { Presenter } from './report-run.js';

// A tool's command loads these with this module, in one step.
export { prepareToolRun } from '../operations/tool-run.js';
export { reportRun } from './report-run.js';

/** How any tool's run reads on a terminal. */
export function toolPresenter(tool: Tool, code: AnyToolCode, isDryRun: boolean): Presenter<ToolResult> {
  const statusText = (status: string, isPreview = isDryRun): string => {
    const { text: done, preview = done } = tool.statuses[status];
    return isPreview ? preview : done;
  };
  const describeClips = ({ clips }: ToolResult, clipName: (name: string) => string): Block[] =>
    clips.length === 0
      ? [text('It has no clips.')]
      : clips.map((report) => ({
          kind: 'section',
          title: `${clipName((report as { clip: string }).clip)}: ${statusText(statusOf(tool, code, report)).replace(/^with /, '')}`,
          blocks: code.describe(report),
        }));

  return {
    file(result) {
      const { file, clips, output, outputs = output === undefined ? [] : [output], fileNotes = [] } = result;
      const fileName = parse(file).name;
      const unnamed = clips.filter(
        (report) => displayName((report as { clip: string }).clip, '') === '',
      ).length;
      const clipName = (name: string): string =>
        unnamed > 1 ? displayName(name, `${fileName} (${name})`) : displayName(name, fileName);
      return [
        ...(clips.length === 0 && targetOption(tool)
          ? []
          : (code.describeFile ?? describeClips)(result, clipName)),
        ...notes(fileNotes),
        ...outputs.map((path) => text(`Wrote ${path}`)),
      ];
    },
    summary(summary) {
      const statuses = Object.keys(tool.statuses).flatMap((status, at) => {
        const count = summary[camelCase(status)];
        return at === 0
          ? `${counted(count, 'clip')} ${statusText(status)}`
          : count > 0
            ? `${count} ${statusText(status)}`
            : [];
      });
      const done = code.summarise?.(summary) ?? `${counted(summary.files, 'file')}: ${statuses.join(', ')}`;
      const failed = summary.failed > 0 ? `, ${counted(summary.failed, 'file')} failed` : '';
      return [text(`${done}${failed}.${isDryRun ? ' Nothing was written.' : ''}`)];
    },
  };
}
