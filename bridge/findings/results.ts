import { basename, isAbsolute, normalize, parse, sep } from 'node:path';
import { listedName } from '../../core/animation/clip-names.js';
import { isOutstanding } from '../../core/checks/accepted.js';
import { nameRepair } from '../../core/checks/codes.js';
import { groupFindings } from '../../core/tools/check/describe.js';
import { counted } from '../../core/words.js';
import type { CheckCode, Finding } from '../../schemas/generated/check-report.js';
import type { CheckResult } from '../../schemas/generated/check-run.js';
import { hasFailed, type Job, type Outcome } from '../operations/operation.js';

/** What a report says of one clip, or of a file's rig. */
export interface Section {
  readonly name: string;
  /** How many earlier clips of the file have the same name in it. */
  readonly namesakes: number;
  /** Its errors and warnings that are not accepted. */
  readonly findings: readonly Finding[];
}

export interface CheckedFile {
  readonly job: Job;
  /** For people elsewhere, so without this machine's folders. */
  readonly name: string;
  readonly sections: readonly Section[];
  /** Why it could not be checked. */
  readonly failure?: { readonly code: string; readonly message: string };
}

/** What the reports are made from. */
export class Results {
  readonly files: CheckedFile[] = [];
  private readonly jobs: ReadonlyMap<string, Job>;
  private clips = 0;
  private accepted = 0;

  constructor(
    jobs: readonly Job[],
    private readonly isStrict: boolean,
  ) {
    this.jobs = new Map(jobs.map((job) => [job.path, job]));
  }

  add(outcome: Outcome<CheckResult>): void {
    const job = this.jobs.get(outcome.file)!;
    const isLocal = !isAbsolute(job.path) && !normalize(job.path).startsWith(`..${sep}`);
    const name = (isLocal ? job.path : (job.mirror ?? basename(job.path))).replaceAll(sep, '/');
    if (hasFailed(outcome)) return void this.files.push({ job, name, sections: [], failure: outcome.error });

    const section = (name: string, findings: readonly Finding[], namesakes = 0): Section => {
      this.accepted += findings.filter(({ accepted }) => accepted).length;
      return { name, namesakes, findings: findings.filter(isOutstanding) };
    };
    const rig = section('The rig', outcome.findings);
    const clips = outcome.clips.map(({ clip, findings }, at, all) => {
      const namesakes = all.slice(0, at).filter((other) => other.clip === clip).length;
      const named = listedName(clip, parse(job.path).name, all.length);
      return section(namesakes > 0 ? `${named} (${namesakes + 1})` : named, findings, namesakes);
    });
    this.clips += clips.length;
    const sections = rig.findings.length > 0 || clips.length === 0 ? [rig, ...clips] : clips;
    this.files.push({ job, name: outcome.asset ?? name, sections });
  }

  fails({ severity }: Finding): boolean {
    return severity === 'error' || this.isStrict;
  }

  /** A strict run that found nothing to check has shown nothing. */
  get failsForNoFiles(): boolean {
    return this.isStrict && this.files.length === 0;
  }

  get verdict(): 'passed' | 'failed' {
    const hasFault =
      this.findings.some((each) => this.fails(each)) || this.files.some(({ failure }) => failure);
    return hasFault || this.failsForNoFiles ? 'failed' : 'passed';
  }

  /** Those with something to say, each with only such sections. Files with errors come first. */
  get faultyFiles(): CheckedFile[] {
    const rank = (file: CheckedFile): number =>
      file.failure ? 0 : listAll([file]).some(({ severity }) => severity === 'error') ? 1 : 2;
    return this.files
      .map((file) => ({ ...file, sections: file.sections.filter(({ findings }) => findings.length > 0) }))
      .filter(({ sections, failure }) => failure || sections.length > 0)
      .sort((a, b) => rank(a) - rank(b));
  }

  get summary(): string {
    const count = (kind: string): string =>
      counted(this.findings.filter(({ severity }) => severity === kind).length, kind);
    const failed = this.files.filter(({ failure }) => failure).length;
    return [
      `${counted(this.files.length, 'file')}, ${counted(this.clips, 'clip')}: ${count('error')}, ${count('warning')}.`,
      ...(failed > 0 ? [`${counted(failed, 'file')} could not be checked.`] : []),
      ...(this.accepted > 0 ? [`The baseline accepts ${counted(this.accepted, 'other finding')}.`] : []),
    ].join(' ');
  }

  /** The commonest first. */
  get byCode(): { code: CheckCode; errors: number; warnings: number }[] {
    const rows = new Map<CheckCode, { code: CheckCode; errors: number; warnings: number }>();
    for (const { code, severity } of this.findings) {
      if (!rows.has(code)) rows.set(code, { code, errors: 0, warnings: 0 });
      rows.get(code)![severity === 'error' ? 'errors' : 'warnings']++;
    }
    return [...rows.values()].sort((a, b) => b.errors - a.errors || b.warnings - a.warnings);
  }

  private get findings(): Finding[] {
    return listAll(this.files);
  }
}

function listAll(files: readonly CheckedFile[]): Finding[] {
  return files.flatMap(({ sections }) => sections.flatMap(({ findings }) => findings));
}

/** One line for each cause, as the terminal has it: what is wrong, where, and what repairs it. */
export function explain(findings: readonly Finding[]): { worst: Finding; text: string }[] {
  return groupFindings(findings).map(({ worst, sentences }) => ({
    worst,
    text: `${sentences} ${nameRepair(worst)}`,
  }));
}
