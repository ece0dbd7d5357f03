import type { Command } from 'commander';
import { printLines } from '../terminal.js';

export function declareServe(program: Command): void {
  program
    .command('serve')
    .description('start the local bridge, and print its address and token as one line of JSON')
    .option(
      '--until-stdin-closes',
      'stop when standard input closes, so that a crashed host leaves nothing behind',
    )
    .action(async ({ untilStdinCloses }: { untilStdinCloses?: boolean }) => {
      const [{ startBridge }, { reviewRouters }] = await Promise.all([
        import('../../http/server.js'),
        import('../../review/server/routers.js'),
      ]);
      const { greeting } = await startBridge(reviewRouters());
      printLines([JSON.stringify(greeting)]);
      if (untilStdinCloses) process.stdin.on('close', () => process.exit()).resume();
    });
}
