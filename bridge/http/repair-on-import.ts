import { dirname, parse } from 'node:path';
import type { Take } from '../../core/animation/take.js';
import type { Transaction } from '../../core/animation/transaction.js';
import { Analysis } from '../../core/analysis/analysis.js';
import { TakeForgeError } from '../../core/errors.js';
import { checkOptions, type Options } from '../../core/options.js';
import type { Block } from '../../core/pipeline/blocks.js';
import { runPipeline, runTool } from '../../core/pipeline/pipeline.js';
import { withSettings } from '../../core/pipeline/settings.js';
import { targetOption, type Tool } from '../../core/pipeline/tool.js';
import { findTool } from '../../core/tools/index.js';
import { Chain } from '../operations/chain.js';
import type { StepCall } from '../operations/steps.js';
import { findProjectFile, findSettings } from '../workspace/project/find.js';
import { clipMatcher, fileMatcher } from '../workspace/project/patterns.js';
import { readSteps } from '../workspace/project/recipes.js';

const LABEL = 'Repair on Import';

interface StepsReport {
  readonly status: 'repaired' | 'unchanged';
  /** Each step's id, and its own report. */
  readonly steps: readonly { readonly tool: string; readonly report: object }[];
}

/** An asset's recipes that have no `out`, as one tool. An asset with none gets its parked IK bones synced. */
export async function loadRepairOnImport(source: string | undefined): Promise<Tool> {
  const calls = source === undefined ? [] : await findSteps(source);
  if (calls.length === 0)
    calls.push({ tool: 'sync-ik', args: checkOptions(findTool('sync-ik').options, {}) });
  const { steps } = await Chain.load({ steps: calls, args: {} });
  const settings = source === undefined ? undefined : await findSettings(source);

  const run = (take: Take, { stores, neighbours }: Options): Transaction<StepsReport> => {
    const stated = settings?.optionsFor(take.clip.name);
    const { fingerprint, report, edits } = runPipeline(
      new Analysis(take),
      steps.map(({ tool, code, options: given }) => (current: Take) => {
        const options = { ...withSettings(tool.options, given, stated), stores, neighbours };
        const result = runTool(code, current, options);
        // Nobody is there to ask, and yes is the answer that keeps authored motion.
        const question = code.confirm?.(result.report);
        return question ? runTool(code, current, { ...options, ...question.optionsIfYes }) : result;
      }),
    );
    const reports = report.map((each, at) => ({ tool: steps[at].tool.id, report: each }));
    const status = edits.length > 0 ? 'repaired' : 'unchanged';
    return { label: LABEL, fingerprint, report: { status, steps: reports }, edits };
  };
  const describe = (report: StepsReport): Block[] =>
    steps.map(({ tool, code }, at) => ({
      kind: 'section',
      title: tool.label,
      blocks: code.describe(report.steps[at].report),
    }));

  return {
    id: 'repair-on-import',
    label: LABEL,
    summary: '',
    options: {},
    output: { mode: 'in-place', suffix: '' },
    statuses: {},
    load: async () => ({ run, describe }),
  };
}

async function findSteps(source: string): Promise<StepCall[]> {
  const project = await findProjectFile(dirname(source));
  if (!project) return [];
  const steps = (project.stated.recipes ?? [])
    .filter(({ out, files }) => out === undefined && fileMatcher(files)(project.namesOf(source)))
    .flatMap((recipe) => readSteps(project, recipe))
    .filter(({ clips }) => clipMatcher(clips)([parse(source).name]));
  const targeted = steps.find(({ tool }) => targetOption(findTool(tool)) !== undefined);
  if (!targeted) return steps;
  throw new TakeForgeError(
    'unsupported-edit',
    `${project.path}: ${targeted.tool} makes a new asset, so it cannot run on import. Give its recipe an "out" folder.`,
  );
}
