import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pairEntries, toAccepted } from '../../../core/checks/accepted.js';
import type { Finding } from '../../../schemas/generated/check-report.js';
import { editBaseline } from './baseline.js';
import { BASELINE_FILE, findBaselinePath } from './find.js';

/**
 * Accepts one finding of a file, and returns the baseline's path.
 * @param folder Where a new baseline goes, if no project file says.
 */
export async function acceptFinding(
  file: string,
  finding: Finding,
  { folder, reason }: { folder: string; reason?: string },
): Promise<string> {
  const path = (await findBaselinePath(file)) ?? join(folder, BASELINE_FILE);
  if (finding.accepted || finding.severity === 'note') return path;
  await editBaseline(path, (baseline) => [
    ...baseline.entries,
    { file: baseline.nameOf(file), ...toAccepted(finding), reason },
  ]);
  return path;
}

/** Takes back the entry that accepts this finding. */
export async function withdrawFinding(file: string, finding: Finding): Promise<void> {
  const path = await findBaselinePath(file);
  if (path === undefined || !existsSync(path)) return;
  await editBaseline(path, (baseline) => {
    const own = pairEntries([finding], baseline.entriesFor(file)).get(finding);
    return baseline.entries.filter((entry) => entry !== own);
  });
}
