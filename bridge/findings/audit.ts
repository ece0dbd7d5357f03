import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isFault, pairEntries, toAccepted } from '../../core/checks/accepted.js';
import { TakeForgeError } from '../../core/errors.js';
import { listFindings } from '../../core/tools/check/describe.js';
import type { BaselineEntry } from '../../schemas/generated/baseline.js';
import type { Finding } from '../../schemas/generated/check-report.js';
import type { CheckResult } from '../../schemas/generated/check-run.js';
import type { BaselineOutcome } from '../../schemas/generated/run.js';
import { hasFailed, type Job, type Outcome } from '../operations/operation.js';
import { isFolder } from '../workspace/inputs.js';
import { commonFolder, isInside, realPathOf } from '../workspace/paths.js';
import type { Baseline } from '../workspace/project/baseline.js';
import { BASELINE_FILE, findBaselinePath } from '../workspace/project/find.js';

export interface AuditOptions {
  readonly baseline?: string;
  readonly project?: boolean;
  readonly updateBaseline?: boolean;
  /** With these, the run sees only part of a file, and says nothing of the other entries. */
  readonly clip?: string;
  readonly ignore?: readonly string[];
}

/** What a run saw of one file. */
interface Seen {
  readonly file: string;
  readonly clips: readonly string[];
  readonly findings: readonly Finding[];
}

/** Holds a run's findings against the baselines of its files. Only what the run has looked at is judged or replaced. */
export class BaselineAudit {
  private readonly seen = new Map<string, Seen[]>();

  private constructor(
    /** Each folder's baseline. */
    private readonly paths: ReadonlyMap<string, string>,
    /** The folders that the run walks. A file that is missing from one of them has been deleted. */
    private readonly folders: readonly string[],
    private readonly options: AuditOptions,
  ) {
    for (const path of paths.values()) this.seen.set(path, []);
  }

  static async open(
    jobs: readonly Job[],
    inputs: readonly string[],
    options: AuditOptions,
  ): Promise<BaselineAudit> {
    if (options.updateBaseline && options.project === false && options.baseline === undefined)
      throw new TakeForgeError(
        'usage',
        'with --no-project, --update-baseline needs a file. Name one with --baseline.',
      );
    const named = inputs.map((path) =>
      /\.u(project|plugin)$/i.test(path) && existsSync(path) ? dirname(path) : path,
    );
    const folders = named.filter(isFolder).map((path) => resolve(path));
    const homes = new Set([
      ...folders,
      ...jobs.flatMap(({ path }) => (existsSync(path) ? resolve(dirname(path)) : [])),
    ]);
    const found = new Map<string, string | undefined>();
    for (const home of homes) found.set(home, await findBaselinePath(join(home, BASELINE_FILE), options));

    const unserved = [...homes].filter((home) => found.get(home) === undefined);
    const fallback = unserved.length > 0 && join(unserved.reduce(commonFolder), BASELINE_FILE);
    const paths = [...found].flatMap(([home, path = fallback || '']) =>
      options.updateBaseline || (found.get(home) && existsSync(path)) ? [[home, resolve(path)] as const] : [],
    );
    return new BaselineAudit(new Map(paths), folders, options);
  }

  /** In an update, the outcome comes back as the next run will give it. */
  note(outcome: Outcome<CheckResult>): Outcome<CheckResult> {
    const path = this.paths.get(resolve(dirname(outcome.file)));
    if (hasFailed(outcome) || path === undefined) return outcome;
    const findings = listFindings(outcome).filter(isFault);
    this.seen.get(path)!.push({ file: outcome.file, clips: outcome.clips.map(({ clip }) => clip), findings });
    if (!this.options.updateBaseline) return outcome;
    const accepting = <Part extends { findings: Finding[] }>(part: Part): Part => ({
      ...part,
      findings: part.findings.map((each) => (each.severity === 'note' ? each : { ...each, accepted: true })),
    });
    return { ...accepting(outcome), clips: outcome.clips.map(accepting), editorRepairs: undefined };
  }

  async close(): Promise<{ baselines: BaselineOutcome[]; warnings: string[] }> {
    const [baselines, warnings]: [BaselineOutcome[], string[]] = [[], []];
    for (const [path, seen] of this.seen) {
      // It brings in the schema validator, which a run without a baseline should not wait for.
      const { editBaseline, loadBaseline } = await import('../workspace/project/baseline.js');
      const before = await loadBaseline(path);
      if (!before.file && seen.length === 0) continue;
      let change = this.compare(before, seen);
      const file = relative('.', path).startsWith('..') ? path : relative('.', path);
      if (!this.options.updateBaseline) {
        baselines.push({ file, entries: before.entries.length, unneeded: change.unneeded });
        continue;
      }
      await editBaseline(path, (latest) => (change = this.compare(latest, seen)).entries);
      const { entries, unneeded, added } = change;
      baselines.push({
        file,
        entries: entries.length,
        unneeded: [],
        updated: { added, removed: unneeded.length },
      });
      if (seen.some((each) => isElsewhere(before, each.file)))
        warnings.push(
          `${file} lies far from the files, so it names them by this machine's folders. Keep it in their project.`,
        );
    }
    return { baselines, warnings };
  }

  /** The entries that would accept just today's findings, and how they differ from the baseline's. */
  private compare(
    baseline: Baseline,
    seen: readonly Seen[],
  ): { entries: BaselineEntry[]; unneeded: BaselineEntry[]; added: number } {
    const { clip: chosen, ignore = [] } = this.options;
    const judged = new Set(baseline.entries.filter((entry) => this.isDeleted(baseline.pathOf(entry))));
    const needed = new Set<BaselineEntry>();
    const today = seen.flatMap(({ file, clips, findings }) => {
      const own = baseline
        .entriesFor(file)
        .filter(
          ({ code, clip }) =>
            !ignore.includes(code) && (chosen === undefined || clip === undefined || clips.includes(clip)),
        );
      const pairs = pairEntries(findings, own);
      for (const entry of own) judged.add(entry);
      for (const entry of pairs.values()) needed.add(entry);
      const name = baseline.nameOf(file);
      return findings.map((finding) => ({
        file: name,
        ...toAccepted(finding),
        reason: pairs.get(finding)?.reason,
      }));
    });
    return {
      entries: [...baseline.entries.filter((entry) => !judged.has(entry)), ...today],
      unneeded: baseline.entries.filter((entry) => judged.has(entry) && !needed.has(entry)),
      added: today.length - needed.size,
    };
  }

  private isDeleted(path: string): boolean {
    const isWhole = this.options.clip === undefined;
    return isWhole && this.folders.some((folder) => isInside(folder, path)) && !existsSync(path);
  }
}

/** Whether the two share no folder but a top one of the disk, such as that of the users. */
function isElsewhere(baseline: Baseline, file: string): boolean {
  const name = baseline.nameOf(file);
  if (!name.startsWith('../')) return isAbsolute(name);
  const shared = commonFolder(realPathOf(baseline.path), realPathOf(file));
  return dirname(dirname(shared)) === dirname(shared);
}
