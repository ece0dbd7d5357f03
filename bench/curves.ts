// Markers and Distance against those that Epic's and ALS's clips ship with, on each project in a folder.
import type { Clip, Marker } from '../core/animation/clip.js';
import { sampleKeys } from '../core/animation/sampling.js';
import { timeRange } from '../core/animation/timeline.js';
import * as code from '../core/tools/curves/run.js';
import { CURVES } from '../core/tools/curves/tool.js';
import { listInputs, readTakes } from './data.js';
import { measureProjects } from './projects.js';
import type { Row } from './row.js';
import { applyTool } from './run-tool.js';
import { Tally } from './tally.js';

const TWO_FRAMES = 2 / 30 + 1e-4;
/** Poses and overlays carry a cycle's markers, but their feet stand still. */
const NO_GAIT = /_(Pose|Arms)$/;

export async function run(folder?: string): Promise<Row[]> {
  if (folder === undefined)
    return [{ measure: 'curves', value: 'skipped: give a folder of Unreal projects' }];
  return measureProjects(folder, measureProject);
}

async function measureProject(project: string): Promise<Row[]> {
  const tally = new Tally();
  const paths = listInputs(project).filter((path) => path.endsWith('.uasset'));
  const isLyra = paths.some((path) => /Heroes.Mannequin/.test(path));
  for (const path of paths) {
    const [take] = await readTakes(path);
    const { markers = [], curves = [], name, settings } = take?.clip ?? {};
    const distance = curves.find((curve) => curve.name === 'Distance');
    const remaining = curves.find((curve) => curve.name === 'RemainingTurnYaw');
    if ((markers.length === 0 && !distance && !remaining) || settings?.additive || NO_GAIT.test(name))
      continue;
    const preset = isLyra ? 'lyra' : markers[0]?.name.length > 1 ? 'als' : 'template';
    const bare = { ...take.clip, markers: [], curves: [] };
    const made = applyTool(CURVES, code, { ...take, clip: bare }, { preset }).take.clip;
    const kind = /Stop|Pivot|Turn/i.test(name) ? 'stops, pivots and turns' : 'cycles and starts';
    const matched = (marker: Marker, others: readonly Marker[] = []): boolean =>
      others.some((other) => isNear(marker, other, take.clip));
    if (markers.length > 0) {
      for (const marker of markers)
        tally.add(`${preset} markers found, ${kind}`, matched(marker, made.markers), name);
      for (const marker of made.markers ?? [])
        tally.add(`${preset} markers written that are theirs, ${kind}`, matched(marker, markers), name);
    }
    for (const [theirs, limit, unit] of [
      [distance, 3, 'cm'],
      [remaining, 3, 'degrees'],
    ] as const) {
      if (!theirs) continue;
      const ours = made.curves?.find((curve) => curve.name === theirs.name);
      const [a, b] = [theirs, ours].map((curve) => curve && sampleKeys(curve, 1, theirs.times));
      tally.add(
        `clips with ${theirs.name} within ${limit} ${unit}`,
        a!.every((value, key) => Math.abs(value - (b?.[key] ?? 0)) <= limit),
        name,
      );
    }
  }
  return tally.rows((measure) =>
    /found, cycles/.test(measure) ? 85 : /Distance/.test(measure) ? 90 : undefined,
  );
}

/** A cycle's ends are one moment. */
function isNear(a: Marker, b: Marker, clip: Clip): boolean {
  const apart = Math.abs(a.seconds - b.seconds);
  return a.name === b.name && Math.min(apart, timeRange(clip).end - apart) <= TWO_FRAMES;
}
