import type { Take } from '../animation/take.js';
import type { ClipEdit, Transaction } from '../animation/transaction.js';
import { joinRig } from '../humanoid/joined-rig.js';
import { Analysis } from './analysis.js';

type Run<Options, Report> = (
  take: Take,
  options: Options,
  analysis: Analysis,
) => Transaction<Report, ClipEdit>;

/** The analysis of the take as one ordinary hierarchy. Its bones may have other numbers than the take's own. */
export function analyseJoined(analysis: Analysis): Analysis {
  const { take, overrides } = analysis;
  const joined = joinRig(take, overrides.map);
  return joined ? new Analysis(joined.convertTake(take), overrides) : analysis;
}

/**
 * Lets a tool that moves the body count on an ordinary hierarchy. Where feet hang from the root or limbs beside the
 * spine, it runs on the take as it would be with those joined, and its edits are converted back.
 */
export function onJoinedRig<Options, Report>(run: Run<Options, Report>): Run<Options, Report> {
  return (take, options, analysis) => {
    const joined = joinRig(take, analysis.overrides.map);
    if (!joined) return run(take, options, analysis);
    const whole = analyseJoined(analysis);
    const transaction = run(whole.take, options, whole);
    return { ...transaction, edits: joined.restoreEdits(take.clip, transaction.edits) };
  };
}
