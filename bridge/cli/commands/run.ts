import type { Command } from 'commander';
import { text, type Block } from '../../../core/pipeline/blocks.js';
import { counted } from '../../../core/words.js';
import type { RecipeOptions } from '../../operations/recipe-run.js';
import { jobsFlag, jsonFlag, verboseFlag } from '../options.js';
import type { RunFlags } from '../report-run.js';

export function declareRun(program: Command): void {
  program
    .command('run')
    .description("carry out takeforge.json's recipes, and skip what is up to date")
    .argument('[paths...]', 'only the sources among these files, folders or wildcards')
    .option('--force', 'also overwrite outputs that were edited, or that no run made')
    .option('--dry-run', 'report, and write nothing')
    .addOption(jobsFlag())
    .addOption(jsonFlag())
    .addOption(verboseFlag())
    .action(run);
}

async function run(paths: string[], flags: RecipeOptions & RunFlags): Promise<void> {
  const [{ describeSteps, describeWrites, reportRun }, { prepareRecipeRun }] = await Promise.all([
    import('../tool-presenter.js'),
    import('../../operations/recipe-run.js'),
  ]);
  const { force, dryRun = false } = flags;
  const prepared = await prepareRecipeRun(paths, { force, dryRun });
  const steps = prepared.chains.flatMap((chain) => chain.steps);
  await reportRun(prepared, flags, {
    file: (result) => [
      ...foldFigures(describeSteps(steps, result.steps, result.file, dryRun)),
      ...describeWrites(result),
    ],
    summary: ({ files, made, upToDate, failed }) => [
      text(
        `${counted(files, 'source')}: ${made} ${dryRun ? 'would be made' : 'made'}, ${upToDate} up to date` +
          `${failed > 0 ? `, ${failed} failed` : ''}.${dryRun ? ' Nothing was written.' : ''}`,
      ),
    ],
  });
}

/** Every step's figures for every source would bury the notes, so only `--verbose` shows them. */
function foldFigures(blocks: readonly Block[]): Block[] {
  return blocks.map((block) => {
    if (block.kind === 'section' && !block.isShared) return { ...block, blocks: foldFigures(block.blocks) };
    const cells = block.kind === 'table' ? block.rows.flat() : block.kind === 'text' ? [block] : [];
    const isFault = cells.some(
      (cell) => typeof cell !== 'string' && (cell.tone === 'error' || cell.tone === 'warning'),
    );
    return block.kind === 'note' || isFault ? block : { ...block, isDetail: true };
  });
}
