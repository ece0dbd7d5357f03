import type { BASELINE_OPTION } from '../../core/checks/options.js';
import type { OptionSpec, OptionSpecs, OptionValues } from '../../core/options.js';
import { targetOption, type Tool } from '../../core/pipeline/tool.js';
import { TOOLS } from '../../core/tools/index.js';
import { CONVERT } from './convert.js';

/** What the command line and MCP offer: the tools, and what makes sense on files alone. */
export const FILE_TOOLS: readonly Tool[] = [...TOOLS, CONVERT];

/** Where a run over files reads and writes. They mean the same for every tool that has them. */
export const FILE_OPTIONS = {
  clip: { type: 'text', label: 'Clip', help: 'Only this clip.' },
  project: {
    type: 'boolean',
    default: true,
    label: 'Project file',
    help: 'Read takeforge.json, or the baseline beside it.',
  },
  then: {
    type: 'steps',
    label: 'Then run',
    help: 'More tools to run before the one write, each with its flags: "resample --fps 30, foot-lock".',
  },
  dryRun: { type: 'boolean', default: false, label: 'Dry run', help: 'Report, and write nothing.' },
  out: {
    type: 'text',
    label: 'Output',
    help: 'Where to write. With several inputs, a folder that mirrors them.',
  },
  format: {
    type: 'choice',
    choices: ['fbx', 'glb', 'gltf'],
    label: 'Format',
    help: "The output's format, where its name does not give one.",
  },
  force: {
    type: 'boolean',
    default: false,
    label: 'Force',
    help: 'Overwrite an existing output, and keep an undo copy of it.',
  },
  inPlace: {
    type: 'boolean',
    default: false,
    label: 'In place',
    help: 'Edit the input itself, undoably, in place of a copy.',
  },
  withMesh: {
    type: 'boolean',
    default: false,
    label: 'With the mesh',
    help: "Keep the target's mesh in an FBX output.",
  },
  mesh: {
    type: 'boolean',
    default: true,
    label: 'Mesh',
    help: "Keep the target's mesh, and its own clips, in a glTF output.",
  },
} as const satisfies OptionSpecs;

export type FileOptions = Partial<OptionValues<typeof FILE_OPTIONS & typeof BASELINE_OPTION>>;

/** Everything that a run of this tool over files takes, besides the inputs. */
export function fileArguments(tool: Tool): OptionSpecs {
  const { clip, project, then, inPlace, withMesh, mesh, ...writing } = FILE_OPTIONS;
  const { mode } = tool.output;
  const hasTarget = targetOption(tool) !== undefined;
  return {
    ...tool.options,
    ...tool.runOptions,
    ...(tool !== CONVERT && { clip }),
    project,
    ...(mode !== 'none' && { then: { ...then, help: then.help + presetHelp(tool.options.then) } }),
    ...(mode !== 'none' && writing),
    ...(hasTarget ? { withMesh, mesh } : mode === 'copy' && tool !== CONVERT && { inPlace }),
  };
}

function presetHelp(preset?: OptionSpec): string {
  return preset?.type === 'choices'
    ? ` They replace the default, ${preset.default.join(',')}; none runs none.`
    : '';
}

/** MCP's name for the inputs. */
export function inputArgument(tool: Tool): string {
  return targetOption(tool) === undefined ? 'path' : 'source';
}

export function mcpArguments(tool: Tool): OptionSpecs {
  const input: OptionSpec = {
    type: 'text',
    required: true,
    label: 'Input',
    help: 'A glTF, FBX or BVH file, an Unreal package or project, a folder or a wildcard.',
  };
  return { [inputArgument(tool)]: input, ...fileArguments(tool) };
}
