import type { CheckCode } from '../../schemas/generated/check-report.js';
import type { Origin } from '../../schemas/generated/provenance.js';
import type { Analysis } from '../analysis/analysis.js';
import type { Rig, Scene, Take } from '../animation/take.js';
import type { Change, Transaction } from '../animation/transaction.js';
import type { DocumentFormat, OptionSpecs } from '../options.js';
import type { Block } from './blocks.js';

/**
 * A tool's declaration, in `core/tools/<id>/tool.ts`. Every door is made from it, so apart from `load` it is plain
 * data and imports no solver.
 */
export interface Tool {
  /** Its command and route. In snake case it is the MCP tool and the Python call, and in camel case the function. */
  readonly id: string;
  /** Its words on the command line, where those are not its id. */
  readonly command?: string;
  /** Names its menu entry, its tab and its undo step. */
  readonly label: string;
  /** One or two full sentences. */
  readonly summary: string;
  readonly options: OptionSpecs;
  /** Options of a run over files, which the doors that work on one take do not have. */
  readonly runOptions?: OptionSpecs;
  readonly output: Output;
  /** What can become of one clip, in the order of a run's summary. */
  readonly statuses: Readonly<Record<string, Status>>;
  /** The findings that it is offered for. */
  readonly repairs?: readonly CheckCode[];
  /** A document that a run can also save, to the path that `--<flag>` gives. */
  readonly saves?: { readonly flag: string; readonly format: DocumentFormat; readonly help: string };
  /** Imports `run.ts`. It is lazy so that no command pays for another's start. */
  readonly load: () => Promise<AnyToolCode>;
}

export type Output =
  | { readonly mode: 'none' }
  | {
      readonly mode: 'in-place' | 'copy';
      /** How the name of a copy ends. An in-place tool makes one only of a file that cannot be edited. */
      readonly suffix: string;
      /** The format of a copy of an FBX file, where the user chooses none and it is not FBX. */
      readonly fbxCopy?: 'glb';
      /** A file that needs no change gets no copy. */
      readonly onlyIfChanged?: boolean;
      /** An editor edits the asset itself, as one undo step, where a file gets a copy. */
      readonly inEditor?: 'in-place';
    };

export interface Status {
  /** Follows a count of clips: `3 already in sync`. */
  readonly text: string;
  /** The same, for a dry run or a preview, where that differs: `would be repaired`. */
  readonly preview?: string;
}

/** What `core/tools/<id>/run.ts` exports. Its options arrive checked, with their defaults filled in. */
export interface ToolCode<Options, Report, Result = ClipReports<Report>> {
  /** The bones that an editor must export, and those of them that may change. Without it, all of them. */
  bones?(rig: Rig, options: Options): { reads: number[]; writes: number[] };
  /** Refuses a `rig` option that the tool cannot use, so that a bad target is one error and not one for each source. */
  checkTarget?(options: Options): void;
  /** `analysis` is that of `take`. */
  run(take: Take, options: Options, analysis: Analysis): Transaction<Report>;
  describe(report: Report): Block[];
  /** A key of the tool's `statuses`. Without it, the report's `status`, or the only one that there is. */
  status?(report: Report): string;
  /** What a host that can ask should ask before it applies this report's edits. */
  confirm?(report: Report): Confirmation | undefined;

  /** For a tool to which a file is more than its clips. Without it, `run` takes each clip. */
  runFile?(file: FileContext, options: Options): FileRun<Result>;
  /** Without it, each clip's name and status stand above its `describe`. */
  describeFile?(result: Result, clipName: (name: string) => string): Block[];
  /** What a file adds to the run's summary. Without it, each clip counts under its status. */
  count?(result?: Result): Counts;
  /** A file's clips by code, for the table by code and folder that ends a long run. */
  tally?(result: Result): Counts;
  /** The run's closing sentence on those counts, without its failures or its full stop. Without it, `byStatus`. */
  summarise?(counts: Counts, byStatus: string): string;
  /** Whether those counts should fail a build, with exit status 1. */
  fails?(counts: Counts, options: Options): boolean;
  /** The tools that a file must be run through before it passes. For a package, they go into the editor's command. */
  repairsNeeded?(result: Result): string[];
  /** The document that `saves` declares. */
  save?(file: FileContext, options: Options): unknown;
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- The doors pass options and reports through unread.
export type AnyToolCode = ToolCode<any, any, any>;

export type Counts = Readonly<Record<string, number>>;

export interface FileRun<Result> {
  readonly result: Result;
  readonly changes: readonly Change[];
}

export interface ClipReports<Report> {
  readonly clips: Report[];
}

export interface Confirmation {
  /** Stands once above the details of all the clips that raise it. */
  readonly question: string;
  readonly detail: string;
  readonly yes: string;
  readonly no: string;
  /** Yes runs the tool again with these options. */
  readonly optionsIfYes: Readonly<Record<string, unknown>>;
}

/** A take that knows which of its scene's clips it is. */
export interface SceneTake extends Take {
  readonly index: number;
}

export interface FileContext {
  readonly scene: Scene;
  /** The name that the user gave, and the clips that it picks. With no name, all of them. */
  readonly chosenClip?: string;
  readonly takes: readonly SceneTake[];
  /** The options for one take: the project file may say more of a clip than of its file. */
  readonly optionsFor: <Given extends object>(take: Take, options: Given) => Given;
  readonly select: (name?: string) => SceneTake[];
  /** The file's name without its folder and extension. */
  readonly name: string;
  readonly origin: () => Origin;
  /** Whether an in-place tool can edit this file, or must copy it. */
  readonly isEditable: boolean;
  /** The command that runs a tool on this file, where the host has commands and can quote this one. */
  readonly command: (tool: string, options: Readonly<Record<string, unknown>>) => string | undefined;
}

/** The name of the tool's option of type `rig`, if it has one. */
export function targetOption({ options }: Pick<Tool, 'options'>): string | undefined {
  return Object.keys(options).find((name) => options[name].type === 'rig');
}

export function statusOf(tool: Tool, code: AnyToolCode, report: object): string {
  return code.status?.(report) ?? (report as { status?: string }).status ?? Object.keys(tool.statuses)[0];
}
