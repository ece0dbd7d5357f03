import { InvalidArgumentError, type Command } from 'commander';
import { mapAt } from '../../workspace/option-files.js';
import { FLAGS } from '../flags.js';
import type { RunFlags } from '../report-run.js';

interface Flags extends RunFlags {
  readonly clip?: string;
  readonly stretch?: boolean;
  readonly speed?: number;
  readonly map?: string;
  readonly dryRun?: boolean;
  readonly out?: string;
  readonly force?: boolean;
}

export function declareFootLock(program: Command): void {
  program
    .command('foot-lock')
    .description('hold planted feet still, in a _FootLock copy')
    .argument('<paths...>', 'glTF, FBX or BVH files, folders or wildcards')
    .addOption(FLAGS.clip())
    .option('--stretch', 'let a leg grow by up to 5% before the pelvis is lowered')
    .option('--speed <cm/s>', 'fit in-place clips to the speed that the game moves them at', parseSpeed)
    .addOption(FLAGS.map())
    .addOption(FLAGS.dryRun())
    .addOption(FLAGS.out())
    .addOption(FLAGS.force())
    .addOption(FLAGS.jobs())
    .addOption(FLAGS.json())
    .action(run);
}

function parseSpeed(text: string): number {
  const speed = Number(text);
  if (speed > 0 && Number.isFinite(speed)) return speed;
  throw new InvalidArgumentError('Give centimetres a second as a number above 0, such as 142.5.');
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const [{ reportRun }, { footLockOperation }, { footLockPresenter }] = await Promise.all([
    import('../report-run.js'),
    import('../../operations/foot-lock.js'),
    import('../presenters/foot-lock.js'),
  ]);
  const { clip, stretch, speed: speedCmPerSecond, dryRun = false, out, force } = flags;
  const map = await mapAt(flags.map);
  const options = { clip, stretch, speedCmPerSecond, map, dryRun, out, force };
  await reportRun(footLockOperation, paths, options, flags, footLockPresenter(dryRun));
}
