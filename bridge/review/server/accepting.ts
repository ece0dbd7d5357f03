import { createHash } from 'node:crypto';
import type { ReviewAcceptRequest } from '../../../schemas/generated/review-accept-request.js';
import { acceptFinding, withdrawFinding } from '../../workspace/project/accept.js';
import { checkTake, identifyFinding } from '../shared/findings.js';
import type { Accepted, ReviewTake } from '../shared/messages.js';
import { changedSincePreview } from './review.js';

/**
 * Changes the baseline of the file that the take is from. The findings are the server's own, so the page cannot write
 * an entry for anything else.
 * @param folder Where a new baseline goes, if no project file says.
 */
export async function changeBaseline(
  { fingerprint, findings: ids, accepted, reason }: ReviewAcceptRequest,
  reviewed: ReviewTake,
  file: string,
  folder: string,
): Promise<Accepted> {
  if (fingerprint !== reviewed.take.fingerprint) throw changedSincePreview();
  const findings = checkTake(reviewed).findings.filter((finding) => ids.includes(identifyFinding(finding)));
  if (new Set(findings.map(identifyFinding)).size < ids.length) throw changedSincePreview();
  let baseline: string | undefined;
  for (const finding of findings) {
    if (accepted) baseline = await acceptFinding(file, finding, { folder, reason });
    else await withdrawFinding(file, finding);
  }
  return { baseline };
}

/** It changes with the entries of one file, so that accepting a finding checks no other file again. */
export function fingerprintEntries(entries: unknown = []): string {
  return createHash('sha1').update(JSON.stringify(entries)).digest('hex').slice(0, 12);
}
