import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { explained, naming } from '../system-errors.js';
import { newRunId } from '../undo-store.js';
import { closeRun } from '../undo.js';
import { writeFile } from '../write.js';
import { PROJECT_FILE } from './find.js';

/** Plain JSON that changes nothing yet, so that any editor and script can open it. */
const TEMPLATE = { version: 1, exclude: [], severities: {}, thresholds: {}, overrides: [], recipes: [] };

export async function initProject(
  folder: string,
  options: { force?: boolean; dryRun?: boolean },
): Promise<{ path: string; text: string }> {
  const isFile = await naming(folder, () => explained(() => statSync(folder).isFile()));
  const path = join(isFile ? dirname(folder) : folder, PROJECT_FILE);
  const text = `${JSON.stringify(TEMPLATE, null, 2)}\n`;
  const run = newRunId();
  await naming(path, () => writeFile(path, [Buffer.from(text)], { ...options, run }));
  closeRun(run);
  return { path, text };
}
