import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import type { Options } from '../../core/options.js';
import { createFileContext } from '../../core/pipeline/scene.js';
import type { Tool } from '../../core/pipeline/tool.js';
import { toFailure } from '../failure.js';
import { formatByName } from '../formats/index.js';
import { writeDocument } from '../workspace/document-files.js';
import { findInputs, type Input } from '../workspace/inputs.js';
import { findOwnOutputs, nameOutputs, namesFolder, type Naming } from '../workspace/output-names.js';
import { PassedOverCounts, type PassOverCode } from '../workspace/passed-over.js';
import { findProjectFile, findSettings, type SettingsSources } from '../workspace/project/find.js';
import type { Project } from '../workspace/project/project.js';
import { newRunId } from '../workspace/undo-store.js';
import { expandWildcards } from '../workspace/wildcards.js';
import type { FileOptions } from './arguments.js';
import type { Chain } from './chain.js';
import { EditorRepairs } from './editor-repairs.js';
import type { Job, Operation } from './operation.js';
import type { Run } from './run.js';
import { planSteps } from './steps.js';
import { toolOperation, type ToolResult } from './tool-operation.js';

export interface ToolRun extends Run<ToolResult> {
  readonly operation: Operation<ToolResult> & { readonly chain: Chain };
  /** Writes the document that the tool `saves`, from the first input that has one. False if none has. */
  save(path: string): Promise<boolean>;
}

/**
 * Prepares a tool's run over files, folders and wildcards.
 * @param args As `checkOptions` gives them for the tool's `fileArguments`.
 */
export async function prepareToolRun(
  tool: Tool,
  patterns: readonly string[],
  args: Options & FileOptions,
  signal?: AbortSignal,
): Promise<ToolRun> {
  const id = newRunId();
  const steps = planSteps(tool, { ...args, then: undefined }, args.then);
  const operation = await toolOperation({ kind: 'tool', steps, args, run: id }, signal);
  const { chain } = operation;
  const passedOver = new PassedOverCounts();
  const writes = tool.output.mode !== 'none' && !args.dryRun;
  const found = findInputs(await expandWildcards(patterns), {
    outputFolder: args.out,
    clearsLeftovers: writes,
    passedOver,
  });
  const inputs = args.project === false ? found : await withoutExcluded(found, passedOver);
  await loadBaselines(inputs, chain.sources, args.updateBaseline === true);
  const jobs = planJobs(tool, inputs, args, chain.target?.path, passedOver);
  const repairs = new EditorRepairs(steps);

  return {
    operation,
    jobs,
    passedOver,
    id: writes ? id : undefined,
    observe: (outcome) => repairs.note(outcome, writes),
    finish: (end) => ({ ...end, ...repairs.commands(id), warnings: [...end.warnings, ...repairs.warnings] }),
    async save(path) {
      for (const job of jobs) {
        // The run itself says what is wrong with an input.
        const document = await saveFrom(chain, job).catch((error: unknown) => {
          if (!(error instanceof TakeForgeError)) throw error;
        });
        if (document === undefined) continue;
        await writeDocument(path, document, {
          force: args.force,
          reads: chain.reads,
          run: id,
          dryRun: args.dryRun,
        });
        return !args.dryRun;
      }
      return false;
    },
  };
}

async function saveFrom(chain: Chain, job: Job): Promise<unknown> {
  const asset = await chain.read(job);
  const [{ tool, code, options: given }] = await chain.stepsFor(asset, job);
  const { file, options } = createFileContext(tool, asset, chain.host(asset), given);
  return code.save!(file, options);
}

/** It reads each project file before any work is done, so that a fault in one stops the run with one error. */
async function withoutExcluded(inputs: readonly Input[], passedOver: PassedOverCounts): Promise<Input[]> {
  const projects = new Map<string, Project | undefined>();
  for (const folder of new Set(inputs.map(({ path }) => dirname(path))))
    projects.set(folder, await findProjectFile(folder));
  return inputs.filter(
    ({ path }) =>
      !projects.get(dirname(path))?.settingsFor(path).isExcluded() || void passedOver.add('excluded'),
  );
}

/** A fault in a baseline, too, stops the run with one error. */
async function loadBaselines(
  inputs: readonly Input[],
  sources: SettingsSources,
  mayBeNew: boolean,
): Promise<void> {
  const { baseline } = sources;
  if (baseline && !mayBeNew && !existsSync(baseline))
    throw new TakeForgeError(
      'not-found',
      `${baseline}: there is no such baseline. Make it with check --update-baseline.`,
    );
  for (const { path } of new Map(inputs.map((input) => [dirname(input.path), input])).values())
    await findSettings(path, sources);
}

/** Leaves out the inputs that are not for this tool, and settles where each result goes. */
function planJobs(
  tool: Tool,
  found: readonly Input[],
  args: Options & FileOptions,
  target: string | undefined,
  passedOver: PassedOverCounts,
): Job[] {
  const { output } = tool;
  const { out, format, inPlace } = args;
  if (output.mode === 'none') return [...found];
  if (inPlace && (out ?? format) !== undefined)
    throw new TakeForgeError(
      'usage',
      '--in-place edits the input, so it takes no --out or --format. Leave one out.',
    );
  if (
    output.suffix === '' &&
    format === undefined &&
    (out === undefined || found.some((input) => namesFolder(out, input)))
  )
    throw new TakeForgeError('usage', 'say which format to write, with --format fbx or --format glb.');

  let inputs = found;
  const passOver = (code: PassOverCode, test: (input: Input) => unknown): void => {
    inputs = inputs.filter((input) => !test(input) || void passedOver.add(code));
  };
  const refuseTarget = (): void => {
    if (target === undefined) return;
    throw new TakeForgeError(
      'usage',
      `the result is a copy of ${target}, so it cannot be written in place. Name another file with --out.`,
    );
  };
  if (inPlace || (output.mode === 'in-place' && (out ?? format) === undefined)) {
    refuseTarget();
    passOver('not-editable', ({ path, isFound }) => isFound && formatByName(path) === 'bvh');
    return [...inputs];
  }

  const naming: Naming = {
    suffix: output.mode === 'in-place' && out !== undefined ? '' : output.suffix,
    out,
    target,
    extension: format && `.${format}`,
    fbxExtension: output.fbxCopy && `.${output.fbxCopy}`,
  };
  const ownOutputs = findOwnOutputs(inputs, naming);
  passOver('own-output', (input) => ownOutputs.has(input));
  let outputs: string[];
  try {
    outputs = nameOutputs(inputs, naming);
  } catch (error) {
    return inputs.map((input) => ({ ...input, failure: toFailure(error) }));
  }
  return inputs.flatMap((input, at): Job | [] => {
    const isOwnOutput = resolve(outputs[at]) === resolve(input.path);
    if (isOwnOutput && output.mode === 'in-place') return (refuseTarget(), input);
    if (isOwnOutput && output.suffix === '') return (passedOver.add('same-format'), []);
    return { ...input, output: outputs[at] };
  });
}
