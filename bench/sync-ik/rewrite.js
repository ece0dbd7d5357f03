// The floor for any tool that edits a folder safely: read each file, write it, flush it and rename it.
import { closeSync, fsyncSync, openSync, readdirSync, readFileSync, renameSync, writeSync } from 'node:fs';
import { join } from 'node:path';

const folder = process.argv[2];
for (const name of readdirSync(folder)) {
  const path = join(folder, name);
  const file = openSync(`${path}.tmp`, 'w');
  writeSync(file, readFileSync(path));
  fsyncSync(file);
  closeSync(file);
  renameSync(`${path}.tmp`, path);
}
