import type { Command } from 'commander';
import { mapAt } from '../../workspace/option-files.js';
import { FLAGS } from '../flags.js';
import { printLines } from '../terminal.js';

interface Flags {
  readonly open: boolean;
  readonly map?: string;
}

export function declareReview(program: Command): void {
  program
    .command('review')
    .description('see faults and try repairs on a local page in the browser')
    .argument('<path>', 'a glTF, FBX or BVH file, or a folder')
    .option('--no-open', "print the page's address, and start no browser")
    .addOption(FLAGS.map())
    .action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const [{ serveFiles }, { openBrowser }] = await Promise.all([
    import('../../review/server/serve-files.js'),
    import('../../review/server/open-browser.js'),
  ]);
  const url = await serveFiles(path, await mapAt(flags.map));
  printLines([`Review page: ${url}`, 'Press Ctrl+C to stop.']);
  if (flags.open) openBrowser(url);
}
