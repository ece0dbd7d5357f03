import type { Command } from 'commander';
import { mapAt } from '../../workspace/option-files.js';
import { FLAGS } from '../flags.js';
import type { RunFlags } from '../report-run.js';

interface Flags extends RunFlags {
  readonly clip?: string;
  readonly map?: string;
  readonly out?: string;
  readonly force?: boolean;
}

export function declareLeg(program: Command): void {
  const leg = program
    .command('leg')
    .description('turn a clip into leg controls, and controls back into keys');
  leg
    .command('extract')
    .description("write a clip's legs as keyed controls, in a JSON file to edit")
    .argument('<file>', 'a glTF, FBX or BVH file')
    .option('--clip <name>', 'the clip, if the file has several')
    .addOption(FLAGS.map())
    .option('--out <json>', 'where to write (default: <file>_Legs.json)')
    .addOption(FLAGS.force())
    .addOption(FLAGS.json())
    .action(extract);
  leg
    .command('bake')
    .description('bake leg controls to plain bone keys, in a _Legs copy')
    .argument('<file>', 'a glTF, FBX or BVH file')
    .requiredOption('--controls <json>', 'the controls file')
    .option('--clip <name>', 'the clip to bake over, in place of the one that the controls name')
    .addOption(FLAGS.map())
    .option('--out <path>', 'where to write')
    .addOption(FLAGS.force())
    .addOption(FLAGS.json())
    .action(bake);
}

async function extract(file: string, flags: Flags): Promise<void> {
  const { reportRun } = await import('../report-run.js');
  const { legExtractOperation } = await import('../../operations/leg.js');
  const { legExtractPresenter } = await import('../presenters/leg.js');
  await reportRun(
    legExtractOperation,
    [file],
    { ...flags, map: await mapAt(flags.map) },
    flags,
    legExtractPresenter,
  );
}

async function bake(file: string, flags: Flags & { controls: string }): Promise<void> {
  const { reportRun } = await import('../report-run.js');
  const { legBakeOperation } = await import('../../operations/leg.js');
  const { legBakePresenter } = await import('../presenters/leg.js');
  const { readControls } = await import('../../workspace/leg-controls.js');
  const options = { ...flags, controls: await readControls(flags.controls), map: await mapAt(flags.map) };
  await reportRun(legBakeOperation, [file], options, flags, legBakePresenter);
}
