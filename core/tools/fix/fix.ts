import type { Finding } from '../../../schemas/generated/check-report.js';
import type { FixReport, LeftFinding } from '../../../schemas/generated/fix-report.js';
import { Analysis } from '../../analysis/analysis.js';
import type { Take } from '../../animation/take.js';
import type { ClipEdit, Transaction } from '../../animation/transaction.js';
import { nameRepair } from '../../checks/codes.js';
import { attempt, type Progress, type Rejection } from './attempt.js';
import { measureChange } from './change.js';
import { examine, isAsked, type FixOptions } from './examine.js';
import { chooseRepair } from './repairs.js';

/**
 * Repairs a clip until no repair would stay, so that a second run changes nothing. That comes to an end because each
 * repair that stays leaves fewer findings.
 */
export function fixClip(take: Take, options: FixOptions): Transaction<FixReport, ClipEdit> {
  let done: Progress = { state: examine(take, options), edits: [], repairs: [] };
  const rejections = new Map<Finding, Rejection>();
  const listAsked = (): Finding[] => done.state.outstanding.filter((finding) => isAsked(finding, options));
  for (;;) {
    const untried = listAsked().filter((finding) => !rejections.has(finding));
    const repair = chooseRepair(untried, done.state, options);
    if (!repair) break;
    const result = attempt(repair, done.state, options);
    if ('why' in result) for (const finding of repair.targets) rejections.set(finding, result);
    else
      done = {
        state: result.state,
        edits: [...done.edits, ...result.edits],
        repairs: [...done.repairs, ...result.repairs],
      };
  }

  const { state, edits, repairs } = done;
  const isDone = listAsked().length === 0;
  const report: FixReport = {
    clip: take.clip.name,
    status: repairs.length > 0 ? (isDone ? 'repaired' : 'partly-repaired') : isDone ? 'clean' : 'unrepaired',
    repairs: [...repairs],
    left: explainLeft([...state.outstanding, ...state.accepted], options, rejections),
    ...measureChange(new Analysis(take, options), state.take, edits),
  };
  return { label: 'Fix Takes', fingerprint: take.fingerprint, report, edits };
}

/** Why each error and warning among these is still there. */
export function explainLeft(
  findings: readonly Finding[],
  options: FixOptions,
  rejections?: ReadonlyMap<Finding, Rejection>,
): LeftFinding[] {
  const { ignore = [], asNote = [], only = [] } = options;
  const explain = (finding: Finding): Rejection => {
    if (finding.accepted) return { why: 'accepted', reason: 'The baseline accepts it.' };
    if (isAsked(finding, options))
      return rejections?.get(finding) ?? { why: 'no-repair', reason: nameRepair({}) };
    const cause = only.length > 0 ? 'Its code was not chosen.' : 'Warnings were not asked for.';
    return { why: 'not-asked', reason: `${cause} ${nameRepair(finding)}` };
  };
  return findings
    .filter(({ severity, code }) => severity !== 'note' && !ignore.includes(code) && !asNote.includes(code))
    .map((finding) => ({ finding, ...explain(finding) }));
}
