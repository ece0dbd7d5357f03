import { boneMapSchema, type BoneMap } from '../../schemas/generated/bone-map.js';
import { readJsonFile } from './json-file.js';
import { writeOutput } from './write.js';

export function readBoneMap(path: string): Promise<BoneMap> {
  return readJsonFile(path, boneMapSchema);
}

/** One role to a line, for a person to edit. */
export function writeBoneMap(path: string, map: BoneMap, options: { force?: boolean }): Promise<void> {
  const text = JSON.stringify(map, null, 2).replace(
    /\[\n[^]*?\n {4}\]/g,
    (list) => `[${(JSON.parse(list) as string[]).map((name) => JSON.stringify(name)).join(', ')}]`,
  );
  return writeOutput(path, [Buffer.from(`${text}\n`)], options);
}
