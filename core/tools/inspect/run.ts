import type { InspectedCurve, InspectReport } from '../../../schemas/generated/inspect-report.js';
import type { InspectResult } from '../../../schemas/generated/inspect-run.js';
import { Analysis, type AnalysisOverrides } from '../../analysis/analysis.js';
import { summariseAnalysis } from '../../analysis/summary.js';
import type { FloatCurve } from '../../animation/clip.js';
import type { Take } from '../../animation/take.js';
import type { Transaction } from '../../animation/transaction.js';
import { round } from '../../math/scalar.js';
import type { FileContext, FileRun } from '../../pipeline/tool.js';

export { describe, describeFile } from './describe.js';

export function run(
  { clip, fingerprint }: Take,
  _options: AnalysisOverrides,
  analysis: Analysis,
): Transaction<InspectReport> {
  const summary = summariseAnalysis(analysis);
  const { frameRate, frames, start, end } = summary.grid;
  const report = {
    clip: clip.name,
    frameRate,
    frames,
    seconds: round(end - start, 6),
    keyedBones: new Set(clip.tracks.map(({ bone }) => bone)).size,
    curves: (clip.curves ?? []).map(listKeys),
    markers: (clip.markers ?? []).map(({ name, seconds }) => ({ name, seconds: round(seconds, 6) })),
    settings: { ...clip.settings },
    analysis: summary,
  };
  return { label: 'Inspect', fingerprint, report, edits: [] };
}

export function runFile(
  { scene: { skeleton, space }, takes, optionsFor }: FileContext,
  options: AnalysisOverrides,
): FileRun<InspectResult> {
  const clips = takes.map((take) => run(take, options, new Analysis(take, optionsFor(take, options))).report);
  return {
    result: {
      bones: skeleton.map(({ name }) => name),
      parents: skeleton.map(({ parent }) => parent),
      space,
      clips,
    },
    changes: [],
  };
}

function listKeys({ name, interpolation, times, values }: FloatCurve): InspectedCurve {
  return {
    name,
    interpolation,
    times: Array.from(times, (time) => round(time, 6)),
    values: Array.from(times, (_, key) => round(values[interpolation === 'cubic' ? 3 * key + 1 : key], 6)),
  };
}
