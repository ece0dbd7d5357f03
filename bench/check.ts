import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Asset } from '../bridge/workspace/asset.js';
import { selectTakes } from '../core/pipeline/scene.js';
import { findInputs } from '../bridge/workspace/inputs.js';
import { readAsset } from '../bridge/workspace/read.js';
import { runnerTake } from '../bridge/demo/run-cycle.js';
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
import { cpuMicroseconds } from './cpu-time.js';
import { DATA } from './data.js';
import { formatShare, type Row } from './row.js';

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
      value: formatShare(withIkBones.length, humanoids.length),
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
    clips.map((clip) => [...clip.findings, ...findings].filter(({ severity }) => severity !== 'note')),
  );
  const row = (measure: string, isCounted: (finding: Finding) => boolean, most?: number): Row => {
    const count = clips.filter((findings) => findings.some(isCounted)).length;
    const target =
      most === undefined ? undefined : { text: `at most ${most}%`, met: 100 * count <= most * clips.length };
    return { measure, value: formatShare(count, clips.length), target };
  };
  const isWarning = ({ severity }: Finding): boolean => severity === 'warning';
  return [
    row('clips with an error', (finding) => !isWarning(finding)),
    row('clips with a warning', isWarning, 15),
    row(
      'clips with a warning that names no bone and frame to picture',
      (finding) => isWarning(finding) && !(finding.bone && finding.frames),
      2,
    ),
    ...ALL_CODES.filter((code) => clips.flat().some((finding) => finding.code === code)).map((code) =>
      row(`  ${code}`, (finding) => finding.code === code),
    ),
  ];
}

function detection(takes: readonly Take[]): Row[] {
  return ALL_CODES.map((code) => {
    const trials = runTrials(code, takes, TRIALS, SEED);
    const found = trials.filter(({ isFound }) => isFound).length;
    return {
      measure: `injected ${code} found`,
      value: formatShare(found, trials.length),
      beside: `with notes: ${trials.filter(({ isMeasured }) => isMeasured).length}`,
      target: trials.length > 0 ? { text: 'at least 95%', met: found >= 0.95 * trials.length } : undefined,
    };
  });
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
  const fastest = (seconds: number): number => {
    const take = runnerTake({ seconds, frameRate: 120, rootMotion: true });
    return Math.min(...[1, 2, 3].map(() => cpuMicroseconds(() => checkClip(take)))) / 1000;
  };
  const [short, long] = [fastest(60), fastest(600)];
  const value = `${(long / short).toFixed(1)}× the time (${long.toFixed(0)} ms for 72,000 frames)`;
  return { measure: 'ten times the frames', value, target: { text: 'at most 11×', met: long <= 11 * short } };
}
