import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Asset } from '../bridge/workspace/asset.js';
import { selectTakes } from '../core/pipeline/scene.js';
import { findInputs } from '../bridge/workspace/inputs.js';
import { readAsset } from '../bridge/workspace/read.js';
import { packageRoot } from '../bridge/package.js';
import { runCycle } from '../bridge/demo/run-cycle.js';
import { FIGURE } from '../bridge/demo/figure.js';
import { findBones } from '../core/animation/skeleton.js';
import type { Take } from '../core/animation/take.js';
import { applyEdits } from '../core/animation/transaction.js';
import { checkClip, checkRig } from '../core/checks/check.js';
import { ALL_CODES } from '../core/checks/codes.js';
import { TakeForgeError } from '../core/errors.js';
import { footLock } from '../core/solvers/foot-lock/foot-lock.js';
import type { Finding } from '../schemas/generated/check-report.js';
import type { CheckResult } from '../schemas/generated/check-run.js';
import { runTrials } from './check/trials.js';
import type { Row } from './row.js';

const DATA = join(packageRoot(), '..', 'shared', 'data');
/** The artists' own files. Those in `parked/`, and the compressed ones, are made from them. */
const FOLDERS = ['mannequin-named', 'rigs', 'mocap', 'gltf-spec'];
const [TRIALS, SEED] = [100, 2026];

/** @param folder Clips to measure on, in place of those that set the thresholds. */
export async function run(folder?: string): Promise<Row[]> {
  // First, while the heap is as empty as in a real run.
  const time = scaling();
  if (!folder && !existsSync(DATA))
    return [{ measure: 'check', value: 'skipped: ../shared/data is absent' }, time];
  const assets: Asset[] = [];
  const refused: Row[] = [];
  const folders = folder ? [folder] : FOLDERS.map((name) => join(DATA, name));
  for (const { path } of findInputs(folders.map((each) => ({ path: each })))) {
    if (/-(draco|meshopt)\./.test(path)) continue;
    try {
      assets.push(await readAsset(path, { skeletons: false }));
    } catch (error) {
      if (!(error instanceof TakeForgeError)) throw error;
      if (error.code !== 'not-a-clip')
        refused.push({ measure: `not read: ${basename(path)}`, value: error.message });
    }
  }
  const results = assets.map((asset) => ({
    ...checkRig(asset, asset.clips),
    clips: asset.clips.length > 0 ? selectTakes(asset).map((take) => checkClip(take)) : [],
  }));
  const humanoids = assets
    .filter(({ clips }, i) => clips.length > 0 && results[i].skipped.length === 0)
    .flatMap((asset) => selectTakes(asset));
  const withIkBones = humanoids.filter(({ skeleton }) => findBones(skeleton, 'ik_foot_l').length > 0);
  return [
    {
      measure: "humanoid clips with the mannequin's IK bones",
      value: share(withIkBones.length, humanoids.length),
    },
    ...refused,
    ...alarms(results),
    ...detection(humanoids),
    repairs(humanoids),
    time,
  ];
}

function alarms(results: readonly CheckResult[]): Row[] {
  const clips = results.flatMap(({ clips, findings }) =>
    clips.map((clip) => ({ own: clip.findings, rig: findings })),
  );
  const wrong = clips.filter(({ own, rig }) =>
    [...own, ...rig].some(({ severity }) => severity === 'error'),
  ).length;
  const byCode = ALL_CODES.flatMap((code): Row[] => {
    const has = (findings: readonly Finding[]): boolean => findings.some((finding) => finding.code === code);
    const [inClips, inFiles] = [
      clips.filter(({ own }) => has(own)).length,
      results.filter(({ findings }) => has(findings)).length,
    ];
    if (inFiles > 0) return [{ measure: `  files with ${code}`, value: share(inFiles, results.length) }];
    return inClips > 0 ? [{ measure: `  clips with ${code}`, value: share(inClips, clips.length) }] : [];
  });
  return [
    {
      measure: "artists' clips with an error",
      value: share(wrong, clips.length),
      target: { text: 'at most 2%', met: wrong <= 0.02 * clips.length },
    },
    {
      measure: "artists' clips with a warning of their own",
      value: share(clips.filter(({ own }) => own.length > 0).length, clips.length),
    },
    ...byCode,
  ];
}

function detection(takes: readonly Take[]): Row[] {
  const trials = ALL_CODES.map((code) => runTrials(code, takes, TRIALS, SEED));
  const found = trials.map((list) => list.filter(({ isFound }) => isFound).length);
  const [allFound, all] = [found.reduce((a, b) => a + b), trials.flat().length];
  return [
    {
      measure: 'injected faults found at their bone and frame',
      value: share(allFound, all),
      target: { text: 'at least 95%', met: allFound >= 0.95 * all },
    },
    ...ALL_CODES.map((code, i) => ({ measure: `  ${code}`, value: share(found[i], trials[i].length) })),
  ];
}

function repairs(takes: readonly Take[]): Row {
  const ignore = ALL_CODES.filter((code) => code !== 'foot-slide');
  const slides = takes.flatMap((take) => checkClip(take, { ignore }).findings);
  const left = takes.flatMap(
    (take) => checkClip(applyEdits(take, footLock(take).edits), { ignore }).findings,
  );
  const named = slides.filter(({ repair }) => repair).length;
  return {
    measure: "artists' slides: found, offered Foot Lock, left after it",
    value: `${slides.length}, ${named}, ${left.length}`,
  };
}

function scaling(): Row {
  const space = { up: 'y', handedness: 'right', cmPerUnit: 100, scaling: 'matrix' } as const;
  const fastest = (seconds: number): number => {
    const take = { space, skeleton: FIGURE, clip: runCycle({ seconds, frameRate: 120, rootMotion: true }) };
    const times = [1, 2, 3].map(() => {
      const start = process.cpuUsage();
      checkClip(take);
      return process.cpuUsage(start).user / 1000;
    });
    return Math.min(...times);
  };
  const [short, long] = [fastest(60), fastest(600)];
  const value = `${(long / short).toFixed(1)}× the time (${long.toFixed(0)} ms for 72,000 frames)`;
  return { measure: 'ten times the frames', value, target: { text: 'at most 11×', met: long <= 11 * short } };
}

function share(count: number, of: number): string {
  if (of === 0) return 'no clip has a place for it';
  return `${count} of ${of} (${((100 * count) / of).toFixed(1)}%)`;
}
