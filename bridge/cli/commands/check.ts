import { InvalidArgumentError, type Command } from 'commander';
import { ALL_CODES } from '../../../core/checks/codes.js';
import type { CheckCode } from '../../../schemas/generated/check-report.js';
import { mapAt, rulesAt } from '../../workspace/option-files.js';
import { FLAGS } from '../flags.js';
import type { RunFlags } from '../report-run.js';

interface Flags extends RunFlags {
  readonly strict?: boolean;
  readonly ignore?: readonly CheckCode[];
  readonly clip?: string;
  readonly map?: string;
  readonly rules?: string;
}

export function declareCheck(program: Command): void {
  program
    .command('check')
    .description('find faults in clips and rigs, and change nothing')
    .argument('<paths...>', 'glTF, FBX or BVH files, folders or wildcards')
    .option('--strict', 'warnings set exit status 1, as errors do')
    .option('--ignore <code>', 'leave out a code; repeat it, or separate codes with commas', addCodes)
    .addOption(FLAGS.clip())
    .addOption(FLAGS.map())
    .addOption(FLAGS.rules())
    .addOption(FLAGS.jobs())
    .addOption(FLAGS.json())
    .action(run);
}

function addCodes(text: string, earlier: readonly CheckCode[] = []): CheckCode[] {
  // PowerShell hands an unquoted `a,b` over as `a b`.
  const words = text.toLowerCase().match(/[^\s,]+/g) ?? [];
  const codes = words.map((word) => {
    const code = ALL_CODES.find((known) => known === word);
    if (code) return code;
    throw new InvalidArgumentError(`Choose from ${ALL_CODES.join(', ')}.`);
  });
  return [...earlier, ...codes];
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const [{ reportRun }, { checkOperation }, { checkPresenter }] = await Promise.all([
    import('../report-run.js'),
    import('../../operations/check.js'),
    import('../presenters/check.js'),
  ]);
  const { clip, ignore, map: mapPath, rules: rulesPath, strict = false } = flags;
  const [map, rules] = [await mapAt(mapPath), await rulesAt(rulesPath)];
  const options = { clip, ignore, map, mapPath, rules, rulesPath };
  const { failed, errors, warnings } = await reportRun(checkOperation, paths, options, flags, checkPresenter);
  if (failed === 0 && errors + (strict ? warnings : 0) > 0) process.exitCode = 1;
}
