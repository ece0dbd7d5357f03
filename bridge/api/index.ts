// The package's public API. Everything exported here is kept working in later releases.
import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { CheckCode } from '../../schemas/generated/check-report.js';
import type { FollowRule } from '../../schemas/generated/follow-rules.js';

export { TakeForgeError } from '../../core/errors.js';
export * from '../../schemas/generated/api.js';
export { read, write, type AnimationFile, type ToolResult, type WriteOptions } from './files.js';
export type { BoneMap, CheckCode, FollowRule };

/** What the options of the tools for humanoids have in common. */
export interface HumanoidOptions {
  /** Only this clip. */
  readonly clip?: string;
  /** Overrides the detected roles. */
  readonly map?: BoneMap;
}
