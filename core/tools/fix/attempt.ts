import type { Finding } from '../../../schemas/generated/check-report.js';
import type { KeptRepair, LeftFinding } from '../../../schemas/generated/fix-report.js';
import { applyEdits, type ClipEdit } from '../../animation/transaction.js';
import { TakeForgeError } from '../../errors.js';
import { isClipEdit, runTool } from '../../pipeline/pipeline.js';
import { shortList } from '../../words.js';
import { compare, examine, isAsked, type Examined, type FixOptions } from './examine.js';
import { chooseRepair, type Repair } from './repairs.js';

/** Repairs that stay, and the take as they leave it. */
export interface Progress {
  readonly state: Examined;
  readonly edits: readonly ClipEdit[];
  readonly repairs: readonly KeptRepair[];
}

export type Rejection = Omit<LeftFinding, 'finding'>;

/** How many more repairs may clean up after one, as Foot Lock does where closing a loop drags a foot. */
const MOST_FOLLOW_UPS = 3;

/** Tries a repair in memory. It stays if a finding of its own has gone, none has come, and all that is accepted is still there. */
export function attempt(repair: Repair, start: Examined, options: FixOptions): Progress | Rejection {
  const { id } = repair.tool;
  let progress = apply(repair, { state: start, edits: [], repairs: [] }, start, options);
  if ('why' in progress) return progress;
  const harm = compare(start, progress.state).brought;

  for (let count = 0; count < MOST_FOLLOW_UPS; count++) {
    const asked = compare(start, progress.state).brought.filter((finding) => isAsked(finding, options));
    const followUp = chooseRepair(asked, progress.state, options);
    const next: Progress | Rejection | undefined = followUp && apply(followUp, progress, start, options);
    if (!next || 'why' in next) break;
    progress = next;
  }

  const { cleared, brought, disturbed } = compare(start, progress.state);
  if (!cleared.some((finding) => repair.targets.includes(finding))) return ineffective(id);
  if (brought.length > 0) return { why: 'harmful', reason: `${id} would bring ${nameFindings(harm)}.` };
  if (disturbed.length > 0)
    return {
      why: 'harmful',
      reason: `${id} would also change what is accepted: ${nameFindings(disturbed)}.`,
    };
  // A finding that a follow-up brought back was not repaired.
  const repairs = progress.repairs.map((each) => ({
    ...each,
    findings: each.findings.filter((finding) => cleared.includes(finding)),
  }));
  return { ...progress, repairs };
}

function apply(
  { tool, code, own, all }: Repair,
  soFar: Progress,
  start: Examined,
  options: FixOptions,
): Progress | Rejection {
  const { id } = tool;
  try {
    const { take } = soFar.state;
    const { edits } = runTool(code, take, all);
    const unstorable = edits.find(
      (edit) => !isClipEdit(edit) || options.stores?.includes(edit.kind) === false,
    );
    if (unstorable)
      return {
        why: 'refused',
        reason: `${id} needs the edit "${unstorable.kind}", which cannot be stored here.`,
      };
    if (edits.length === 0) return ineffective(id);
    const clipEdits = edits.filter(isClipEdit);
    const state = examine(applyEdits(take, clipEdits), options);
    const credited = soFar.repairs.flatMap(({ findings }) => findings);
    const findings = compare(start, state).cleared.filter((finding) => !credited.includes(finding));
    return {
      state,
      edits: [...soFar.edits, ...clipEdits],
      repairs: [...soFar.repairs, { tool: id, ...(own && { options: own }), findings }],
    };
  } catch (error) {
    if (!(error instanceof TakeForgeError)) throw error;
    return { why: 'refused', reason: `${id} refuses: ${error.message}` };
  }
}

function ineffective(toolId: string): Rejection {
  return { why: 'ineffective', reason: `${toolId} does not clear it.` };
}

/** `pop of hand_l, loop-seam` */
function nameFindings(findings: readonly Finding[]): string {
  return shortList([...new Set(findings.map(({ code, bone }) => (bone ? `${code} of ${bone}` : code)))]);
}
