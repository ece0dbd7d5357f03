import { parse } from 'node:path';
import { displayName } from '../../core/animation/clip-names.js';
import type { Change } from '../../core/animation/transaction.js';
import { TakeForgeError } from '../../core/errors.js';
import type { Options } from '../../core/options.js';
import { runChain, type FileStep } from '../../core/pipeline/chain.js';
import type { FileHost } from '../../core/pipeline/scene.js';
import { targetOption, type ClipReports } from '../../core/pipeline/tool.js';
import { findTool } from '../../core/tools/index.js';
import { formatByName, loadFormat } from '../formats/index.js';
import { identify, type Asset } from '../workspace/asset.js';
import { readDocument } from '../workspace/document-files.js';
import type { SettingsSources } from '../workspace/project/find.js';
import type { ReadFile } from '../workspace/read-bytes.js';
import { readAsset } from '../workspace/read.js';
import { naming } from '../workspace/system-errors.js';
import { isEditable } from '../workspace/write-asset.js';
import { FILE_TOOLS, type FileOptions } from './arguments.js';
import { repairCommand } from './command-line.js';
import type { Job } from './operation.js';
import { targetRig } from './save.js';
import type { StepCall } from './steps.js';

/** What the editor can change in an asset. It stores any other edit as a new one. */
const EDITOR_STORES = ['replace-tracks', 'remove-tracks', 'set-curves', 'set-markers'];

/** Tools to run on files, one after another. It is plain data, so that threads can share it. */
export interface ChainCall {
  readonly steps: readonly StepCall[];
  readonly args: FileOptions;
}

/** A call with its tools' code loaded, and the files that its options name read. */
export class Chain {
  private constructor(
    private readonly call: ChainCall,
    readonly steps: readonly FileStep[],
    /** What the outputs are copies of, where a step has a target. */
    readonly target: Asset | undefined,
    /** The documents and the target. */
    readonly reads: readonly ReadFile[],
  ) {}

  /** A bad document or target is refused here, once. */
  static async load(call: ChainCall): Promise<Chain> {
    const [steps, reads]: [FileStep[], ReadFile[]] = [[], []];
    let target: Asset | undefined;
    for (const { tool: id, args, clips } of call.steps) {
      const tool = findTool(id, FILE_TOOLS);
      const code = await tool.load();
      const options: Record<string, unknown> = { ...args };
      for (const [name, spec] of Object.entries(tool.options)) {
        if (spec.type !== 'document' || args[name] === undefined) continue;
        const { value, file } = await readDocument(spec.format, args[name] as string);
        options[name] = value;
        reads.push(file);
      }
      const rig = targetOption(tool);
      if (rig && target)
        throw new TakeForgeError('usage', 'only one step can have a target. Make two runs of it.');
      if (rig) {
        target = await naming(args[rig] as string, async () => {
          const asset = await readAsset(args[rig] as string, { ...call.args, baseline: false });
          code.checkTarget?.({ ...options, [rig]: asset });
          return asset;
        });
        reads.push(...target.files);
      }
      const matches = clips && (await import('../workspace/project/patterns.js')).clipMatcher(clips);
      steps.push({ tool, code, options, isFor: matches ? (name) => matches([name]) : undefined });
    }
    return new Chain(call, steps, target, reads);
  }

  /** A baseline is read only for a tool that checks, so that a broken one stops no other. */
  get sources(): SettingsSources {
    const { project, baseline } = this.call.args;
    return { project, baseline: this.steps.some(({ tool }) => tool.runOptions?.baseline) && baseline };
  }

  read({ path, isFound }: Job): Promise<Asset> {
    return readAsset(path, { skeletons: !isFound, ...this.sources });
  }

  /** @param more Options for the first step. */
  async run(
    asset: Asset,
    job: Job,
    more: Options = {},
  ): Promise<{ results: ClipReports<object>[]; changes: Change[] }> {
    const [first, ...rest] = await this.stepsFor(asset, job);
    return runChain(asset, this.host(asset), [{ ...first, options: { ...first.options, ...more } }, ...rest]);
  }

  host(asset: Asset): FileHost {
    const { steps, args } = this.call;
    return {
      name: parse(asset.path).name,
      chosenClip: args.clip,
      settings: asset.settings,
      origin: () => identify(asset),
      isEditable: isEditable(asset),
      command: (id, options) => repairCommand(findTool(id), asset, steps[0].args, options),
    };
  }

  /** The steps, with what depends on the file and on its output. */
  async stepsFor(asset: Asset, { output }: Job): Promise<FileStep[]> {
    const { target, call } = this;
    const format = output === undefined ? asset.format : formatByName(output);
    const stores =
      format === 'fbx'
        ? [...(await loadFormat(format)).supports]
        : format === 'uasset'
          ? EDITOR_STORES
          : undefined;
    return this.steps.map(({ isFor, ...step }) => {
      const rig = targetOption(step.tool);
      const options: Options = {
        ...step.options,
        stores,
        ...(rig && { [rig]: targetRig(target!, output!, call.args) }),
      };
      return {
        ...step,
        options,
        isFor: isFor && ((clip) => isFor(displayName(clip, parse(asset.path).name))),
      };
    });
  }
}
