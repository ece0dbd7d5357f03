import { TakeForgeError } from '../../core/errors.js';
import type { UndoResult } from '../../schemas/generated/undo-run.js';
import { formatByName, WRITABLE } from '../formats/index.js';
import { findInputs, type Input } from '../workspace/inputs.js';
import { PassedOverCounts } from '../workspace/passed-over.js';
import { isInside, realPathOf } from '../workspace/paths.js';
import { readBytes } from '../workspace/read-bytes.js';
import { listRuns, listUndoCopies, readJournal, undoFolder } from '../workspace/undo-store.js';
import { indexUndoCopies, markRun, undoFile } from '../workspace/undo.js';
import { expandWildcards, type NamedPath } from '../workspace/wildcards.js';
import type { Run } from './run.js';

export interface UndoOptions {
  /** Only what this run wrote. */
  readonly run?: string;
  /** Only what the latest run wrote, of those that wrote under the paths. */
  readonly lastRun?: boolean;
  readonly dryRun?: boolean;
}

/** Without a run, it takes back the last write to each file, whichever run made it. With one, paths are optional. */
export async function prepareUndo(
  patterns: readonly string[],
  options: UndoOptions,
): Promise<Run<UndoResult>> {
  const { dryRun = false } = options;
  const paths = await expandWildcards(patterns);
  const run = options.lastRun || options.run !== undefined ? findRun(paths, options.run) : undefined;
  if (run === undefined && paths.length === 0)
    throw new TakeForgeError('usage', 'name the files or folders to restore, or give --last-run.');

  const passedOver = new PassedOverCounts();
  const index = indexUndoCopies(run);
  const isWritable = ({ path, isFound }: Input): boolean =>
    !isFound || WRITABLE.includes(formatByName(path)!) || void passedOver.add('other-type') || false;
  const jobs =
    run === undefined
      ? findInputs(paths, { clearsLeftovers: !dryRun, passedOver }).filter(isWritable)
      : [...new Set(writtenUnder(run, paths).map(({ path }) => path))]
          .sort()
          .map((path) => ({ path, mirror: path }));
  const nothingToUndo = (what: string): TakeForgeError =>
    new TakeForgeError(
      'no-undo',
      `there is nothing to undo: ${undoFolder()} holds no earlier state of ${what}.`,
    );

  return {
    jobs,
    passedOver,
    operation: {
      name: 'undo',
      count: (result) => ({
        restored: Number(result?.restored ?? false),
        ...(dryRun && { wouldRestore: Number(result?.wouldRestore ?? false) }),
      }),
      async run({ path, mirror }) {
        const isUndone = undoFile(path, index, { dryRun });
        // Most folders hold files that no run had to change.
        if (isUndone || mirror !== undefined)
          return dryRun ? { restored: false, wouldRestore: isUndone } : { restored: isUndone };
        readBytes(path);
        throw nothingToUndo('this path');
      },
    },
    finish(end) {
      const { restored, wouldRestore = 0, failed } = end.summary;
      const { code, message } = nothingToUndo('any of these files');
      return restored + wouldRestore + failed > 0 ? end : { ...end, error: { code, message } };
    },
  };
}

function writtenUnder(run: string, paths: readonly NamedPath[]): ReturnType<typeof readJournal> {
  const homes = paths.map(({ path }) => realPathOf(path));
  return readJournal(run).filter(
    ({ path }) => homes.length === 0 || homes.some((home) => isInside(home, path)),
  );
}

/** The latest run that wrote under the paths, or the latest with this mark. One that has been undone has no copies left. */
function findRun(paths: readonly NamedPath[], mark?: string): string {
  const names = new Set(listUndoCopies().map(({ name }) => name));
  const run = listRuns().find(
    (each) =>
      (mark === undefined || markRun(readJournal(each)) === mark) &&
      writtenUnder(each, paths).some(({ copy }) => names.has(copy)),
  );
  if (run !== undefined) return run;
  const which = mark === undefined ? 'any run' : `the run ${mark}`;
  throw new TakeForgeError(
    'no-undo',
    `there is nothing to undo: ${undoFolder()} holds nothing that ${which} replaced there. A plain undo also finds older copies.`,
  );
}
