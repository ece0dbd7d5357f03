import type { CheckReport, Finding } from '../../../schemas/generated/check-report.js';
import type { CheckResult } from '../../../schemas/generated/check-run.js';
import type { Analysis } from '../../analysis/analysis.js';
import { neighboursOf, type Take } from '../../animation/take.js';
import type { Transaction } from '../../animation/transaction.js';
import { isOutstanding } from '../../checks/accepted.js';
import { check, checkClip, checkRig } from '../../checks/check.js';
import type { CHECK_OPTIONS } from '../../checks/options.js';
import type { OptionValues } from '../../options.js';
import type { Counts, FileContext, FileRun } from '../../pipeline/tool.js';
import { counted } from '../../words.js';
import { listFindings } from './describe.js';

export { describe, describeFile } from './describe.js';

type Options = OptionValues<typeof CHECK_OPTIONS>;

export function run(take: Take, options: Options, analysis: Analysis): Transaction<CheckReport> {
  return {
    label: 'Check Takes',
    fingerprint: take.fingerprint,
    report: check(take, options, analysis),
    edits: [],
  };
}

/** Checks a file's rig once, and each of its clips. */
export function runFile(file: FileContext, options: Options): FileRun<CheckResult> {
  const { scene } = file;
  const reports = file.takes.map((take) =>
    checkClip(take, {
      ...file.optionsFor(take, options),
      neighbours: neighboursOf(scene),
    }),
  );
  const withCommand = (finding: Finding): Finding => {
    const command = adviseCommand(finding, reports, file);
    return command ? { ...finding, command } : finding;
  };
  const clips = reports.map((report) => ({ ...report, findings: report.findings.map(withCommand) }));
  return { result: { ...checkRig(scene, scene.clips, options), clips }, changes: [] };
}

function adviseCommand(
  finding: Finding,
  reports: readonly CheckReport[],
  file: FileContext,
): string | undefined {
  const { code, repair, repairOptions } = finding;
  if (!repair) return undefined;
  const isAlike = (other: Finding): boolean =>
    other.repair === repair &&
    JSON.stringify(other.repairOptions) === JSON.stringify(repairOptions) &&
    (isOutstanding(other) || !isOutstanding(finding));
  const inNeed = reports.filter(({ findings }) => findings.some(isAlike)).length;
  const isForAll = inNeed === file.scene.clips.length;
  // These two leave a sound clip as it is. Any other tool must reach only the clips in need, which `fix` sees to.
  if (['sync-ik', 'foot-lock'].includes(repair) && !repairOptions)
    return file.command(repair, repairScope(finding, file, inNeed)) ?? file.command(repair, {});
  if (isForAll) return file.command(repair, { ...repairOptions });
  return isOutstanding(finding)
    ? file.command('fix', { only: [code] })
    : file.command(repair, { ...repairOptions, clip: finding.clip });
}

/** The options that make a file's repairs few, and keep them off the offsets that its other clips have on purpose. */
function repairScope(
  { code, clip, repair }: Finding,
  { scene, isEditable }: FileContext,
  clipsInNeed: number,
): Record<string, unknown> {
  if (clipsInNeed === scene.clips.length) return {};
  if (clipsInNeed === 1) return { clip };
  // A copy is written once, so it has to take in every clip.
  if (repair !== 'sync-ik' || !isEditable) return {};
  return code === 'ik-parked' ? { onlyParked: true } : { clip };
}

export function status({ findings }: CheckReport): string {
  const outstanding = findings.filter(isOutstanding);
  if (outstanding.some(({ severity }) => severity === 'error')) return 'errors';
  return outstanding.length > 0 ? 'warnings' : 'clean';
}

export function count(result?: CheckResult): Counts {
  const findings = result ? listFindings(result) : [];
  const [errors, warnings, notes] = ['error', 'warning', 'note'].map(
    (kind) => findings.filter(({ severity, accepted }) => severity === kind && !accepted).length,
  );
  const accepted = findings.filter((finding) => finding.accepted).length;
  return { clips: result?.clips.length ?? 0, errors, warnings, notes, ...(accepted > 0 && { accepted }) };
}

/** The clips that have each code. A fault of the rig counts once. */
export function tally({ findings, clips }: CheckResult): Counts {
  const counts: Record<string, number> = {};
  for (const some of [findings, ...clips.map((clip) => clip.findings)])
    for (const code of new Set(some.filter(isOutstanding).map(({ code }) => code)))
      counts[code] = (counts[code] ?? 0) + 1;
  return counts;
}

export function summarise({ files, clips, errors, warnings, accepted }: Counts): string {
  const found =
    errors + warnings > 0
      ? `${counted(errors, 'error')}, ${counted(warnings, 'warning')}`
      : accepted
        ? 'no new faults'
        : 'no faults';
  return `${counted(files, 'file')}, ${counted(clips, 'clip')}: ${found}${accepted ? `, ${accepted} accepted by the baseline` : ''}`;
}

/** A strict run that found nothing to check has shown nothing. */
export function fails(
  { files, errors, warnings }: Counts,
  { strict }: Options & { readonly strict: boolean },
): boolean {
  return errors > 0 || (strict && (warnings > 0 || files === 0));
}

export function repairsNeeded(result: CheckResult): string[] {
  return [
    ...new Set(
      listFindings(result)
        .filter(isOutstanding)
        .flatMap(({ severity, repair }) => (severity === 'error' && repair) || []),
    ),
  ];
}
