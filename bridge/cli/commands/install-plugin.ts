import type { Command } from 'commander';
import { plain, printLines } from '../terminal.js';

export function declareInstallPlugin(program: Command): void {
  program
    .command('install-plugin')
    .description('install or upgrade the plugin in an Unreal project, and enable it')
    .argument('<project>', "the project's folder, or its .uproject")
    .action(run);
}

async function run(project: string): Promise<void> {
  const [{ installPlugin }, { VERSION }] = await Promise.all([
    import('../../install/install.js'),
    import('../../../core/version.js'),
  ]);
  const { folder, status } = await installPlugin(project);
  const where = `TakeForge ${VERSION} in ${plain(folder)}`;
  printLines(
    status === 'up-to-date'
      ? [`${where} is up to date.`]
      : [
          `${status === 'installed' ? 'Installed' : 'Upgraded to'} ${where}.`,
          'Restart the editor, select a take in the Content Browser, and choose TakeForge > Run Self-Test.',
        ],
  );
}
