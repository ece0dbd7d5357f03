import { parse } from 'node:path';
import { Analysis, type AnalysisOverrides } from '../../core/analysis/analysis.js';
import { TakeForgeError } from '../../core/errors.js';
import { onlyTake, selectTakes } from '../../core/pipeline/scene.js';
import { controlsIn } from '../../core/solvers/leg/check-controls.js';
import { isCurve } from '../../core/solvers/leg/curves.js';
import { extractControls } from '../../core/solvers/leg/extract.js';
import type { LegExtractResult } from '../../schemas/generated/leg-extract-run.js';
import { formatByName } from '../formats/index.js';
import { readDocument, writeDocument } from '../workspace/document-files.js';
import { findInputs } from '../workspace/inputs.js';
import { nameOutputs } from '../workspace/output-names.js';
import { PassedOverCounts } from '../workspace/passed-over.js';
import { readAsset } from '../workspace/read.js';
import { newRunId } from '../workspace/undo-store.js';
import { expandWildcards } from '../workspace/wildcards.js';
import type { Run } from './run.js';

export interface LegExtractOptions {
  /** It may be left out where the file has one clip. */
  readonly clip?: string;
  readonly map?: string;
  readonly out?: string;
  readonly force?: boolean;
  readonly dryRun?: boolean;
}

/** Writes a clip's legs as controls, for the tool `leg-bake`. */
export async function prepareLegExtract(
  pattern: string,
  options: LegExtractOptions,
): Promise<Run<LegExtractResult>> {
  const { clip, out, force, dryRun } = options;
  const map = options.map === undefined ? undefined : (await readDocument('bone-map', options.map)).value;
  const [id, passedOver] = [newRunId(), new PassedOverCounts()];
  const inputs = findInputs(await expandWildcards([pattern]), { clearsLeftovers: !dryRun, passedOver });
  const outputs = nameOutputs(inputs, { suffix: '_Legs', extension: '.json', out });
  return {
    id,
    passedOver,
    jobs: inputs.map((input, at) => ({ ...input, output: outputs[at] })),
    operation: {
      name: 'leg-extract',
      count: (result) => ({ written: Number(result !== undefined && !dryRun) }),
      async run({ path, output = '' }) {
        if (formatByName(output))
          throw new TakeForgeError('bad-output', `${output}: the controls are JSON. End the name in .json.`);
        const asset = await readAsset(path, { baseline: false });
        const take = onlyTake(selectTakes(asset, clip, parse(path).name));
        const stated = asset.settings?.optionsFor() as AnalysisOverrides | undefined;
        const controls = extractControls(take, new Analysis(take, { map: map ?? stated?.map }).body);
        await writeDocument(output, controls, { force, run: id, dryRun });
        const keyed = controlsIn(controls).flatMap(([place, control]) => (isCurve(control) ? [place] : []));
        return { output, clip: take.clip.name, keyed };
      },
    },
  };
}
