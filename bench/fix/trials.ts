import type { Take } from '../../core/animation/take.js';
import { applyEdits } from '../../core/animation/transaction.js';
import { isOutstanding } from '../../core/checks/accepted.js';
import { checkClip, type CheckOptions } from '../../core/checks/check.js';
import { ALL_CODES, CODES } from '../../core/checks/codes.js';
import { fixClip } from '../../core/tools/fix/fix.js';
import type { CheckCode, Finding } from '../../schemas/generated/check-report.js';
import type { FixReport } from '../../schemas/generated/fix-report.js';
import { Fixture, type Injected } from '../check/fixture.js';
import { INJECTORS, isRightPlace } from '../check/trials.js';

export const REPAIRED_CODES = ALL_CODES.filter(
  (code) => CODES[code].repair && CODES[code].severity !== 'note',
);
const FAULTS_PER_CLIP = 3;
/** These need an unbroken cycle, or change the clip's frames, so they go in before the others. */
const FIRST: readonly CheckCode[] = ['loop-seam', 'loop-velocity', 'marker-order', 'root-scale'];
/** The others would key the clip on whole frames again, or move an IK bone's driver. */
const LAST: readonly CheckCode[] = ['ik-parked', 'ik-drift', 'partial-frame'];

export interface Fixed {
  readonly take: Take;
  readonly report: FixReport;
  readonly before: readonly Finding[];
  readonly after: readonly Finding[];
  readonly isChanged: boolean;
}

/** `fix --warnings`, with a check of its own before and after. */
export function fixAndCheck(take: Take, options: CheckOptions = {}): Fixed {
  const { report, edits } = fixClip(take, { ...options, warnings: true });
  const fixed = applyEdits(take, edits);
  const find = (each: Take): Finding[] => checkClip(each, options).findings.filter(isOutstanding);
  const before = find(take);
  return {
    take: fixed,
    report,
    before,
    after: edits.length > 0 ? find(fixed) : before,
    isChanged: edits.length > 0,
  };
}

export interface FaultTrial {
  readonly code: CheckCode;
  /** What `check` says of it among the other faults. */
  readonly found: 'with-repair' | 'without-repair' | 'no';
  readonly isCleared: boolean;
  readonly description: string;
}

/** Injects faults of several codes into a take that has no findings, and fixes it. Empty if it has no place for them. */
export function runTrial(clean: Take, random: () => number): FaultTrial[] {
  const faults = injectFaults(clean, random);
  if (faults.length < 2) return [];
  const { take } = faults.at(-1)!.injected;
  const { before, after, report } = fixAndCheck(take);
  return faults.map(({ code, injected }) => {
    const own = before.filter((each) => each.code === code && isRightPlace(each, { ...injected, take }));
    const reason = report.left.find(({ finding }) => finding.code === code)?.reason;
    return {
      code,
      found: own.length === 0 ? 'no' : own.some(({ repair }) => repair) ? 'with-repair' : 'without-repair',
      // On any bone, so that moving a fault does not count.
      isCleared: !after.some((each) => each.code === code),
      description: `${take.clip.name} [${faults.map((each) => `${each.code} ${each.injected.note}`).join('; ')}]: ${reason}`,
    };
  });
}

function injectFaults(clean: Take, random: () => number): { code: CheckCode; injected: Injected }[] {
  const plain = new Fixture(clean, random);
  const shuffled = REPAIRED_CODES.map((code) => ({ code, key: random() })).sort((a, b) => a.key - b.key);
  const codes: CheckCode[] = [];
  for (const { code } of shuffled)
    if (codes.length < FAULTS_PER_CLIP && INJECTORS[code](plain)) codes.push(code);
  const rank = (code: CheckCode): number => (FIRST.includes(code) ? -1 : LAST.indexOf(code) + 1);
  let take = clean;
  return codes
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((code) => {
      const injected = INJECTORS[code](new Fixture(take, random));
      take = injected?.take ?? take;
      return injected ? { code, injected } : [];
    });
}
