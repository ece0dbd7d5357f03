import type { Analysis } from '../../../core/analysis/analysis.js';
import { checkClip, errorsFirst, type CheckOptions } from '../../../core/checks/check.js';
import { checkOptions, type Options } from '../../../core/options.js';
import { withSettings } from '../../../core/pipeline/settings.js';
import { CHECK } from '../../../core/tools/check/tool.js';
import type { Finding } from '../../../schemas/generated/check-report.js';
import type { ReviewTake } from './messages.js';

/** The options with which `takeforge check` would look at a take of which this is stated. */
export function toCheckOptions(stated: Options): CheckOptions {
  return withSettings(CHECK.options, checkOptions(CHECK.options, {}), stated);
}

/** What `takeforge check` finds in a take and in its rig, errors first. */
export function checkTake(
  { take, stated, rigReport, isRestPose }: ReviewTake,
  analysis?: Analysis,
): Finding[] {
  const inClip = isRestPose ? [] : checkClip(take, toCheckOptions(stated), analysis).findings;
  return errorsFirst([...inClip, ...rigReport.findings]);
}
