import type { Command } from 'commander';
import { rulesAt } from '../../workspace/option-files.js';
import { FLAGS } from '../flags.js';
import type { RunFlags } from '../report-run.js';

interface Flags extends RunFlags {
  readonly hands: boolean;
  readonly onlyParked?: boolean;
  readonly rules?: string;
  readonly clip?: string;
  readonly dryRun?: boolean;
  readonly out?: string;
  readonly force?: boolean;
}

export function declareSyncIk(program: Command): void {
  program
    .command('sync-ik')
    .description('bake IK bones to follow the feet and hands, in place')
    .argument('<paths...>', 'glTF files, folders or wildcards')
    .option('--no-hands', 'feet only')
    .option('--only-parked', 'keep IK bones that move but are off their drivers')
    .addOption(FLAGS.rules())
    .addOption(FLAGS.clip())
    .addOption(FLAGS.dryRun())
    .addOption(FLAGS.out())
    .addOption(FLAGS.force())
    .addOption(FLAGS.jobs())
    .addOption(FLAGS.json())
    .action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const [{ reportRun }, { syncIkOperation }, { syncIkPresenter }] = await Promise.all([
    import('../report-run.js'),
    import('../../operations/sync-ik.js'),
    import('../presenters/sync-ik.js'),
  ]);
  const { hands: includeHands, onlyParked, clip, dryRun = false, out, force } = flags;
  const rules = await rulesAt(flags.rules);
  const options = { includeHands, onlyParked, rules, clip, dryRun, out, force };
  await reportRun(syncIkOperation, paths, options, flags, syncIkPresenter(dryRun));
}
