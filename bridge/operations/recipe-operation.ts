import { dirname, join } from 'node:path';
import { VERSION } from '../../core/version.js';
import type { RecipeOutput } from '../../schemas/generated/run-record.js';
import type { Asset } from '../workspace/asset.js';
import { portablePath } from '../workspace/paths.js';
import { hashOf, readBytes } from '../workspace/read-bytes.js';
import { quietly } from '../workspace/system-errors.js';
import { Chain, type ChainCall } from './chain.js';
import { listOutputs, type FileResult, type Job, type Operation, type Skipped } from './operation.js';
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
      const source = hashOf([marks[recipe], markSettings(asset), ...asset.files.map(({ bytes }) => bytes)]);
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
      const written = listOutputs(saved);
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
      written: listOutputs(result).length,
      made: Number(result?.status === 'made'),
      upToDate: Number(result?.status === 'up-to-date'),
    }),
  };
}

/** What holds for this one source. It may come from the baseline, or from a project file nearer than the recipe's. */
function markSettings({ settings, space, clips }: Asset): string {
  const byClip = clips.map(({ name }) => [settings?.isExcluded(name), settings?.optionsFor(name)]);
  // A baseline that has no entry for this source is the same as none.
  return JSON.stringify([space.cmPerUnit, byClip], (_, value: unknown) =>
    Array.isArray(value) && value.length === 0 ? undefined : value,
  );
}

function toName(output: string, path: string): string {
  return portablePath(dirname(output), path);
}

function hashFile(path: string): string | undefined {
  return quietly(() => hashOf([readBytes(path).bytes]));
}
