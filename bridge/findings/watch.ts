import type { CheckResult } from '../../schemas/generated/check-run.js';
import { toFailure } from '../failure.js';
import type { FileOptions } from '../operations/arguments.js';
import type { Outcome } from '../operations/operation.js';
import type { RunEnd } from '../operations/run.js';
import type { ToolResult } from '../operations/tool-operation.js';
import type { ToolRun } from '../operations/tool-run.js';
import { BaselineAudit, type AuditOptions } from './audit.js';
import { Results } from './results.js';
import { checkReportPath, writeReport } from './write-report.js';

export interface WatchOptions extends FileOptions, AuditOptions {
  readonly strict?: boolean;
  /** The paths of the reports to write. */
  readonly report?: readonly string[];
}

/** A run of `check` that also holds its findings against the baseline, and ends by writing what was asked for. */
export async function watchFindings(
  run: ToolRun,
  inputs: readonly string[],
  options: WatchOptions,
): Promise<ToolRun> {
  const { report: reports = [] } = options;
  for (const path of reports) await checkReportPath(path);
  const audit = await BaselineAudit.open(run.jobs, inputs, options);
  const results = new Results(run.jobs, options.strict === true);

  const finish = async (end: RunEnd): Promise<RunEnd> => {
    const { baselines, warnings } = await audit.close();
    const audited = {
      ...end,
      warnings: [...end.warnings, ...warnings],
      ...(baselines.length > 0 && { baselines }),
    };
    for (const path of reports) await writeReport(path, results, run.operation.chain);
    return { ...audited, ...(reports.length > 0 && { reports: [...reports] }) };
  };
  return {
    ...run,
    observe(found) {
      const outcome = audit.note(found as Outcome<CheckResult>) as Outcome<CheckResult & ToolResult>;
      if (reports.length > 0) results.add(outcome);
      return run.observe?.(outcome) ?? outcome;
    },
    async finish(ended) {
      const end = (await run.finish?.(ended)) ?? ended;
      return finish(end).catch((error: unknown) => ({ ...end, error: toFailure(error) }));
    },
  };
}
