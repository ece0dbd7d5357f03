import type { Command } from 'commander';
import { FLAGS } from '../flags.js';
import type { RunFlags } from '../report-run.js';
import { counted } from '../terminal.js';

export function declareUndo(program: Command): void {
  program
    .command('undo')
    .description('restore files as they were before TakeForge last wrote them')
    .argument('<paths...>', 'files, folders or wildcards')
    .addOption(FLAGS.json())
    .action(run);
}

async function run(paths: string[], flags: RunFlags): Promise<void> {
  const [{ reportRun }, { undoOperation, currentUndoOptions }] = await Promise.all([
    import('../report-run.js'),
    import('../../operations/undo.js'),
  ]);
  await reportRun(undoOperation, paths, currentUndoOptions(), flags, {
    file: ({ restored }) => (restored ? ['Restored.'] : []),
    summary: ({ files, restored, failed }) => [
      `${counted(files, 'file')}: ${restored} restored, ${failed} failed.`,
    ],
  });
}
