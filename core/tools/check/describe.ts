import type { CheckCode, CheckReport, Finding, Span } from '../../../schemas/generated/check-report.js';
import type { CheckResult } from '../../../schemas/generated/check-run.js';
import { isOutstanding } from '../../checks/accepted.js';
import { nameRepair } from '../../checks/codes.js';
import { groupBy } from '../../group-by.js';
import { details, notes, table, text, type Block, type Cell } from '../../pipeline/blocks.js';
import { shortList } from '../../words.js';

/** A rig has many bones with these faults at once, for one cause. */
const ONE_CAUSE: readonly CheckCode[] = [
  'ik-parked',
  'ik-drift',
  'ik-retargeting',
  'loop-seam',
  'loop-velocity',
  'export-bones',
];

export function describe(report: Pick<CheckReport, 'findings' | 'skipped' | 'notes'>): Block[] {
  const { findings, skipped } = report;
  const toTable = (some: readonly Finding[]): Block[] => table(undefined, findingRows(some));
  return [
    ...toTable(findings.filter(isOutstanding)),
    ...details(toTable(findings.filter(({ accepted }) => accepted))),
    ...details(toTable(findings.filter(({ severity }) => severity === 'note'))),
    ...skipped.flatMap(({ codes, reason, isUnplayed }) =>
      isUnplayed
        ? details([text(`Most checks do not apply. ${reason}`, 'dim')])
        : text(`Skipped ${codes.join(', ')}. ${reason}`, 'dim'),
    ),
    ...notes(report.notes ?? []),
  ];
}

export function describeFile(result: CheckResult, clipName: (name: string) => string): Block[] {
  const commands = new Set(
    listFindings(result)
      .filter(isOutstanding)
      .flatMap(({ command }) => command ?? []),
  );
  return [
    ...describe(result),
    ...result.clips.flatMap((report): Block[] => {
      const blocks = describe(report);
      return blocks.length > 0 ? [{ kind: 'section', title: clipName(report.clip), blocks }] : [];
    }),
    ...[...commands].map((command) => text(`Repair: ${command}`, 'good')),
  ];
}

/** Those of the rig, then those of each clip. */
export function listFindings({ findings, clips }: CheckResult): Finding[] {
  return [...findings, ...clips.flatMap((clip) => clip.findings)];
}

function findingRows(findings: readonly Finding[]): Cell[][] {
  return groupFindings(findings).map(({ worst, sentences }) => {
    const { severity, accepted, code } = worst;
    const tone = accepted || severity === 'note' ? 'dim' : severity;
    return [{ text: accepted ? 'accepted' : severity, tone }, code, `${sentences} ${nameRepair(worst)}`];
  });
}

export interface FindingGroup {
  readonly findings: readonly Finding[];
  readonly worst: Finding;
  /** Its message, with the frames and the bones of them all. */
  readonly sentences: string;
}

/** One group for each code and bone, or for each cause. */
export function groupFindings(findings: readonly Finding[]): FindingGroup[] {
  const groups = groupBy(findings, ({ code, bone }) => (ONE_CAUSE.includes(code) ? code : `${code} ${bone}`));
  return [...groups.values()].map((group) => {
    const worst = group.reduce((a, b) =>
      b.measured.unit === a.measured.unit && b.measured.value > a.measured.value ? b : a,
    );
    const { bone, message } = worst;
    const spans = group.flatMap(({ frames }) => frames ?? []);
    const others = group.flatMap((finding) => (finding.bone === bone ? [] : (finding.bone ?? [])));
    const sentences = [
      message,
      ...(spans.length > 0 ? [framesText(spans)] : []),
      ...(others.length > 0 ? [`Also ${shortList(others)}.`] : []),
    ];
    return { findings: group, worst, sentences: sentences.join(' ') };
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
