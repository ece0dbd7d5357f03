import type { Finding } from '../../../schemas/generated/check-report.js';
import type { FixReport, JointChange, LeftFinding } from '../../../schemas/generated/fix-report.js';
import type { FixResult } from '../../../schemas/generated/fix-run.js';
import { details, table, text, type Block, type Cell } from '../../pipeline/blocks.js';
import { groupFindings } from '../check/describe.js';

export function describe({ repairs, left, largestChange, largestBodyChange }: FixReport): Block[] {
  const rows = repairs.flatMap(({ tool, findings }): Cell[][] => {
    const done: Cell = { text: tool, tone: 'good' };
    if (findings.length === 0) return [[done, '', 'It cleans up after the repair above.']];
    return groupFindings(findings).map(({ worst, sentences }) => [done, worst.code, sentences]);
  });
  const changes = largestChange && [
    `Largest change: ${spell(largestChange)}.`,
    ...(largestBodyChange && spell(largestBodyChange) !== spell(largestChange)
      ? [`On the body: ${spell(largestBodyChange)}.`]
      : []),
  ];
  return [...table(undefined, rows), ...(changes ? [text(changes.join(' '))] : []), ...describeLeft(left)];
}

export function describeFile({ left, clips }: FixResult, clipName: (name: string) => string): Block[] {
  const sections = clips.map(
    (report) => ({ kind: 'section', title: clipName(report.clip), blocks: describe(report) }) as const,
  );
  return [...describeLeft(left), ...sections.filter(({ blocks }) => blocks.length > 0)];
}

/** What the user did not ask for is a detail. */
function describeLeft(left: readonly LeftFinding[]): Block[] {
  const toTable = (some: readonly LeftFinding[], tone?: 'dim'): Block[] => {
    const rows = [...new Set(some.map(({ reason }) => reason))].flatMap((reason) =>
      groupFindings(some.flatMap((each): Finding | [] => (each.reason === reason ? each.finding : []))).map(
        ({ worst, sentences }): Cell[] => [
          { text: 'left', tone: tone ?? (worst.severity === 'error' ? 'error' : 'warning') },
          worst.code,
          `${sentences} ${reason}`,
        ],
      ),
    );
    return table(undefined, rows);
  };
  return [
    ...toTable(left.filter(wasAsked)),
    ...details(
      toTable(
        left.filter((each) => !wasAsked(each)),
        'dim',
      ),
    ),
  ];
}

export function wasAsked({ why }: LeftFinding): boolean {
  return why !== 'accepted' && why !== 'not-asked';
}

function spell({ bone, cm, rotatedBone, degrees }: JointChange): string {
  const parts = [
    cm > 0 && `${cm.toFixed(1)} cm at ${bone}`,
    degrees > 0 && `${degrees.toFixed(1)}° at ${rotatedBone}`,
  ];
  return parts.filter(Boolean).join(', ');
}
