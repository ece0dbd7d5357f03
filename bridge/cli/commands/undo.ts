import { Option, type Command } from 'commander';
import { text } from '../../../core/pipeline/blocks.js';
import { counted } from '../../../core/words.js';
import type { UndoOptions } from '../../operations/undo.js';
import { jsonFlag } from '../options.js';
import type { RunFlags } from '../report-run.js';

export function declareUndo(program: Command): void {
  program
    .command('undo')
    .description('restore files as they were before TakeForge last wrote them')
    .argument('[paths...]', 'files, folders or wildcards; optional with --last-run or --run')
    .option('--last-run', 'take back only the latest run that wrote there')
    .addOption(
      new Option('--run <id>', 'take back only this run, by the id that it printed').conflicts('lastRun'),
    )
    .option('--dry-run', 'report, and write nothing')
    .addOption(jsonFlag())
    .action(run);
}

async function run(paths: string[], flags: UndoOptions & RunFlags): Promise<void> {
  const [{ reportRun }, { prepareUndo }] = await Promise.all([
    import('../report-run.js'),
    import('../../operations/undo.js'),
  ]);
  await reportRun(await prepareUndo(paths, flags), flags, {
    file: ({ restored, wouldRestore }) =>
      restored ? [text('Restored.')] : wouldRestore ? [text('Would be restored.')] : [],
    summary: ({ files, restored, wouldRestore, failed }) => [
      text(
        `${counted(files, 'file')}: ${flags.dryRun ? `${wouldRestore} would be` : restored} restored, ${failed} failed.`,
      ),
    ],
  });
}
