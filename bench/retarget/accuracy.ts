import type { Rig, Take } from '../../core/animation/take.js';
import { timeRange } from '../../core/animation/timeline.js';
import { describeBody } from '../../core/humanoid/describe.js';
import { quantile } from '../../core/math/scalar.js';
import { retarget } from '../../core/tools/retarget/retarget.js';
import type { Row } from '../row.js';
import { judgeSlide, measureJointGapCm, measureLimbErrors, type Character } from './judge.js';
import { reposed } from './reposed.js';
import { prepareThree } from './three.js';

export interface Source extends Character {
  readonly name: string;
}

export interface Target {
  readonly name: string;
  readonly rig: Rig;
}

/** `transfer` is `--then none`, and `default` is what a user gets. */
type Method = 'transfer' | 'default' | 'three.js';

/** Each measure's value on each result, with the result's name. */
class Samples {
  private readonly lists = new Map<string, { value: number; name: string }[]>();

  add(measure: string, value: number, name: string): void {
    if (!Number.isFinite(value)) throw new Error(`${measure} is ${value} for ${name}.`);
    if (!this.lists.has(measure)) this.lists.set(measure, []);
    this.lists.get(measure)!.push({ value, name });
  }

  values(measure: string): number[] {
    return (this.lists.get(measure) ?? []).map(({ value }) => value);
  }

  nameWorst(measure: string): string {
    return this.lists.get(measure)?.reduce((a, b) => (b.value > a.value ? b : a)).name ?? '';
  }
}

const TARGETS_PER_CLIP = 2;
const RULES = {
  strict: 'under 15 cm/s',
  loose: 'under 40 cm/s',
  byHeight: 'within 2 cm of its lowest',
} as const;
/** A result counts as sliding more than its source from this many cm/s more. */
const SLIDE_TOLERANCE = 0.5;

/** Puts each clip on its own rig, on that rig re-posed, and on two of the targets, which take turns. */
export function measureAccuracy(sources: readonly Source[], targets: readonly Target[]): Row[] {
  const samples = new Samples();
  sources.forEach((source, index) => {
    sampleSameBody(samples, 'own rig', source, source.take);
    sampleSameBody(samples, 're-posed', source, reposed(source.take, source.body, index));
    for (let i = 0; i < TARGETS_PER_CLIP; i++)
      sampleOtherBody(
        samples,
        source,
        targets[(index + (i * targets.length) / TARGETS_PER_CLIP) % targets.length],
      );
  });
  return [
    {
      measure: 'Clips',
      value: `${sources.length}, each onto ${TARGETS_PER_CLIP} of ${targets.length} targets`,
    },
    describeSpread(samples, 'own rig', 'transfer', 'cm', 0.01),
    describeSpread(samples, 're-posed', 'transfer', 'cm', 0.5),
    describeSpread(samples, 'arms', 'transfer', '°', 5),
    describeSpread(samples, 'arms', 'default', '°'),
    describeSpread(samples, 'legs', 'transfer', '°', 5),
    describeSpread(samples, 'legs', 'default', '°'),
    ...Object.entries(RULES).flatMap(([rule, words]) => describeSlide(samples, rule, words)),
  ];
}

/** three.js sits this out: how close it came would measure the offsets that it was given, not three.js. */
function sampleSameBody(samples: Samples, measure: string, { take, name }: Source, rig: Rig): void {
  const result = { ...rig, fingerprint: '', clip: retarget(take, rig, { then: [] }).edits[0].clip };
  samples.add(`${measure} transfer`, measureJointGapCm(take, result), name);
}

function sampleOtherBody(samples: Samples, source: Source, { name: targetName, rig }: Target): void {
  const [name, body] = [`${source.name} onto ${targetName}`, describeBody(rig)];
  const [transferred, finished] = [{ then: [] }, {}].map((options) => retarget(source.take, rig, options));
  const results = new Map<Method, Take>([
    ['transfer', { ...rig, fingerprint: '', clip: transferred.edits[0].clip }],
    ['default', { ...rig, fingerprint: '', clip: finished.edits[0].clip }],
  ]);
  if (hasLength(source.take)) results.set('three.js', prepareThree(source, rig, body)());

  for (const [method, take] of results) {
    for (const limb of ['arms', 'legs'] as const) {
      const errors = measureLimbErrors(source, { take, body }, limb);
      if (errors.length > 0) samples.add(`${limb} ${method}`, quantile(errors, 1), name);
    }
  }

  // Under an in-place cycle the ground moves, and only Foot Lock itself says how fast.
  if (finished.report.footLock?.groundSpeedCmPerSecond) return;
  for (const rule of Object.keys(RULES) as (keyof typeof RULES)[]) {
    const measureSlide = judgeSlide(source, rule);
    if (!measureSlide) continue;
    samples.add(`${rule} source`, measureSlide(source), name);
    for (const [method, take] of results)
      samples.add(`${rule} ${method}`, measureSlide({ take, body }), name);
    const [before, after] = ['source', 'default'].map((method) =>
      samples.values(`${rule} ${method}`).at(-1)!,
    );
    samples.add(`${rule} increase`, after - before, name);
  }
}

/** three.js gives no keys for a single pose. */
function hasLength({ clip }: Take): boolean {
  return timeRange(clip).end > 0 && clip.tracks.some(({ times }) => times.length > 1);
}

const round = (value: number): string => (value < 0.005 ? '0.00' : String(Number(value.toPrecision(2))));

/** Each result counts by its worst bone on its worst frame. */
function describeSpread(samples: Samples, measure: string, method: Method, unit: string, goal?: number): Row {
  const spread = (of: Method): string =>
    `${[0.5, 0.95, 1].map((share) => round(quantile(samples.values(`${measure} ${of}`), share))).join(' / ')} ${unit}`;
  const hasPeer = method === 'transfer' && samples.values(`${measure} three.js`).length > 0;
  const worst = quantile(samples.values(`${measure} ${method}`), 1);
  return {
    measure: `${measure}, ${method}: median / 95% / worst`,
    value: spread(method) + (worst > (goal ?? 1) ? ` (${samples.nameWorst(`${measure} ${method}`)})` : ''),
    beside: hasPeer ? `three.js ${spread('three.js')}` : undefined,
    target: goal === undefined ? undefined : { text: `${goal} ${unit}`, met: worst <= goal },
  };
}

function describeSlide(samples: Samples, rule: string, words: string): Row[] {
  const increases = samples.values(`${rule} increase`);
  const spread = (of: Method | 'source'): string => {
    const values = samples.values(`${rule} ${of}`);
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    return `${of} ${round(quantile(values, 0.5))} / ${round(mean)}`;
  };
  const worse = increases.filter((increase) => increase > SLIDE_TOLERANCE).length;
  const worst = `, by up to ${round(Math.max(...increases))} cm/s (${samples.nameWorst(`${rule} increase`)})`;
  return [
    {
      measure: `slide where the source's ball is ${words}: median / mean`,
      value: `${spread('default')}, ${spread('transfer')}, ${spread('source')} cm/s`,
      beside: `${spread('three.js')} cm/s`,
    },
    {
      measure: '  results that slide more than their source',
      value: `${worse} of ${increases.length}${worse > 0 ? worst : ''}`,
      target: { text: 'none', met: worse === 0 },
    },
  ];
}
