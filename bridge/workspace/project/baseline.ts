import { existsSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import { TakeForgeError } from '../../../core/errors.js';
import { baselineFileSchema, type BaselineEntry } from '../../../schemas/generated/baseline.js';
import { groupBy } from '../../../core/group-by.js';
import { parseJson } from '../../formats/json-file.js';
import { readText } from '../document-files.js';
import { isInside, portablePath, realPathOf } from '../paths.js';
import { currentFingerprint, type ReadFile } from '../read-bytes.js';
import { naming } from '../system-errors.js';
import { newRunId } from '../undo-store.js';
import { closeRun } from '../undo.js';
import { writeFile } from '../write.js';

/** The order of an entry's fields, and of the entries. */
const FIELDS = ['file', 'clip', 'code', 'bone', 'value', 'unit', 'reason'] as const;
/** Runs on parts of one library may finish at the same moment. */
const WRITE_ATTEMPTS = 5;

/** A file of accepted findings. One that does not exist yet accepts none. */
export class Baseline {
  private readonly byFile: ReadonlyMap<string, readonly BaselineEntry[]>;

  constructor(
    readonly path: string,
    readonly entries: readonly BaselineEntry[] = [],
    readonly file?: ReadFile,
  ) {
    this.byFile = groupBy(entries, (entry) => foldName(entry.file));
  }

  /** What its entries call a file. It is the same on every machine that has both in one tree. */
  nameOf(file: string): string {
    const folder = dirname(this.path);
    const steps = isInside(folder, file)
      ? portablePath(folder, file)
      : portablePath(realPathOf(folder), realPathOf(file));
    return steps.normalize();
  }

  pathOf({ file }: BaselineEntry): string {
    return resolve(dirname(this.path), file.replaceAll('\\', '/'));
  }

  entriesFor(file: string): readonly BaselineEntry[] {
    return this.byFile.get(foldName(this.nameOf(file))) ?? [];
  }
}

/** Windows and macOS find a file under several spellings. */
function foldName(name: string): string {
  return posix.normalize(name.replaceAll('\\', '/')).normalize().toLowerCase();
}

const baselines = new Map<string, Baseline>();

/** Errors name the file. It is read again only when it has changed. */
export function loadBaseline(path: string): Promise<Baseline> {
  return naming(path, () => {
    const known = baselines.get(path);
    if (known && known.file?.fingerprint === currentFingerprint(path)) return known;
    const baseline = existsSync(path) ? readBaseline(path) : new Baseline(path);
    baselines.set(path, baseline);
    return baseline;
  });
}

function readBaseline(path: string): Baseline {
  const { text, file } = readText(path);
  if (/^<{7} /m.test(text))
    throw new TakeForgeError(
      'invalid-file',
      'it has a merge conflict. Keep either side, and run check with --update-baseline.',
    );
  return new Baseline(path, parseJson(text, baselineFileSchema).findings, file);
}

/** Writes the entries that `edit` makes of the baseline as it is now, undoably. One that they do not change is left alone. */
export async function editBaseline(
  path: string,
  edit: (baseline: Baseline) => readonly BaselineEntry[],
  attemptsLeft = WRITE_ATTEMPTS,
): Promise<void> {
  const baseline = await loadBaseline(path);
  const text = layOut(edit(baseline));
  if (baseline.file && text === layOut(baseline.entries)) return;
  const { file } = baseline;
  const run = newRunId();
  try {
    await naming(path, () =>
      writeFile(path, [Buffer.from(text)], { run, force: !!file, reads: file && [file] }),
    );
  } catch (error) {
    const isRace = error instanceof TakeForgeError && ['stale', 'exists'].includes(error.code);
    if (!isRace || attemptsLeft === 1) throw error;
    return editBaseline(path, edit, attemptsLeft - 1);
  }
  closeRun(run);
}

/** One line for each entry, in an order that no locale changes, so that a diff shows just what changed. */
function layOut(entries: readonly BaselineEntry[]): string {
  const lines = entries.toSorted(compareEntries).map((entry) => {
    const fields = FIELDS.flatMap((name) =>
      entry[name] === undefined ? [] : `"${name}": ${JSON.stringify(entry[name])}`,
    );
    return `\n    { ${fields.join(', ')} }`;
  });
  return `{\n  "version": 1,\n  "findings": [${lines.join(',')}\n  ]\n}\n`;
}

function compareEntries(a: BaselineEntry, b: BaselineEntry): number {
  const field = FIELDS.find((name) => a[name] !== b[name]);
  return field === undefined ? 0 : (a[field] ?? '') < (b[field] ?? '') ? -1 : 1;
}
