import { checkClip, errorsFirst } from '../../../core/checks/check.js';
import type { Finding } from '../../../schemas/generated/check-report.js';
import type { Subject } from './messages.js';

/** What `takeforge check` finds in a take and in its rig, errors first. */
export function findingsOf({ take, map, rigReport, isRestPose }: Subject): Finding[] {
  const findings = [...(isRestPose ? [] : checkClip(take, { map }).findings), ...rigReport.findings];
  return errorsFirst(findings);
}
