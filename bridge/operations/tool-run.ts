import { resolve } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import type { Options } from '../../core/options.js';
import { targetOption, type Tool } from '../../core/pipeline/tool.js';
import { toFailure } from '../failure.js';
import { formatByName } from '../formats/index.js';
import { readDocument, writeDocument } from '../workspace/document-files.js';
import { findInputs, type Input } from '../workspace/inputs.js';
import { findOwnOutputs, nameOutputs, namesFolder, type Naming } from '../workspace/output-names.js';
import { PassedOverCounts, type PassOverCode } from '../workspace/passed-over.js';
import type { ReadFile } from '../workspace/read-bytes.js';
import { newRunId } from '../workspace/undo-store.js';
import { expandWildcards } from '../workspace/wildcards.js';
import type { FileOptions } from './arguments.js';
import { EditorRepairs } from './editor-repairs.js';
import type { Job } from './operation.js';
import type { Run } from './run.js';
import { toolOperation, type ToolOperation, type ToolResult } from './tool-operation.js';

export interface ToolRun extends Run<ToolResult> {
  readonly operation: ToolOperation;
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
  const [documents, reads]: [Record<string, unknown>, ReadFile[]] = [{}, []];
  for (const [name, spec] of Object.entries(tool.options)) {
    if (spec.type !== 'document' || args[name] === undefined) continue;
    const { value, file } = await readDocument(spec.format, args[name] as string);
    documents[name] = value;
    reads.push(file);
  }
  const id = newRunId();
  const operation = await toolOperation({ tool: tool.id, args, documents, run: id }, signal);
  const passedOver = new PassedOverCounts();
  const writes = tool.output.mode !== 'none' && !args.dryRun;
  const inputs = findInputs(await expandWildcards(patterns), {
    outputFolder: args.out,
    clearsLeftovers: writes,
    passedOver,
  });
  const jobs = planJobs(tool, inputs, args, passedOver);
  const repairs = new EditorRepairs();

  return {
    operation,
    jobs,
    passedOver,
    id: writes ? id : undefined,
    observe: (outcome) => repairs.note(outcome, writes),
    finish: (end) => ({ ...end, ...repairs.commands(id) }),
    async save(path) {
      for (const job of jobs) {
        // The run itself says what is wrong with an input.
        const document = await operation
          .open(job)
          .then(({ file, options }) => operation.code.save!(file, options))
          .catch((error: unknown) => {
            if (!(error instanceof TakeForgeError)) throw error;
          });
        if (document === undefined) continue;
        await writeDocument(path, document, { force: args.force, reads, run: id, dryRun: args.dryRun });
        return !args.dryRun;
      }
      return false;
    },
  };
}

/** Leaves out the inputs that are not for this tool, and settles where each result goes. */
function planJobs(
  tool: Tool,
  found: readonly Input[],
  args: Options & FileOptions,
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
  if (inPlace || (output.mode === 'in-place' && (out ?? format) === undefined)) {
    passOver('not-editable', ({ path, isFound }) => isFound && formatByName(path) === 'bvh');
    return [...inputs];
  }

  const rigOption = targetOption(tool);
  const target = rigOption && (args[rigOption] as string);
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
    if (isOwnOutput && output.mode === 'in-place') return input;
    if (isOwnOutput && output.suffix === '') return (passedOver.add('same-format'), []);
    return { ...input, output: outputs[at] };
  });
}
