import type { Command } from 'commander';
import { plain, printLines } from '../terminal.js';

export function declareInit(program: Command): void {
  program
    .command('init')
    .description('write a takeforge.json to start from')
    .argument('[folder]', "the project's folder, or its .uproject", '.')
    .option('--force', 'overwrite an existing one, and keep an undo copy of it')
    .option('--dry-run', 'print it, and write nothing')
    .action(async (folder: string, flags: { force?: boolean; dryRun?: boolean }) => {
      const { path, text } = await (
        await import('../../workspace/project/init.js')
      ).initProject(folder, flags);
      printLines(flags.dryRun ? [text.trimEnd()] : [`Wrote ${plain(path)}`]);
    });
}
