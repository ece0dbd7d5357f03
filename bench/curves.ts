// Markers and Distance against those that Epic's and ALS's clips ship with, on each project in a folder.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { findInputs } from '../bridge/workspace/inputs.js';
import { readAsset } from '../bridge/workspace/read.js';
import type { Clip, Marker } from '../core/animation/clip.js';
import { sampleKeys } from '../core/animation/sampling.js';
import { timeRange } from '../core/animation/timeline.js';
import { editClip } from '../core/animation/transaction.js';
import { checkOptions } from '../core/options.js';
import { isClipEdit, runTool } from '../core/pipeline/pipeline.js';
import { selectTakes } from '../core/pipeline/scene.js';
import * as code from '../core/tools/curves/run.js';
import { CURVES } from '../core/tools/curves/tool.js';
import type { Row } from './row.js';

const TWO_FRAMES = 2 / 30 + 1e-4;
/** Poses and overlays carry a cycle's markers, but their feet stand still. */
const NO_GAIT = /_(Pose|Arms)$/;

export async function run(folder?: string): Promise<Row[]> {
  if (folder === undefined)
    return [{ measure: 'curves', value: 'skipped: give a folder of Unreal projects' }];
  const rows: Row[] = [];
  for (const name of readdirSync(folder)) rows.push(...(await measureProject(join(folder, name))));
  return rows;
}

async function measureProject(project: string): Promise<Row[]> {
  const tallies = new Map<string, boolean[]>();
  const tally = (measure: string, ...hits: boolean[]): void =>
    void tallies.set(measure, [...(tallies.get(measure) ?? []), ...hits]);
  const paths = findInputs([{ path: project }])
    .map(({ path }) => path)
    .filter((path) => path.endsWith('.uasset'));
  const isLyra = paths.some((path) => /Heroes.Mannequin/.test(path));
  for (const path of paths) {
    const asset = await readAsset(path).catch(() => undefined);
    const [take] = asset ? selectTakes(asset) : [];
    const { markers = [], curves = [], name, settings } = take?.clip ?? {};
    const distance = curves.find((curve) => curve.name === 'Distance');
    const remaining = curves.find((curve) => curve.name === 'RemainingTurnYaw');
    if ((markers.length === 0 && !distance && !remaining) || settings?.additive || NO_GAIT.test(name))
      continue;
    const preset = isLyra ? 'lyra' : markers[0]?.name.length > 1 ? 'als' : 'template';
    const bare = { ...take.clip, markers: [], curves: [] };
    const { edits } = runTool(code, { ...take, clip: bare }, checkOptions(CURVES.options, { preset }));
    const made = edits.filter(isClipEdit).reduce<Clip>(editClip, bare);
    const kind = /Stop|Pivot|Turn/i.test(name) ? 'stops, pivots and turns' : 'cycles and starts';
    const matched = (marker: Marker, others: readonly Marker[] = []): boolean =>
      others.some((other) => isNear(marker, other, take.clip));
    if (markers.length > 0) {
      tally(`${preset} markers found, ${kind}`, ...markers.map((marker) => matched(marker, made.markers)));
      tally(
        `${preset} markers written that are theirs, ${kind}`,
        ...(made.markers ?? []).map((marker) => matched(marker, markers)),
      );
    }
    for (const [theirs, limit, unit] of [
      [distance, 3, 'cm'],
      [remaining, 3, 'degrees'],
    ] as const) {
      if (!theirs) continue;
      const ours = made.curves?.find((curve) => curve.name === theirs.name);
      const [a, b] = [theirs, ours].map((curve) => curve && sampleKeys(curve, 1, theirs.times));
      tally(
        `clips with ${theirs.name} within ${limit} ${unit}`,
        a!.every((value, key) => Math.abs(value - (b?.[key] ?? 0)) <= limit),
      );
    }
  }
  return [...tallies].map(([measure, hits]) => {
    const share = hits.filter(Boolean).length / hits.length;
    const goal = /found, cycles/.test(measure) ? 0.85 : /Distance/.test(measure) ? 0.9 : undefined;
    return {
      measure: `${basename(project)}: ${measure}`,
      value: `${(100 * share).toFixed(1)}% of ${hits.length}`,
      target: goal === undefined ? undefined : { text: `${100 * goal}%`, met: share >= goal },
    };
  });
}

/** A cycle's ends are one moment. */
function isNear(a: Marker, b: Marker, clip: Clip): boolean {
  const apart = Math.abs(a.seconds - b.seconds);
  return a.name === b.name && Math.min(apart, timeRange(clip).end - apart) <= TWO_FRAMES;
}
