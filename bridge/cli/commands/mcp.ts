import type { Command } from 'commander';

export function declareMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve every tool to an agent, over standard input and output')
    .argument('[folder]', 'the project; nothing outside it is written', '.')
    .action(async (folder: string) => (await import('../../mcp/server.js')).serveMcp(folder));
}
