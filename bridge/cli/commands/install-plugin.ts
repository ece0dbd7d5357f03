import type { Command } from 'commander';
import { plain, printLines } from '../terminal.js';

export function declareInstallPlugin(program: Command): void {
  program
    .command('install-plugin')
    .description('install or upgrade the plugin in an Unreal project, and enable it')
    .argument('<project>', "the project's folder, or its .uproject")
    .option('--with-node', 'also copy this Node.js into the plugin, so that animators install nothing')
    .action(run);
}

async function run(project: string, { withNode }: { withNode?: boolean }): Promise<void> {
  const [{ installPlugin }, { VERSION }] = await Promise.all([
    import('../../install/install.js'),
    import('../../../core/version.js'),
  ]);
  const { folder, status, node } = await installPlugin(project, withNode);
  const where = `TakeForge ${VERSION} in ${plain(folder)}`;
  printLines(
    status === 'up-to-date'
      ? [`${where} is up to date.`]
      : [
          `${status === 'installed' ? 'Installed' : 'Upgraded to'} ${where}.`,
          'Restart the editor, and choose TakeForge > Run Self-Test.',
        ],
  );
  if (!node) return;
  printLines([
    `Node.js ${process.version} is in its ${node.programPath}, and started by itself. Submit it with the plugin.`,
    ...(node.licence
      ? []
      : [`This Node.js came without its licence. Save ${node.licenceUrl} as ${node.licencePath}.`]),
  ]);
}
