import { InvalidArgumentError, Option, type Command } from 'commander';
import type { RootMotion, ThenStep } from '../../../schemas/generated/retarget-report.js';
import { TakeForgeError } from '../../../core/errors.js';
import { mapAt } from '../../workspace/option-files.js';
import type { RetargetFileOptions } from '../../operations/retarget.js';
import { FLAGS } from '../flags.js';
import type { RunFlags } from '../report-run.js';
import { plain, printLines } from '../terminal.js';

interface Flags extends RunFlags {
  readonly to: string;
  readonly clip?: string;
  readonly name?: string;
  readonly then?: ThenStep[];
  readonly rootMotion: RootMotion;
  readonly dropReferencePose?: boolean;
  readonly map?: string;
  readonly saveMap?: string;
  readonly out?: string;
  readonly force?: boolean;
}

export function declareRetarget(program: Command): void {
  program
    .command('retarget')
    .description('put clips on another humanoid, with planted feet and baked IK bones')
    .argument('<sources...>', 'glTF, FBX or BVH files, folders or wildcards')
    .requiredOption('--to <target>', 'the glTF character; a copy of it gets the clips')
    .addOption(FLAGS.clip())
    .option('--name <label>', 'what to call the new clip; with several, a prefix', parseLabel)
    .option('--then <steps>', 'foot-lock, sync-ik, both with a comma (the default), or none', parseSteps)
    .addOption(
      new Option('--root-motion <mode>', 'leave the travel, move it to the root bone, or take it out')
        .choices(['keep', 'extract', 'remove'])
        .default('keep'),
    )
    .option('--drop-reference-pose', 'leave out a T pose that was put in before the first frame')
    .addOption(FLAGS.map())
    .option('--save-map <json>', 'write the bone map, to edit and pass back with --map')
    .addOption(FLAGS.out())
    .addOption(FLAGS.force())
    .addOption(FLAGS.jobs())
    .addOption(FLAGS.json())
    .action(run);
}

function parseLabel(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('Give a name that is not empty.');
  return text;
}

/** PowerShell hands `a,b` over as `a b`. */
function parseSteps(text: string, earlier: ThenStep[] = []): ThenStep[] {
  const words = text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (words.join() === 'none') return [];
  if (words.length > 0 && words.every((word) => word === 'foot-lock' || word === 'sync-ik'))
    return [...earlier, ...words];
  throw new InvalidArgumentError('Give foot-lock, sync-ik, both with a comma between them, or none.');
}

async function run(sources: string[], flags: Flags): Promise<void> {
  const [{ reportRun }, { readTarget, retargetOperation }, { retargetPresenter }] = await Promise.all([
    import('../report-run.js'),
    import('../../operations/retarget.js'),
    import('../presenters/retarget.js'),
  ]);
  const { to: target, clip, name, then, rootMotion, dropReferencePose, out, force } = flags;
  const map = await mapAt(flags.map);
  const options = { target, clip, name, then, rootMotion, dropReferencePose, map, out, force };
  // A bad target is one error, not one for each source.
  await readTarget(options);
  if (flags.saveMap !== undefined && (await saveMap(flags.saveMap, sources, options)) && !flags.json)
    printLines([`Wrote ${plain(flags.saveMap)}`]);
  await reportRun(retargetOperation, sources, options, flags, retargetPresenter());
}

/** Saves the map of the first source that has one. The run itself says what is wrong with any other. */
async function saveMap(path: string, sources: string[], options: RetargetFileOptions): Promise<boolean> {
  const [{ findInputs }, { boneMapFor, retargetOperation }, { writeBoneMap }] = await Promise.all([
    import('../../workspace/inputs.js'),
    import('../../operations/retarget.js'),
    import('../../workspace/bone-map.js'),
  ]);
  for (const input of findInputs(sources, retargetOperation.filter(options))) {
    const map = await boneMapFor(input.path, options).catch((error: unknown) => {
      if (!(error instanceof TakeForgeError)) throw error;
    });
    if (!map) continue;
    await writeBoneMap(path, map, options);
    return true;
  }
  return false;
}
