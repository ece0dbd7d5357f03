import type { CheckCode, Finding } from '../../../schemas/generated/check-report.js';
import type { Take } from '../../animation/take.js';
import { isFault, covers, pairEntries, toAccepted } from '../../checks/accepted.js';
import { checkClip, type CheckOptions } from '../../checks/check.js';
import type { HostOptions } from '../../pipeline/settings.js';

export interface FixOptions extends CheckOptions, HostOptions {
  readonly warnings?: boolean;
  readonly only?: readonly CheckCode[];
}

/** A take, and what the checks find in it. */
export interface Examined {
  readonly take: Take;
  /** The errors and warnings that `check` would count. */
  readonly outstanding: readonly Finding[];
  /** Those that it would count, but for the baseline or the project's severities. They must stay as they are. */
  readonly accepted: readonly Finding[];
  readonly notes: readonly Finding[];
}

/** The analysis is made afresh, as a later check will make it, and is not kept, since that of a long take is large. */
export function examine(take: Take, options: FixOptions): Examined {
  const silenced = [...(options.ignore ?? []), ...(options.asNote ?? [])];
  const { findings } = checkClip(take, { ...options, ignore: [], asNote: [] });
  const faults = findings.filter(isFault);
  const isAccepted = ({ accepted, code }: Finding): boolean => accepted || silenced.includes(code);
  return {
    take,
    outstanding: faults.filter((finding) => !isAccepted(finding)),
    accepted: faults.filter(isAccepted),
    notes: findings.filter(({ severity }) => severity === 'note'),
  };
}

export function isAsked({ code, severity }: Finding, { warnings = false, only = [] }: FixOptions): boolean {
  return only.length > 0 ? only.includes(code) : warnings || severity === 'error';
}

export interface Comparison {
  /** Outstanding before, and no longer. */
  readonly cleared: readonly Finding[];
  /** Outstanding after, and new or clearly worse. */
  readonly brought: readonly Finding[];
  /** Accepted before, and gone or clearly smaller. */
  readonly disturbed: readonly Finding[];
}

/** Findings are matched as a baseline's are. */
export function compare(before: Examined, after: Examined): Comparison {
  const entries = before.outstanding.map((finding) => ({ ...toAccepted(finding), finding }));
  const pairs = pairEntries(after.outstanding, entries);
  const paired = new Set(pairs.values());
  // How far a parked bone is from its driver says nothing of how bad it is.
  const isAsLarge = (finding: Finding, other: Finding): boolean =>
    finding.code === 'ik-parked' || covers(toAccepted(finding), other);
  const unclaimed = new Set([...after.accepted, ...after.outstanding, ...after.notes]);
  const claim = (old: Finding): boolean => {
    const same = [...unclaimed].find(
      (each) => each.code === old.code && each.bone === old.bone && isAsLarge(each, old),
    );
    return same !== undefined && unclaimed.delete(same);
  };
  return {
    cleared: entries.flatMap((entry) => (paired.has(entry) ? [] : entry.finding)),
    brought: after.outstanding.filter(
      (finding) => !pairs.has(finding) || !isAsLarge(pairs.get(finding)!.finding, finding),
    ),
    disturbed: before.accepted
      .toSorted((a, b) => b.measured.value - a.measured.value)
      .filter((old) => !claim(old)),
  };
}
