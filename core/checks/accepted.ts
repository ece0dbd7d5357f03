import type { BaselineEntry } from '../../schemas/generated/baseline.js';
import type { CheckCode, Finding, Measured } from '../../schemas/generated/check-report.js';
import { groupBy } from '../group-by.js';

/** A baseline's entry, for a file that is known already. */
export type Accepted = Omit<BaselineEntry, 'file'>;

/** A finding is clearly worse once it has grown by this share, plus its unit's slack. Counts get neither. */
const TOLERANCE = 0.2;
const SLACK: Partial<Record<Measured['unit'], number>> = {
  cm: 0.5,
  degrees: 2,
  'degrees/s': 20,
  ratio: 0.01,
};
/** These measure a factor, for which 1 is right. */
const FACTORS: readonly CheckCode[] = ['root-scale', 'export-scale'];

/** Whether it is an error or a warning, and no mere note. */
export function isFault({ severity }: Pick<Finding, 'severity'>): boolean {
  return severity !== 'note';
}

/** Whether a finding counts against its clip. */
export function isOutstanding(finding: Finding): boolean {
  return isFault(finding) && !finding.accepted;
}

export function toAccepted({ clip, code, bone, measured }: Finding): Accepted {
  return { clip, code, bone, ...measured };
}

/**
 * The entry that each error or warning has, if any: one of its clip, code, bone and unit. An entry serves one finding.
 * One that has outgrown every free entry still gets one, so that it counts as worse and not as new.
 */
export function pairEntries<Entry extends Accepted>(
  findings: readonly Finding[],
  entries: readonly Entry[],
): Map<Finding, Entry> {
  const smallestFirst = entries.toSorted((a, b) => size(a) - size(b));
  const free = groupBy(smallestFirst, kindOf);

  const pairs = new Map<Finding, Entry>();
  const largestFirst = findings.filter(isFault).sort((a, b) => size(toAccepted(b)) - size(toAccepted(a)));
  const pairBy = (choose: (candidates: Entry[], finding: Finding) => number): void => {
    for (const finding of largestFirst.filter((each) => !pairs.has(each))) {
      const candidates = free.get(kindOf(toAccepted(finding))) ?? [];
      const at = choose(candidates, finding);
      if (at >= 0) pairs.set(finding, candidates.splice(at, 1)[0]);
    }
  };
  // Unchanged findings go first, so that a new one is never taken for its neighbour.
  pairBy((candidates, { measured }) => candidates.findIndex(({ value }) => value === measured.value));
  pairBy((candidates, finding) => candidates.findLastIndex((entry) => covers(entry, finding)));
  pairBy((candidates) => candidates.length - 1);
  return pairs;
}

/** The findings, with `accepted` on those that the entries cover. */
export function markAccepted(findings: readonly Finding[], entries: readonly Accepted[] = []): Finding[] {
  const pairs = pairEntries(findings, entries);
  return findings.map((finding) => {
    const entry = pairs.get(finding);
    if (!entry) return finding;
    if (covers(entry, finding)) return { ...finding, accepted: true };
    const was = entry.unit === 'ratio' ? entry.value : `${entry.value} ${entry.unit}`;
    return { ...finding, message: `${finding.message} The baseline accepts ${was}.` };
  });
}

/** Whether the finding is not clearly worse than the entry. */
export function covers(entry: Accepted, finding: Finding): boolean {
  const slack = SLACK[entry.unit];
  return (
    size(toAccepted(finding)) <= (slack === undefined ? size(entry) : size(entry) * (1 + TOLERANCE) + slack)
  );
}

function size({ code, value }: Accepted): number {
  return Math.abs(FACTORS.includes(code) ? value - 1 : value);
}

function kindOf({ clip, code, bone, unit }: Accepted): string {
  return JSON.stringify([clip, code, bone, unit]);
}
