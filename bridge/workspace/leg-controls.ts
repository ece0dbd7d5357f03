import { checkControls } from '../../core/solvers/leg/check-controls.js';
import { controlsFileSchema, type ControlsFile } from '../../schemas/generated/leg-controls.js';
import { readJsonFile } from './json-file.js';
import { naming } from './system-errors.js';
import { writeOutput } from './write.js';

export async function readControls(path: string): Promise<ControlsFile> {
  const controls = await readJsonFile(path, controlsFileSchema);
  await naming(path, () => checkControls(controls));
  return controls;
}

export function writeControls(
  path: string,
  controls: ControlsFile,
  options: { force?: boolean },
): Promise<void> {
  return writeOutput(path, [Buffer.from(`${layOut(controls, '')}\n`)], options);
}

/** JSON with one control or one key on each line, so that it is easy to edit and to compare. */
function layOut(value: unknown, indent: string, isKeyList = false): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value) && !isKeyList) return `[${value.map((item) => layOut(item, indent)).join(', ')}]`;
  const inner = `${indent}  `;
  const lines = Object.entries(value).map(([name, item]) =>
    isKeyList ? layOut(item, inner) : `${JSON.stringify(name)}: ${layOut(item, inner, name === 'keys')}`,
  );
  const [open, close] = isKeyList ? '[]' : '{}';
  return `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
}
