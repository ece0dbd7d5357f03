import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { runRecordSchema, type RunRecord } from '../../schemas/generated/run-record.js';
import type { Recipe } from '../../schemas/generated/takeforge.js';
import { readText, writeDocument } from '../workspace/document-files.js';
import { findInputs, isFolder, type Input } from '../workspace/inputs.js';
import { parseJson } from '../formats/json-file.js';
import { nameOutputs } from '../workspace/output-names.js';
import { PassedOverCounts } from '../workspace/passed-over.js';
import { isInside, portablePath, realPathOf } from '../workspace/paths.js';
import { findProjectFile, PROJECT_FILE } from '../workspace/project/find.js';
import { fileMatcher } from '../workspace/project/patterns.js';
import type { Project } from '../workspace/project/project.js';
import { readSteps } from '../workspace/project/recipes.js';
import { hashOf } from '../workspace/read-bytes.js';
import { naming } from '../workspace/system-errors.js';
import { newRunId } from '../workspace/undo-store.js';
import { expandWildcards } from '../workspace/wildcards.js';
import type { Chain } from './chain.js';
import { hasFailed } from './operation.js';
import { recipeOperation, type RecipeJob, type RecipeResult } from './recipe-operation.js';
import type { Run } from './run.js';

const RECORD_FILE = '.takeforge-run.json';

export interface RecipeOptions {
  readonly force?: boolean;
  readonly dryRun?: boolean;
}

/** Prepares the project file's recipes, on those of their files that lie under `patterns`. With none, on all. */
export async function prepareRecipeRun(
  patterns: readonly string[],
  options: RecipeOptions,
): Promise<Run<RecipeResult> & { chains: readonly Chain[] }> {
  const paths = (await expandWildcards(patterns)).map(({ path }) => path);
  const project = await requireProject(paths[0] ?? '.');
  const { recipes: all = [], ...settings } = project.stated;
  const recipes = all.filter(({ out }) => out !== undefined);
  if (recipes.length === 0)
    throw new TakeForgeError(
      'no-recipes',
      `${project.path}: it has no recipe with an "out" folder. Add one: see docs/recipes.md.`,
    );
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined)
    throw new TakeForgeError('not-found', `${missing}: there is no such file or folder. Check the path.`);

  const id = newRunId();
  const documents = project.files.slice(1).map(({ bytes }) => bytes);
  const calls = recipes.map((recipe) => ({
    steps: readSteps(project, recipe),
    args: { ...options, mesh: recipe.mesh, withMesh: recipe.mesh },
    mark: hashOf([JSON.stringify([settings, recipe]), ...documents]),
  }));
  const operation = await recipeOperation({ kind: 'recipes', recipes: calls, run: id });

  const home = shortPath(dirname(project.path));
  const recordPath = join(home, RECORD_FILE);
  const record = await readRecord(recordPath);
  const keyOf = (output: string): string => portablePath(home, output);
  const passedOver = new PassedOverCounts();
  const outs = recipes.map(({ out }) => project.resolve(out!));
  const isAsked = ({ path }: Input): boolean =>
    paths.length === 0 || paths.some((each) => each.endsWith(PROJECT_FILE) || isInside(each, path));
  // Names are settled over the whole project, so that they do not depend on which part of it is run.
  const sources = findInputs([{ path: home }], { clearsLeftovers: !options.dryRun }).filter(
    ({ path }) => !outs.some((out) => isInside(out, path)),
  );
  const idle: string[] = [];
  const claimed = new Map<string, number>();
  const jobs = recipes.flatMap((recipe, at): RecipeJob[] => {
    const target = operation.chains[at].target?.path;
    const inputs = selectInputs(project, recipe, sources).filter(
      ({ path }) => target === undefined || realPathOf(path) !== realPathOf(target),
    );
    if (inputs.length === 0)
      idle.push(
        `${project.path}: no file matches the "files" of recipes[${all.indexOf(recipe)}]. Check the pattern.`,
      );
    const outputs = nameOutputs(inputs, {
      suffix: '',
      out: shortPath(outs[at]) + sep,
      target,
      extension: recipe.format && `.${recipe.format}`,
    });
    for (const output of outputs) {
      const other = claimed.get(output.toLowerCase());
      if (other !== undefined)
        throw new TakeForgeError(
          'bad-output',
          `${project.path}: recipes ${other} and ${at} would both write ${output}. Give them other "files" or another "out".`,
        );
      claimed.set(output.toLowerCase(), at);
    }
    return inputs
      .map((input, index) => ({
        ...input,
        recipe: at,
        output: outputs[index],
        previous: record.outputs[keyOf(outputs[index])],
      }))
      .filter(isAsked);
  });
  const taken = new Set(jobs.map(({ path }) => path));
  for (const input of sources.filter(isAsked)) if (!taken.has(input.path)) passedOver.add('no-recipe');

  let isRecordChanged = false;
  return {
    id,
    operation,
    chains: operation.chains,
    jobs,
    passedOver,
    observe(outcome) {
      if (hasFailed(outcome) || !outcome.made) return outcome;
      record.outputs[keyOf(outcome.made.output)] = outcome.made.record;
      isRecordChanged = true;
      return { ...outcome, made: undefined };
    },
    async finish(end) {
      const outputs = Object.fromEntries(Object.entries(record.outputs).sort(([a], [b]) => (a < b ? -1 : 1)));
      if (isRecordChanged)
        await writeDocument(recordPath, { version: 1, outputs }, { force: true, run: false });
      return { ...end, warnings: [...idle, ...end.warnings] };
    },
  };
}

async function requireProject(path: string): Promise<Project> {
  const project = await findProjectFile(isFolder(path) ? path : dirname(path));
  if (project) return project;
  throw new TakeForgeError(
    'no-project',
    `there is no ${PROJECT_FILE} at or above ${resolve(path)}. Make one with takeforge init, and add a recipe.`,
  );
}

/** The recipe's files. Its output folder mirrors what lies below the fixed start of its first pattern. */
function selectInputs(project: Project, recipe: Recipe, sources: readonly Input[]): Input[] {
  const matches = fileMatcher(recipe.files);
  const start = project.resolve(
    [recipe.files]
      .flat()[0]
      ?.replace(/[^\\/]*[*?].*/, '')
      .replace(/^[!/].*/, '') || '.',
  );
  const base = isFolder(start) ? start : dirname(start);
  return sources
    .filter(({ path }) => matches(project.namesOf(path)) && !project.settingsFor(path).isExcluded())
    .map((input) => ({
      ...input,
      mirror: isInside(base, input.path) ? relative(base, input.path) : input.mirror,
    }));
}

function readRecord(path: string): Promise<RunRecord> {
  return naming(path, () =>
    existsSync(path) ? parseJson(readText(path).text, runRecordSchema) : { version: 1, outputs: {} },
  );
}

function shortPath(path: string): string {
  const short = relative('.', path) || '.';
  return short.startsWith('..') || isAbsolute(short) ? path : short;
}
