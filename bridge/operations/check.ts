import { format, parse } from 'node:path';
import { checkClip, checkRig, type CheckOptions } from '../../core/tools/check/check.js';
import type { CheckReport, Finding } from '../../schemas/generated/check-report.js';
import type { CheckResult } from '../../schemas/generated/check-run.js';
import { takesOf, type Asset } from '../files/asset.js';
import { READABLE_EXTENSIONS } from '../files/paths.js';
import { readAsset } from '../files/read.js';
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
  const takes = asset.clips.length > 0 ? takesOf(asset, options.clip) : [];
  const reports = takes.map((take) => checkClip(take, options));
  const [toSync, toLock] = (['sync-ik', 'foot-lock'] as const).map(
    (tool) => reports.filter(({ findings }) => findings.some(({ repair }) => repair === tool)).length,
  );
  // A sync in place spares the other clips' deliberate offsets. A copy is written once, so it takes every clip in need.
  const namesClip: Record<Repair, boolean> = {
    'sync-ik': toSync < asset.clips.length && (asset.format === 'gltf' || toSync === 1),
    'foot-lock': toLock === 1 && asset.clips.length > 1,
  };
  const withCommands = (report: CheckReport): CheckReport => ({
    ...report,
    findings: report.findings.map((finding) => {
      const { repair, clip } = finding;
      const command = repair && commandFor(repair, asset, namesClip[repair] ? clip : undefined, options);
      return command ? { ...finding, command } : finding;
    }),
  });
  return { ...checkRig(asset, asset.clips, options), clips: reports.map(withCommands) };
}

/** Those of the rig, then those of each clip. */
export function findingsOf({ findings, clips }: CheckResult): Finding[] {
  return [...findings, ...clips.flatMap((clip) => clip.findings)];
}

function commandFor(
  tool: Repair,
  asset: Asset,
  clip: string | undefined,
  options: CheckFileOptions,
): string | undefined {
  const flag = (name: string, value?: string): string[] => (value === undefined ? [] : [name, value]);
  const path = asset.path.startsWith('-') ? `./${asset.path}` : asset.path;
  const copy = asset.format === 'gltf' ? undefined : format({ ...parse(path), base: undefined, ext: '.glb' });
  const words = [
    ...['takeforge', tool, path],
    ...(tool === 'sync-ik'
      ? [...flag('--rules', options.rulesPath), ...flag('--out', copy)]
      : flag('--map', options.mapPath)),
  ];
  return commandLine([...words, ...flag('--clip', clip)]) ?? commandLine(words);
}
