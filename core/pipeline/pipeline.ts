import { Analysis, type AnalysisOverrides } from '../analysis/analysis.js';
import { toChanges } from '../animation/revision.js';
import type { Take } from '../animation/take.js';
import type { ClipEdit, Edit, Transaction } from '../animation/transaction.js';
import type { Options } from '../options.js';
import type { AnyToolCode, ClipReports, FileContext, FileRun } from './tool.js';

/** A tool with its options bound. One that has analysed its own result hands that on as `after`. */
export type Step<Report = unknown> = (
  take: Take,
  analysis: Analysis,
) => Transaction<Report> & { readonly after?: Analysis };

export interface PipelineRun<Reports> extends Transaction<Reports> {
  /** Of the take as the last step left it. */
  readonly analysis: () => Analysis;
}

/** Runs the steps on one take in memory, each on the result of the last, and gives one transaction. */
export function runPipeline<const Steps extends readonly Step[]>(
  start: Analysis,
  steps: Steps,
): PipelineRun<{ -readonly [At in keyof Steps]: ReturnType<Steps[At]>['report'] }> {
  const transactions: Transaction<unknown>[] = [];
  // Applying the last step's edits is left until someone asks, since a host applies them itself.
  let latest = (): Analysis => start;
  for (const step of steps) {
    const analysis = latest();
    const { after, ...transaction } = step(analysis.take, analysis);
    transactions.push(transaction);
    latest = () => after ?? analysis.after(transaction.edits.filter(isClipEdit));
  }
  return {
    label: transactions.map(({ label }) => label).join(', '),
    fingerprint: start.take.fingerprint,
    report: transactions.map(({ report }) => report) as never,
    edits: transactions.flatMap(({ edits }) => edits),
    analysis: latest,
  };
}

export function isClipEdit(edit: Edit): edit is ClipEdit {
  return edit.kind !== 'add-clip' && edit.kind !== 'add-bones';
}

/** One tool on one take. The options hold the user's overrides of analysis too. */
export function runTool(code: AnyToolCode, take: Take, options: Options): Transaction<object> {
  return code.run(take, options, new Analysis(take, options as AnalysisOverrides));
}

/** One tool on the chosen clips of a file. */
export function runToolOnFile(
  code: AnyToolCode,
  file: FileContext,
  options: Options,
): FileRun<ClipReports<object>> {
  if (code.runFile) return code.runFile(file, options);
  const transactions = file.takes.map((take) => runTool(code, take, file.optionsFor(take, options)));
  return {
    result: { clips: transactions.map(({ report }) => report) },
    changes: transactions.flatMap(({ edits }, at) => toChanges(file.takes[at].index, edits)),
  };
}
