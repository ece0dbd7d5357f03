import type { TimeRange } from '../../../../core/animation/clip.js';
import { revise, toChanges, unrevised } from '../../../../core/animation/revision.js';
import type { Take } from '../../../../core/animation/take.js';
import { timeRange } from '../../../../core/animation/timeline.js';
import type { Edit } from '../../../../core/animation/transaction.js';
import { checkRig } from '../../../../core/checks/check.js';
import type { Options, TargetRig } from '../../../../core/options.js';
import type { Block } from '../../../../core/pipeline/blocks.js';
import { findTool } from '../../../../core/tools/index.js';
import type { BoneMap } from '../../../../schemas/generated/bone-map.js';
import type { Finding } from '../../../../schemas/generated/check-report.js';
import { toCheckOptions } from '../../shared/findings.js';
import type { Forecast, ReviewTake } from '../../shared/messages.js';
import { resolveOptions, tryTool, type ToolCall } from '../../shared/tool-call.js';
import { compareFindings, type FindingChanges } from './compare-findings.js';
import { measureTake, type MeasuredTake } from './metrics.js';

export interface PreviewRequest {
  readonly original: ReviewTake;
  /** Of the original. */
  readonly findings: readonly Finding[];
  readonly call: ToolCall;
  readonly target?: TargetRig;
}

/** The take that a tool would leave. */
export interface PreviewResult extends MeasuredTake, FindingChanges {
  /** The part of the original that it covers, on the original's clock. */
  readonly span: TimeRange;
  /** It is a new clip, on the tool's target. */
  readonly isOnTarget: boolean;
  /** New bones are shared by all the clips of the source, so Apply changes them all. */
  readonly addsBones: boolean;
  /** The names of the float curves that the tool sets. */
  readonly setCurves: readonly string[];
}

export interface ToolPreview extends Forecast {
  readonly blocks: readonly Block[];
  /** Absent where nothing would change. */
  readonly result?: PreviewResult;
}

export async function previewTool({
  original,
  findings,
  call,
  target,
}: PreviewRequest): Promise<ToolPreview> {
  const tool = findTool(call.tool);
  const options = resolveOptions(tool, call.options, original, target);
  const { report, edits, forecast } = await tryTool(tool, original, options);
  const preview = { ...forecast, blocks: (await tool.load()).describe(report) };
  if (edits.length === 0) return preview;

  const take = applyToTake(original.take, edits, target);
  const [isOnTarget, addsBones] = [target !== undefined, edits.some(({ kind }) => kind === 'add-bones')];
  const stated = isOnTarget ? stateTarget(original.stated, options) : original.stated;
  const rigReport =
    isOnTarget || addsBones ? checkRig(take, [take.clip], toCheckOptions(stated)) : original.rigReport;
  const measured = { take, ...measureTake({ ...original, take, stated, rigReport }) };
  const setCurves = edits.flatMap((edit) =>
    edit.kind === 'set-curves' ? edit.curves.map(({ name }) => name) : [],
  );
  const span = findSpan(original.take, take, edits);
  const changes = isOnTarget
    ? { repaired: [], added: measured.metrics.findings }
    : compareFindings(original.take, findings, measured, span);
  return { ...preview, result: { ...measured, ...changes, span, isOnTarget, addsBones, setCurves } };
}

/** The edited take or, where the tool adds a clip, that clip. */
function applyToTake(take: Take, edits: readonly Edit[], target?: TargetRig): Take {
  const { space, skeleton } = target ?? take;
  const before = unrevised({ space, skeleton, clips: target ? [] : [take.clip] });
  const { clips, ...rig } = revise(before, toChanges(0, edits)).scene;
  return { ...rig, clip: clips.at(-1)!, fingerprint: take.fingerprint };
}

/** What was stated of the source's rig and floor does not hold for the target, but its own roles in the map do. */
function stateTarget(stated: Options, options: Options): Options {
  const bones = ((options.map ?? stated.map) as BoneMap | undefined)?.target;
  return {
    ...stated,
    map: bones && { version: 1, bones },
    accepted: undefined,
    floor: undefined,
    up: undefined,
    referenceFrame: undefined,
    projectSkeleton: undefined,
  };
}

function findSpan(original: Take, result: Take, edits: readonly Edit[]): TimeRange {
  const retime = edits.find((edit) => edit.kind === 'retime');
  if (retime) return retime.from;
  const [before, after] = [timeRange(original.clip), timeRange(result.clip)];
  if (!edits.some(({ kind }) => kind === 'add-clip')) return after;
  // A new clip has a clock of its own, and is shorter only where a leading reference pose was dropped.
  return { start: Math.max(before.start, before.end - (after.end - after.start)), end: before.end };
}
