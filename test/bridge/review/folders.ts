import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runnerGlb } from '../../../bridge/demo/runner.js';
import { packGlb } from '../../../bridge/formats/gltf/container.js';
import { scratchFolder } from '../../support/cli.js';

/** The generated runner, with its JSON changed by `edit`. */
export async function editedRunner(edit, options = {}) {
  const glb = Buffer.from(await runnerGlb(options));
  const end = 20 + glb.readUInt32LE(12);
  const json = JSON.parse(glb.toString('utf8', 20, end));
  edit(json);
  return Buffer.concat(packGlb(Buffer.from(JSON.stringify(json)), [glb.subarray(end + 8)], []));
}

export const runnerNamed = (name, options = {}) =>
  editedRunner((json) => (json.animations[0].name = name), options);

export function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes as Buffer);
  return folder;
}
