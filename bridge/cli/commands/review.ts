import type { Command } from 'commander';
import { printLines } from '../terminal.js';

interface Flags {
  readonly open: boolean;
  readonly map?: string;
}

export function declareReview(program: Command): void {
  program
    .command('review')
    .description('see faults and try repairs on a local page in the browser')
    .argument('<path>', 'a glTF, FBX or BVH file, an Unreal package or project, or a folder')
    .option('--no-open', "print the page's address, and start no browser")
    .option('--map <json>', 'a bone map that overrides the detected roles')
    .action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const [{ serveFiles }, { openBrowser }, { startBridge }, { readDocument }] = await Promise.all([
    import('../../review/server/serve-files.js'),
    import('../../review/server/open-browser.js'),
    import('../../http/server.js'),
    import('../../workspace/document-files.js'),
  ]);
  const map = flags.map === undefined ? undefined : (await readDocument('bone-map', flags.map)).value;
  const url = await serveFiles(path, startBridge, map);
  printLines([`Review page: ${url}`, 'Press Ctrl+C to stop.']);
  if (flags.open) openBrowser(url);
}
