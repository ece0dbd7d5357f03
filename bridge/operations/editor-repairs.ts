import { dirname, join } from 'node:path';
import { findTool } from '../../core/tools/index.js';
import { findProject } from '../workspace/unreal/project.js';
import { undoFolder } from '../workspace/undo-store.js';
import { writeFile } from '../workspace/write.js';
import { commandLine, flagName, needsFlag } from './command-line.js';
import { hasFailed, type Outcome } from './operation.js';
import type { StepCall } from './steps.js';

/** cmd.exe takes 8,191 characters. Past this many, the clips go into a file. */
const LONGEST_LIST = 7000;
const PLAIN_TYPES = ['boolean', 'number', 'choice', 'choices', 'text'];

/** Gathers the packages that need a repair. TakeForge never writes one, so it gives a command for the editor. */
export class EditorRepairs {
  /** What the commands do not carry. */
  readonly warnings = new Set<string>();
  /** Asset paths, by the project's descriptor and then by the arguments that name the tool and its options. */
  private readonly projects = new Map<string, Map<string, Set<string>>>();

  /** @param steps Those of the run. The editor gets their options too. */
  constructor(private readonly steps: readonly StepCall[] = []) {}

  /** In a run that was meant to write, a package that still needs its repair has failed. */
  note<Result>(outcome: Outcome<Result>, wasToWrite: boolean): Outcome<Result> {
    if (hasFailed(outcome) || !outcome.editorRepairs) return outcome;
    const descriptor = findProject(outcome.file)?.descriptor ?? '';
    const project = descriptor.toLowerCase().endsWith('.uproject') ? descriptor : 'YourProject.uproject';
    const tools = this.projects.get(project) ?? new Map<string, Set<string>>();
    outcome.editorRepairs.forEach((tool, at) => {
      const call = this.toolArguments(tool, this.steps[at]?.tool === tool ? this.steps[at] : undefined);
      tools.set(call, (tools.get(call) ?? new Set<string>()).add(outcome.asset!));
    });
    this.projects.set(project, tools);
    if (!wasToWrite) return outcome;
    const message =
      'it needs the repair, and only the editor can write a package. The run ends with the command for that.';
    return { file: outcome.file, error: { code: 'not-writable', message } };
  }

  commands(run: string): { editorCommands?: string[] } {
    const commands = [...this.projects].flatMap(([project, tools], at) =>
      [...tools].flatMap(([call, [...assets]], step) => {
        const words = (clips: string): string[] => [
          ...['UnrealEditor-Cmd', project, '-run=pythonscript', '-script=takeforge_repair.py'],
          ...[...call.split(' '), clips, '-unattended', '-stdout'],
        ];
        // Git Bash would rewrite a leading slash as a Windows path.
        const list = assets.map((asset) => asset.slice(1)).join(',');
        const inline = list.length <= LONGEST_LIST && commandLine(words(`-TakeForgeClips=${list}`));
        if (inline) return inline;
        const file = join(dirname(dirname(undoFolder())), 'lists', `${run}-${at}-${step}.txt`);
        writeFile(file, [Buffer.from(`${assets.join('\n')}\n`)], { run: false });
        return commandLine(words(`-TakeForgeList=${file}`)) ?? [];
      }),
    );
    return commands.length > 0 ? { editorCommands: commands } : {};
  }

  /**
   * `-TakeForgeTool=fix -TakeForgeOptions=warnings:true+only:pop,foot-slide`. Files and thresholds reach the editor only
   * by the project file.
   * @param step The run's own call of the tool. `check` has none, since it only advises one.
   */
  private toolArguments(id: string, step?: StepCall): string {
    const { args = {} } = step ?? this.steps[0] ?? {};
    const pairs = Object.entries(findTool(id).options).flatMap(([name, spec]) => {
      const value = args[name];
      if (!needsFlag(spec, value)) return [];
      if (PLAIN_TYPES.includes(spec.type) && /^[\w.,-]*$/.test(String(value)))
        return step ? `${name}:${String(value)}` : [];
      this.warnings.add(
        `The editor's command does not carry ${flagName(name, spec)}. State it in takeforge.json, or in a script of your own.`,
      );
      return [];
    });
    return `-TakeForgeTool=${id}${pairs.length > 0 ? ` -TakeForgeOptions=${pairs.join('+')}` : ''}`;
  }
}
