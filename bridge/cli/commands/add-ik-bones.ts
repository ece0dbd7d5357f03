import type { Command } from 'commander';
import { mapAt } from '../../workspace/option-files.js';
import { FLAGS } from '../flags.js';
import type { RunFlags } from '../report-run.js';

interface Flags extends RunFlags {
  readonly map?: string;
  readonly out?: string;
  readonly force?: boolean;
}

export function declareAddIkBones(program: Command): void {
  program
    .command('add-ik-bones')
    .description("give a humanoid the mannequin's IK bones, baked in every clip")
    .argument('<paths...>', 'glTF files, folders or wildcards')
    .addOption(FLAGS.map())
    .addOption(FLAGS.out())
    .addOption(FLAGS.force())
    .addOption(FLAGS.jobs())
    .addOption(FLAGS.json())
    .action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const [{ reportRun }, { addIkBonesOperation }, { addIkBonesPresenter }] = await Promise.all([
    import('../report-run.js'),
    import('../../operations/add-ik-bones.js'),
    import('../presenters/add-ik-bones.js'),
  ]);
  const map = await mapAt(flags.map);
  await reportRun(
    addIkBonesOperation,
    paths,
    { map, out: flags.out, force: flags.force },
    flags,
    addIkBonesPresenter,
  );
}
