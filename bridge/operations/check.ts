import { extname } from 'node:path';
import { checkClip, checkRig, type CheckOptions } from '../../core/checks/check.js';
import type { Finding } from '../../schemas/generated/check-report.js';
import type { CheckResult } from '../../schemas/generated/check-run.js';
import { selectTakes, type Asset } from '../workspace/asset.js';
import { READABLE_EXTENSIONS } from '../workspace/paths.js';
import { readAsset } from '../workspace/read.js';
import { commandLine } from './command-line.js';
import type { Operation } from './operation.js';

export interface CheckFileOptions extends CheckOptions {
  readonly clip?: string;
  /** Where `map` and `rules` were read from, so that the repairing commands use them too. */
  readonly mapPath?: string;
  readonly rulesPath?: string;
}

type Repair = NonNullable<Finding['repair']>;

export const checkOperation: Operation<CheckFileOptions, CheckResult> = {
  name: 'check',

  filter: () => ({ extensions: READABLE_EXTENSIONS }),

  run: async (input, options) => checkAsset(await readAsset(input.path), options),

  count(result) {
    const findings = result ? findingsOf(result) : [];
    const errors = findings.filter(({ severity }) => severity === 'error').length;
    return { clips: result?.clips.length ?? 0, errors, warnings: findings.length - errors };
  },
};

/** Checks a file's rig once, and each of its clips. */
export function checkAsset(asset: Asset, options: CheckFileOptions = {}): CheckResult {
  const takes = asset.clips.length > 0 ? selectTakes(asset, options.clip) : [];
  const reports = takes.map((take) => checkClip(take, options));
  const clipsNeeding = (tool: Repair): number =>
    reports.filter(({ findings }) => findings.some(({ repair }) => repair === tool)).length;
  const needs = { 'sync-ik': clipsNeeding('sync-ik'), 'foot-lock': clipsNeeding('foot-lock') };
  const withCommand = (finding: Finding): Finding => {
    const { repair } = finding;
    const command = repair && commandFor(repair, asset, scopeOf(finding, asset, needs[repair]), options);
    return command ? { ...finding, command } : finding;
  };
  const clips = reports.map((report) => ({ ...report, findings: report.findings.map(withCommand) }));
  return { ...checkRig(asset, asset.clips, options), clips };
}

/** Those of the rig, then those of each clip. */
export function findingsOf({ findings, clips }: CheckResult): Finding[] {
  return [...findings, ...clips.flatMap((clip) => clip.findings)];
}

/** The flags that make a file's repairs few, and keep them off the offsets that its other clips have on purpose. */
function scopeOf(
  { code, clip = '', repair }: Finding,
  { clips, format }: Asset,
  clipsInNeed: number,
): string[] {
  if (clipsInNeed === clips.length) return [];
  if (clipsInNeed === 1) return ['--clip', clip];
  // A copy is written once, so it has to take in every clip.
  if (repair === 'foot-lock' || format !== 'gltf') return [];
  return code === 'ik-parked' ? ['--only-parked'] : ['--clip', clip];
}

function commandFor(
  tool: Repair,
  asset: Asset,
  scope: string[],
  options: CheckFileOptions,
): string | undefined {
  const flag = (name: string, value?: string): string[] => (value === undefined ? [] : [name, value]);
  const path = asset.path.startsWith('-') ? `./${asset.path}` : asset.path;
  const copy =
    asset.format === 'gltf' ? undefined : `${path.slice(0, path.length - extname(path).length)}.glb`;
  const flags =
    tool === 'sync-ik'
      ? [...flag('--rules', options.rulesPath), ...flag('--out', copy)]
      : flag('--map', options.mapPath);
  const words = ['takeforge', tool, path, ...flags];
  return commandLine([...words, ...scope]) ?? commandLine(words);
}
