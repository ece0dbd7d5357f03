import { spawnSync } from 'node:child_process';
import { copyFileSync, chmodSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runnerTake } from '../bridge/demo/run-cycle.js';
import { readFbx } from '../bridge/formats/fbx/read.js';
import { createFbx } from '../bridge/formats/fbx/write/create.js';
import type { Clip } from '../core/animation/clip.js';
import { findBones } from '../core/animation/skeleton.js';
import {
  findSdk,
  measureIkGapUnsheared,
  measureOthersGap,
  playInSdk,
  type Gap,
} from '../test/bridge/formats/peers/sdk.js';
import { listFiles, unlessRefused } from './data.js';
import { nodeMsAndMegabytes, SCRATCH, SYNC_IK, timed } from './process.js';
import type { Row } from './row.js';

/** Files for each part, spread evenly over the folder. The peers are slow, so their time is scaled up by bytes. */
const SAMPLE = { ours: 300, sdk: 30, blender: 6 };
const FOLDER = join(SCRATCH, 'takes');

/** Repairs copies of the FBX clips under `folder`: the speed beside two peers, the memory, and the SDK's verdict. */
export async function run(folder?: string): Promise<Row[]> {
  const clips = folder ? findClips(folder) : [];
  const rows =
    clips.length > 0
      ? measureFolder(clips)
      : [{ measure: 'a folder of FBX clips', value: 'skipped: give a folder with mannequin clips' }];
  rmSync(SCRATCH, { recursive: true, force: true });
  return rows;
}

function spread<Item>(items: readonly Item[], count: number): Item[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / length)]);
}

/** Those with a clip and the mannequin's IK bones. Damaged files are left out. */
function findClips(folder: string): string[] {
  const isClip = (path: string): boolean => {
    const { skeleton, clips } = readFbx(readFileSync(path));
    // Keys are unpacked when they are first used, and only then found to be damaged.
    const hasSoundKeys = ({ tracks }: Clip): boolean =>
      tracks.slice(0, 9).every(({ times }) => times.length > 0);
    return findBones(skeleton, 'ik_foot_l').length > 0 && clips.some(hasSoundKeys);
  };
  return spread(listFiles(folder, '.fbx'), SAMPLE.ours).filter((path) => unlessRefused(() => isClip(path)));
}

function layOut(paths: readonly string[]): string[] {
  rmSync(SCRATCH, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  return paths.map((path, index) => {
    const copy = join(FOLDER, `${index}.fbx`);
    copyFileSync(path, copy);
    chmodSync(copy, 0o644);
    return copy;
  });
}

interface Seconds {
  readonly clock: number;
  /** Of all threads. */
  readonly cpu: number;
}

function measureSeconds(program: string, args: readonly string[]): Seconds {
  const { ms, sideChannel } = timed('bash', ['-c', '"$@" && times >&3', 'bash', program, ...args]);
  const ofChildren = [...sideChannel.matchAll(/(\d+)m([\d.,]+)s/g)].slice(2);
  const cpu = ofChildren.reduce(
    (sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds.replace(',', '.')),
    0,
  );
  return { clock: ms / 1000, cpu };
}

function measureFolder(clips: readonly string[]): Row[] {
  const countBytes = (paths: readonly string[]): number =>
    paths.reduce((sum, path) => sum + statSync(path).size, 0);
  const copies = layOut(clips);
  const ours = measureSeconds(process.execPath, [...SYNC_IK, FOLDER]);
  const beside = (
    peer: string,
    count: number,
    factor: number,
    measure: (paths: string[]) => Seconds[],
  ): Row => {
    const paths = spread(clips, count);
    const runs = measure(paths);
    const [clock, cpu] = (['clock', 'cpu'] as const).map(
      (kind) => (runs.reduce((sum, run) => sum + run[kind], 0) * countBytes(clips)) / countBytes(paths),
    );
    return {
      measure: `${clips.length} clips, ${(countBytes(clips) / 1e6).toFixed(0)} MB`,
      value: `${ours.clock.toFixed(1)} s, CPU ${ours.cpu.toFixed(1)} s`,
      beside: `${peer} ${clock.toFixed(0)} s, from ${paths.length} files: ${(clock / ours.clock).toFixed(0)}x, CPU ${(cpu / ours.cpu).toFixed(0)}x`,
      target: { text: `${factor}x faster`, met: clock >= factor * ours.clock },
    };
  };
  const output = join(SCRATCH, 'peer');
  const convert = (path: string): Seconds =>
    measureSeconds(findSdk(), ['--binary', '--anim-framerate', 'bake30', '-i', path, '-o', output]);
  const script = [
    '-b',
    '--factory-startup',
    '--python-exit-code',
    '1',
    '-P',
    resolve('bench', 'blender_bake.py'),
    '--',
    `${output}.fbx`,
  ];
  return [
    beside('SDK converts', SAMPLE.sdk, 10, (paths) => paths.map(convert)),
    spawnSync('blender', ['--version']).status === 0
      ? beside('Blender', SAMPLE.blender, 50, (paths) => [measureSeconds('blender', [...script, ...paths])])
      : { measure: 'beside Blender', value: 'skipped: Blender is not on the PATH' },
    ...judge(
      spread(
        clips.map((path, index) => [path, copies[index]] as const),
        SAMPLE.sdk,
      ),
    ),
    ...measureMemory(clips),
  ];
}

function judge(pairs: readonly (readonly [original: string, repaired: string])[]): Row[] {
  const verdicts = pairs.map((paths) => {
    const [before, after] = paths.map((path) => readFileSync(path));
    const played = playInSdk(after);
    return { ik: measureIkGapUnsheared(after, played), others: measureOthersGap(playInSdk(before), played) };
  });
  const row = (measure: string, gaps: Gap[], limit: number): Row => {
    const [cm, degrees] = [
      Math.max(...gaps.map((gap) => gap.cm)),
      Math.max(...gaps.map((gap) => gap.degrees)),
    ];
    return {
      measure: `${measure}, in the SDK, ${gaps.length} files`,
      value: `${cm.toFixed(4)} cm, ${degrees.toFixed(4)}°`,
      target: { text: `within ${limit} cm and ${limit}°`, met: cm <= limit && degrees <= limit },
    };
  };
  return [
    row(
      'IK bones from their drivers',
      verdicts.map(({ ik }) => ik),
      0.05,
    ),
    row(
      'other bones moved',
      verdicts.map(({ others }) => others),
      0.0001,
    ),
  ];
}

/** The peak above that of a run on a tiny file, which is Node and the program themselves. */
function measureMemory(clips: readonly string[]): Row[] {
  const generate = (seconds: number): Buffer => {
    const { space, skeleton, clip } = runnerTake({ seconds, frameRate: 120, rootMotion: true });
    return Buffer.concat(createFbx({ space, skeleton, clips: [clip] }).parts);
  };
  const measurePeak = (bytes: Buffer): number => {
    layOut([]);
    writeFileSync(join(FOLDER, 'take.fbx'), bytes);
    return nodeMsAndMegabytes([...SYNC_IK, join(FOLDER, 'take.fbx')]).megabytes;
  };
  const floor = measurePeak(generate(0.1));
  const largest = clips.reduce((a, b) => (statSync(b).size > statSync(a).size ? b : a));
  return Object.entries({
    'the largest clip': readFileSync(largest),
    'ten minutes at 120 fps': generate(600),
  }).map(([name, bytes]) => {
    const [size, peak] = [bytes.length / 2 ** 20, measurePeak(bytes) - floor];
    return {
      measure: `memory, ${name}, ${size.toFixed(1)} MB`,
      value: `${peak.toFixed(0)} MB`,
      beside: `above ${floor.toFixed(0)} MB for a tiny file: ${(peak / size).toFixed(1)}x`,
      target: { text: "within 3x the file's size", met: peak <= 3 * size },
    };
  });
}
