import type { Command } from 'commander';
import { text } from '../../../core/pipeline/blocks.js';
import { counted } from '../../../core/words.js';
import type { LegExtractOptions } from '../../operations/leg-extract.js';
import { jsonFlag } from '../options.js';
import { subcommand } from '../program.js';
import type { RunFlags } from '../report-run.js';

export function declareLegExtract(program: Command): void {
  subcommand(program, 'leg extract')
    .description("write a clip's legs as keyed controls, in a JSON file to edit")
    .argument('<file>', 'a glTF, FBX or BVH file, or an Unreal package')
    .option('--clip <name>', 'the clip, if the file has several')
    .option('--map <json>', 'a bone map that overrides the detected roles')
    .option('--out <json>', 'where to write (default: <file>_Legs.json)')
    .option('--force', 'overwrite an existing output')
    .option('--dry-run', 'report, and write nothing')
    .addOption(jsonFlag())
    .action(run)
    .parent!.description('turn a clip into leg controls, and controls back into keys');
}

async function run(file: string, flags: LegExtractOptions & RunFlags): Promise<void> {
  const [{ reportRun }, { prepareLegExtract }] = await Promise.all([
    import('../report-run.js'),
    import('../../operations/leg-extract.js'),
  ]);
  await reportRun(await prepareLegExtract(file, flags), flags, {
    file: ({ clip, keyed, output }) => [
      text(`${clip}: ${counted(keyed.length, 'control')} keyed, and the rest constant`),
      text(`${flags.dryRun ? 'Would write' : 'Wrote'} ${output}`),
    ],
    summary: () => [
      text(
        flags.dryRun ? 'Nothing was written.' : 'Edit the controls, then apply them with takeforge leg bake.',
      ),
    ],
  });
}
