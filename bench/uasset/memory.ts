import { copyFileSync, linkSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { openPackage } from '../../bridge/workspace/unreal/open-package.js';
import { readPackageFile } from '../../bridge/workspace/unreal/package-file.js';
import { findProject, toFile } from '../../bridge/workspace/unreal/project.js';
import { nodeMsAndMegabytes, PROGRAM, SCRATCH } from '../process.js';
import type { Row } from '../row.js';

const [FEW, MANY] = [400, 4000];
const CLIPS_PER_FOLDER = 5;

/** Memory on projects of one clip repeated, each few copies in a folder with a skeleton of their own. */
export function measureMemory(clip: string): Row[] {
  const [few, many] = [FEW, MANY].map((count) => {
    const files = layOut(clip, count);
    for (const file of files) openPackage(file);
    const kept = keptMegabytes();
    const check = [PROGRAM, 'check', SCRATCH, '--jobs', '1'];
    return { kept, peak: nodeMsAndMegabytes(check).megabytes };
  });
  rmSync(SCRATCH, { recursive: true });
  return [
    {
      measure: `kept by the reader after ${MANY} clips`,
      value: `${(many.kept - few.kept).toFixed(1)} MB more than after ${FEW}`,
      target: { text: 'under 5 MB', met: many.kept - few.kept < 5 },
    },
    {
      measure: `peak of check on ${MANY} clips`,
      value: `${many.peak.toFixed(0)} MB`,
      beside: `${few.peak.toFixed(0)} MB on ${FEW}`,
      target: { text: 'under 1.5 times', met: many.peak < 1.5 * few.peak },
    },
  ];
}

function layOut(clip: string, count: number): string[] {
  const [skeletonPath] = readPackageFile(clip, []).tables!.importedPackages('Skeleton');
  const skeleton = toFile(findProject(clip)!, skeletonPath)!;
  rmSync(SCRATCH, { recursive: true, force: true });
  let first = clip;
  return Array.from({ length: count }, (_, copy) => {
    const file = join(SCRATCH, String(Math.floor(copy / CLIPS_PER_FOLDER)), `${copy}.uasset`);
    if (copy % CLIPS_PER_FOLDER === 0) {
      mkdirSync(dirname(file), { recursive: true });
      copyFileSync(skeleton, join(dirname(file), `${skeletonPath.split('/').at(-1)}.uasset`));
    }
    // Links save the disk. Windows allows a file about a thousand.
    if (copy % 1000 === 0) copyFileSync(clip, (first = file));
    else linkSync(first, file);
    return file;
  });
}

function keptMegabytes(): number {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  // The second collection frees the buffers that the first found dead.
  collect();
  collect();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 2 ** 20;
}
