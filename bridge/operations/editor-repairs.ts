import { dirname, join } from 'node:path';
import { findTool } from '../../core/tools/index.js';
import { findProject } from '../workspace/unreal/project.js';
import { undoFolder } from '../workspace/undo-store.js';
import { writeFile } from '../workspace/write.js';
import { commandLine } from './command-line.js';
import { hasFailed, type Outcome } from './operation.js';
import type { StepCall } from './steps.js';

/** cmd.exe takes 8,191 characters. Past this many, the clips go into a file. */
const LONGEST_LIST = 7000;

/** Gathers the packages that need a repair. TakeForge never writes one, so it gives a command for the editor. */
export class EditorRepairs {
  /** Asset paths, by the project's descriptor and then by tool. */
  private readonly projects = new Map<string, Map<string, string[]>>();

  /** @param steps Those of the run. The editor gets their options too. */
  constructor(private readonly steps: readonly StepCall[] = []) {}

  /** In a run that was meant to write, a package that still needs its repair has failed. */
  note<Result>(outcome: Outcome<Result>, wasToWrite: boolean): Outcome<Result> {
    if (hasFailed(outcome) || !outcome.editorRepairs) return outcome;
    const descriptor = findProject(outcome.file)?.descriptor ?? '';
    const project = descriptor.toLowerCase().endsWith('.uproject') ? descriptor : 'YourProject.uproject';
    const tools = this.projects.get(project) ?? new Map<string, string[]>();
    for (const tool of outcome.editorRepairs) tools.set(tool, [...(tools.get(tool) ?? []), outcome.asset!]);
    this.projects.set(project, tools);
    if (!wasToWrite) return outcome;
    const message =
      'it needs the repair, and only the editor can write a package. The run ends with the command for that.';
    return { file: outcome.file, error: { code: 'not-writable', message } };
  }

  commands(run: string): { editorCommands?: string[] } {
    const commands = [...this.projects].flatMap(([project, tools], at) =>
      [...tools].flatMap(([tool, assets]) => {
        const words = (clips: string): string[] => [
          ...['UnrealEditor-Cmd', project, '-run=pythonscript', '-script=takeforge_repair.py'],
          ...[`-TakeForgeTool=${tool}`, ...this.optionsArgument(tool), clips, '-unattended', '-stdout'],
        ];
        // Git Bash would rewrite a leading slash as a Windows path.
        const list = assets.map((asset) => asset.slice(1)).join(',');
        const inline = list.length <= LONGEST_LIST && commandLine(words(`-TakeForgeClips=${list}`));
        if (inline) return inline;
        const file = join(dirname(dirname(undoFolder())), 'lists', `${run}-${at}-${tool}.txt`);
        writeFile(file, [Buffer.from(`${assets.join('\n')}\n`)], { run: false });
        return commandLine(words(`-TakeForgeList=${file}`)) ?? [];
      }),
    );
    return commands.length > 0 ? { editorCommands: commands } : {};
  }

  /** `-TakeForgeOptions=warnings:true+only:pop,foot-slide`. Files and thresholds reach the editor by the project file. */
  private optionsArgument(id: string): string[] {
    const { args = {} } = this.steps.find(({ tool }) => tool === id) ?? {};
    const pairs = Object.entries(findTool(id).options).flatMap(([name, spec]) => {
      const isPlain = ['boolean', 'number', 'choice', 'choices'].includes(spec.type);
      const isChanged =
        args[name] !== undefined && !('default' in spec && String(args[name]) === String(spec.default));
      return isPlain && isChanged ? `${name}:${String(args[name])}` : [];
    });
    return pairs.length > 0 ? [`-TakeForgeOptions=${pairs.join('+')}`] : [];
  }
}
