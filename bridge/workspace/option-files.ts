// Files that an option may name. Their readers bring in the schema validator, so they load only when one is named.
import type { BoneMap } from '../../schemas/generated/bone-map.js';
import type { FollowRule } from '../../schemas/generated/follow-rules.js';

export async function mapAt(path: string | undefined): Promise<BoneMap | undefined> {
  return path === undefined ? undefined : (await import('./bone-map.js')).readBoneMap(path);
}

export async function rulesAt(path: string | undefined): Promise<FollowRule[] | undefined> {
  return path === undefined ? undefined : (await import('./follow-rules.js')).readFollowRules(path);
}
