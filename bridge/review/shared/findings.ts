import type { Analysis } from '../../../core/analysis/analysis.js';
import { checkClip, errorsFirst } from '../../../core/checks/check.js';
import type { Finding } from '../../../schemas/generated/check-report.js';
import type { ReviewTake } from './messages.js';

/** What `takeforge check` finds in a take and in its rig, errors first. */
export function checkTake({ take, map, rigReport, isRestPose }: ReviewTake, analysis?: Analysis): Finding[] {
  const inClip = isRestPose ? [] : checkClip(take, { map }, analysis).findings;
  return errorsFirst([...inClip, ...rigReport.findings]);
}
