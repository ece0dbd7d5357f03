// The package's public API. Everything exported here is kept working in later releases.
import { resolve } from 'node:path';
import { applyEdits, type ReplaceTracks, type Transaction } from '../../core/animation/transaction.js';
import { footLock as footLockTake } from '../../core/solvers/foot-lock/foot-lock.js';
import { syncIk as syncIkTake } from '../../core/solvers/follow/sync-ik.js';
import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { CheckCode } from '../../schemas/generated/check-report.js';
import type { CheckResult } from '../../schemas/generated/check-run.js';
import type { FollowRule } from '../../schemas/generated/follow-rules.js';
import type { FootLockReport } from '../../schemas/generated/foot-lock-report.js';
import type { RetargetReport, RootMotion, ThenStep } from '../../schemas/generated/retarget-report.js';
import type { SyncIkReport } from '../../schemas/generated/sync-ik-report.js';
import { selectTakes, type AssetTake } from '../workspace/asset.js';
import { readAsset } from '../workspace/read.js';
import { naming } from '../workspace/system-errors.js';
import { trimUndoStore } from '../workspace/undo-store.js';
import { writeCopy, writeInPlace } from '../workspace/write.js';
import { checkAsset } from '../operations/check.js';
import { retargetAsset } from '../operations/retarget.js';
import { changesIn, currentAsset, originalAsset, versionOf } from './versions.js';

export { TakeForgeError } from '../../core/errors.js';
export type { BoneMap, CheckCode, CheckResult, FollowRule, FootLockReport, RetargetReport, SyncIkReport };

/** A file's skeleton and clips in memory. It never changes: a tool returns a new one. */
export interface AnimationFile {
  /** Where it was read from. */
  readonly path: string;
  readonly bones: readonly string[];
  readonly clips: readonly string[];
}

/** The file after a tool, and a report on each clip that the tool worked on. */
export interface ToolResult<Report> {
  readonly file: AnimationFile;
  readonly reports: readonly Report[];
}

export interface SyncIkOptions {
  /** Only this clip. */
  readonly clip?: string;
  /** False syncs the feet only. */
  readonly includeHands?: boolean;
  /** Keep IK bones that move but are off their drivers. */
  readonly onlyParked?: boolean;
  /** In place of the mannequin's. */
  readonly rules?: FollowRule[];
}

export interface HumanoidOptions {
  /** Only this clip. */
  readonly clip?: string;
  /** Overrides the detected roles. */
  readonly map?: BoneMap;
}

export interface FootLockOptions extends HumanoidOptions {
  /** Let a leg lengthen a little before the pelvis is lowered. */
  readonly stretch?: boolean;
}

export interface RetargetOptions extends HumanoidOptions {
  /** What to call the new clip. With several, a prefix. */
  readonly name?: string;
  /** What follows the transfer. Both steps by default. */
  readonly then?: readonly ThenStep[];
  readonly rootMotion?: RootMotion;
  /** Leave out a T pose that was put in before the first frame. */
  readonly dropReferencePose?: boolean;
}

export interface CheckOptions extends HumanoidOptions {
  readonly ignore?: readonly CheckCode[];
}

/** Reads a glTF, FBX or BVH file. */
export async function read(path: string): Promise<AnimationFile> {
  const asset = await naming(path, () => readAsset(path));
  return versionOf(asset, asset.clips);
}

/** Bakes IK bones to follow the feet and hands. */
export function syncIk(file: AnimationFile, options: SyncIkOptions = {}): ToolResult<SyncIkReport> {
  return editClips(file, options.clip, (take) => syncIkTake(take, options));
}

/** Holds planted feet still, then syncs the IK bones. */
export function footLock(
  file: AnimationFile,
  { clip, map, stretch }: FootLockOptions = {},
): ToolResult<FootLockReport> {
  return editClips(file, clip, (take) => footLockTake(take, { map, stretch }));
}

/** The result is `target` with the source's clips added. */
export function retarget(
  source: AnimationFile,
  target: AnimationFile,
  options: RetargetOptions = {},
): ToolResult<RetargetReport> {
  const onto = currentAsset(target);
  const transactions = retargetAsset(currentAsset(source), onto, options);
  const added = transactions.flatMap(({ edits }) => edits.map((edit) => edit.clip));
  return {
    file: versionOf(originalAsset(target), [...onto.clips, ...added]),
    reports: transactions.map(({ report }) => report),
  };
}

/** Finds faults in the rig and in each clip. */
export function check(file: AnimationFile, { clip, map, ignore }: CheckOptions = {}): CheckResult {
  return checkAsset(currentAsset(file), { clip, map, ignore });
}

/**
 * Writes the file as glTF, atomically. With no `path` it replaces the file that was read, and keeps a copy for
 * `takeforge undo`. Any other existing file is replaced only with `force`.
 */
export async function write(
  file: AnimationFile,
  path: string = file.path,
  options: { readonly force?: boolean } = {},
): Promise<void> {
  const [asset, changes] = [originalAsset(file), changesIn(file)];
  if (resolve(path) === resolve(asset.path)) await naming(path, () => writeInPlace(asset, changes));
  else await writeCopy(asset, changes, path, options);
  trimUndoStore();
}

function editClips<Report>(
  file: AnimationFile,
  clip: string | undefined,
  tool: (take: AssetTake) => Transaction<Report, ReplaceTracks>,
): ToolResult<Report> {
  const asset = currentAsset(file);
  const clips = [...asset.clips];
  const reports = selectTakes(asset, clip).map((take) => {
    const { edits, report } = tool(take);
    clips[take.index] = applyEdits(take, edits).clip;
    return report;
  });
  return { file: versionOf(originalAsset(file), clips), reports };
}
