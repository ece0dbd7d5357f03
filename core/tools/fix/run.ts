import type { FixReport } from '../../../schemas/generated/fix-report.js';
import type { FixResult } from '../../../schemas/generated/fix-run.js';
import { toChanges } from '../../animation/revision.js';
import { neighboursOf, type Take } from '../../animation/take.js';
import type { Transaction } from '../../animation/transaction.js';
import { checkRig } from '../../checks/check.js';
import type { Counts, FileContext, FileRun } from '../../pipeline/tool.js';
import { counted } from '../../words.js';
import { wasAsked } from './describe.js';
import type { FixOptions } from './examine.js';
import { explainLeft, fixClip } from './fix.js';

export { describe, describeFile } from './describe.js';

/** With one take, the faults of its rig are listed with its own. No edit of a clip repairs them. */
export function run(take: Take, options: FixOptions): Transaction<FixReport> {
  const { report, ...transaction } = fixClip(take, options);
  const ofRig = explainLeft(checkRig(take, [take.clip], options).findings, options);
  const status = ofRig.some(wasAsked)
    ? report.repairs.length > 0
      ? 'partly-repaired'
      : 'unrepaired'
    : report.status;
  return { ...transaction, report: { ...report, status, left: [...ofRig, ...report.left] } };
}

export function runFile({ scene, takes, optionsFor }: FileContext, options: FixOptions): FileRun<FixResult> {
  const neighbours = neighboursOf(scene);
  const transactions = takes.map((take) => fixClip(take, { ...optionsFor(take, options), neighbours }));
  return {
    result: {
      left: explainLeft(checkRig(scene, scene.clips, options).findings, options),
      clips: transactions.map(({ report }) => report),
    },
    changes: transactions.flatMap(({ edits }, at) => toChanges(takes[at].index, edits)),
  };
}

/** Clips by status, and findings. */
export function count(result?: FixResult): Counts {
  const { clips = [], left: ofRig = [] } = result ?? {};
  const left = [...ofRig, ...clips.flatMap((clip) => clip.left)];
  const having = (status: FixReport['status']): number =>
    clips.filter((clip) => clip.status === status).length;
  return {
    repaired: having('repaired'),
    partlyRepaired: having('partly-repaired'),
    unrepaired: having('unrepaired'),
    clean: having('clean'),
    findingsLeft: left.filter(wasAsked).length,
    repairsNotAsked: left.filter(({ why, finding }) => why === 'not-asked' && finding.repair).length,
  };
}

export function summarise({ findingsLeft, repairsNotAsked }: Counts, byStatus: string): string {
  return [
    byStatus,
    ...(findingsLeft > 0 ? [`${counted(findingsLeft, 'finding')} left`] : []),
    ...(repairsNotAsked > 0
      ? [`${counted(repairsNotAsked, 'finding')} with a repair not asked for (see --warnings)`]
      : []),
  ].join('; ');
}
