import { dirname, join, relative, sep } from 'node:path';
import { VERSION } from '../../core/version.js';
import type { RecipeOutput } from '../../schemas/generated/run-record.js';
import { hashOf, readBytes } from '../workspace/read-bytes.js';
import { quietly } from '../workspace/system-errors.js';
import { Chain, type ChainCall } from './chain.js';
import type { FileResult, Job, Operation, Skipped } from './operation.js';
import { saveCopy } from './save.js';
import type { StepResult } from './tool-operation.js';

export interface RecipeCall {
  readonly kind: 'recipes';
  readonly recipes: readonly (ChainCall & {
    /** Stands for all that the project file says that can change the recipe's results. */
    readonly mark: string;
  })[];
  readonly run: string;
}

export interface RecipeJob extends Job {
  readonly recipe: number;
  readonly output: string;
  /** What the last run made of it. */
  readonly previous?: RecipeOutput;
}

export interface RecipeResult extends FileResult {
  /** Its place among the project file's, from 0. */
  readonly recipe: number;
  readonly status: 'made' | 'up-to-date';
  readonly steps: readonly StepResult[];
  /** For the record of outputs, under the job's output. */
  readonly made?: { readonly output: string; readonly record: RecipeOutput };
}

/** One recipe on one file, unless its outputs are up to date. */
export async function recipeOperation(
  call: RecipeCall,
): Promise<Operation<RecipeResult> & { chains: Chain[] }> {
  const chains: Chain[] = [];
  for (const recipe of call.recipes) chains.push(await Chain.load(recipe));
  const marks = chains.map(({ reads }, at) =>
    hashOf([VERSION, call.recipes[at].mark, ...reads.map(({ bytes }) => bytes)]),
  );

  return {
    name: 'run',
    shared: call,
    chains,
    async run(job): Promise<RecipeResult | Skipped> {
      const { recipe, output, previous } = job as RecipeJob;
      const [chain, { args }] = [chains[recipe], call.recipes[recipe]];
      const asset = await chain.read(job);
      const source = hashOf([marks[recipe], ...asset.files.map(({ bytes }) => bytes)]);
      const found = Object.entries(previous?.files ?? {}).map(([name, hash]) => ({
        hash,
        now: hashFile(join(dirname(output), name)),
      }));
      const isUntouched = found.length > 0 && found.every(({ hash, now }) => now === hash);
      if (isUntouched && previous?.source === source)
        return { asset: asset.assetPath, recipe, status: 'up-to-date', steps: [] };

      const { results, changes } = await chain.run(asset, job);
      if (results[0]?.clips.length === 0) return { passedOver: 'no-recipe' };
      // Its own outputs are its to replace. One that someone has edited, or that it did not make, is not.
      const isOwn = (path: string): boolean => previous?.files[toName(output, path)] === hashFile(path);
      const saved = await saveCopy(asset, chain.target, changes, output, {
        ...args,
        run: call.run,
        mayReplace: isOwn,
      });
      const written = saved.outputs ?? (saved.output === undefined ? [] : [saved.output]);
      const files = Object.fromEntries(written.map((path) => [toName(output, path), hashFile(path) ?? '']));
      return {
        asset: asset.assetPath,
        recipe,
        status: 'made',
        ...saved,
        fileNotes: [...new Set([...(asset.notes ?? []), ...(saved.fileNotes ?? [])])],
        steps: results.map((result, at) => ({ tool: chain.steps[at].tool.id, ...result })),
        made: written.length > 0 ? { output, record: { source, files } } : undefined,
      };
    },
    count: (result) => ({
      written: result?.outputs?.length ?? Number(result?.output !== undefined),
      made: Number(result?.status === 'made'),
      upToDate: Number(result?.status === 'up-to-date'),
    }),
  };
}

function toName(output: string, path: string): string {
  return relative(dirname(output), path).replaceAll(sep, '/');
}

function hashFile(path: string): string | undefined {
  return quietly(() => hashOf([readBytes(path).bytes]));
}
