import { followRulesFileSchema, type FollowRule } from '../../schemas/generated/follow-rules.js';
import { readJsonFile } from './json-file.js';

export async function readFollowRules(path: string): Promise<FollowRule[]> {
  return (await readJsonFile(path, followRulesFileSchema, { bareList: 'rules' })).rules;
}
