import type { Finding, SkippedChecks, Span } from '../../../schemas/generated/check-report.js';
import type { CheckResult } from '../../../schemas/generated/check-run.js';
import { findingsOf } from '../../operations/check.js';
import type { Presenter } from '../report-run.js';
import { counted, indent, plain, styled } from '../terminal.js';

const SEVERITY_STYLES = { error: 'red', warning: 'yellow' } as const;
const CODE_WIDTH = 'attachment-drift'.length;
const LISTED = 4;

export const checkPresenter: Presenter<CheckResult> = {
  file(result) {
    const commands = new Set(findingsOf(result).flatMap(({ command }) => command ?? []));
    return [
      ...findingLines(result.findings),
      ...result.skipped.map(skippedLine),
      ...result.clips.flatMap(({ clip, findings, skipped }) => {
        const lines = [...findingLines(findings), ...skipped.map(skippedLine)];
        return lines.length > 0 ? [plain(clip), ...indent(lines)] : [];
      }),
      ...[...commands].map((command) => `${styled('Repair:', 'green')} ${plain(command)}`),
    ];
  },
  summary({ files, failed, clips, errors, warnings }) {
    const found =
      errors + warnings > 0 ? `${counted(errors, 'error')}, ${counted(warnings, 'warning')}` : 'no faults';
    const failures = failed > 0 ? `; ${counted(failed, 'file')} failed` : '';
    return [`${counted(files, 'file')}, ${counted(clips, 'clip')}: ${found}${failures}.`];
  },
};

/**
 * One line for each code and bone: the worst of its findings, and the frames of them all. A control rig has dozens
 * of bones with the same fault, so those share a line.
 */
function findingLines(findings: readonly Finding[]): string[] {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    const key = finding.code === 'export-bones' ? finding.code : `${finding.code} ${finding.bone}`;
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
  }
  return [...groups.values()].map((group) => {
    const { severity, code, bone, message } = group.reduce((a, b) =>
      b.measured.value > a.measured.value ? b : a,
    );
    const spans = group.flatMap(({ frames }) => frames ?? []);
    const others = group.flatMap((finding) => (finding.bone === bone ? [] : (finding.bone ?? [])));
    return [
      `${styled(severity.padEnd('warning'.length), SEVERITY_STYLES[severity])}  ${code.padEnd(CODE_WIDTH)}  ${plain(message)}`,
      ...(spans.length > 0 ? [styled(framesText(spans), 'dim')] : []),
      ...(others.length > 0 ? [styled(`Also ${shortList(others)}.`, 'dim')] : []),
    ].join(' ');
  });
}

function framesText(spans: readonly Span[]): string {
  const merged: [first: number, last: number][] = [];
  for (const { first, last } of spans.toSorted((a, b) => a.first - b.first)) {
    const latest = merged.at(-1);
    if (latest && first <= latest[1]) latest[1] = Math.max(latest[1], last);
    else merged.push([first, last]);
  }
  const list = shortList(merged.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`)));
  return `${/^\d+$/.test(list) ? 'Frame' : 'Frames'} ${list}.`;
}

function shortList(items: readonly string[]): string {
  return (
    items.slice(0, LISTED).join(', ') + (items.length > LISTED ? ` and ${items.length - LISTED} more` : '')
  );
}

function skippedLine({ codes, reason }: SkippedChecks): string {
  return styled(`Skipped ${codes.join(', ')}. ${reason}`, 'dim');
}
