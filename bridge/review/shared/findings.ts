import type { Analysis } from '../../../core/analysis/analysis.js';
import { checkClip, errorsFirst, type CheckOptions } from '../../../core/checks/check.js';
import { checkOptions, type Options } from '../../../core/options.js';
import { withSettings } from '../../../core/pipeline/settings.js';
import { CHECK } from '../../../core/tools/check/tool.js';
import type { CheckReport, Finding } from '../../../schemas/generated/check-report.js';
import type { ReviewTake } from './messages.js';

/** The options with which `takeforge check` would look at a take of which this is stated. */
export function toCheckOptions(stated: Options): CheckOptions {
  return withSettings(CHECK.options, checkOptions(CHECK.options, {}), stated);
}

/** What `takeforge check` says of a take and of its rig. Errors come first. */
export function checkTake(
  reviewed: ReviewTake,
  analysis?: Analysis,
): Pick<CheckReport, 'findings' | 'skipped'> {
  const { take, stated, rigReport, isRestPose } = reviewed;
  if (isRestPose) return rigReport;
  const options = { ...toCheckOptions(stated), neighbours: () => reviewed.neighbours ?? [] };
  const { findings, skipped } = checkClip(take, options, analysis);
  return {
    findings: errorsFirst([...findings, ...rigReport.findings]),
    skipped: [...rigReport.skipped, ...skipped],
  };
}

/** What the page and the server both call a finding of a take. */
export function identifyFinding({ code, bone, frames, measured }: Finding): string {
  return JSON.stringify([code, bone, frames?.first, measured.unit]);
}
