import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DATA } from './data.js';
import { medians, nodeMs, PROGRAM, SCRATCH } from './process.js';
import type { Row } from './row.js';

/** @param release A built checkout of release 0.1.0, which takes turns with this one. */
export async function run(release?: string): Promise<Row[]> {
  if (!release || !existsSync(DATA))
    return [
      {
        measure: 'beside the release',
        value: 'skipped: it needs ../shared, and a built checkout of the release',
      },
    ];
  const captures = join(DATA, 'mocap', 'cmu');
  const target = join(DATA, 'parked', 'mannequin.glb');
  const commands = {
    check: ['check', captures],
    retarget: [
      'retarget',
      captures,
      '--to',
      target,
      '--then',
      'foot-lock,sync-ik',
      '--out',
      join(SCRATCH, 'out'),
      '--force',
    ],
  };
  const rows = Object.entries(commands).map(([name, args]) => {
    const programs = [PROGRAM, join(release, 'dist', 'takeforge.js')];
    const [ours, old] = medians(
      15,
      ...programs.map((program) => () => nodeMs([program, ...args, '--jobs', '1'])),
    );
    return {
      measure: `${name}, CMU captures, one thread`,
      value: `${ours.toFixed(0)} ms`,
      beside: `the release ${old.toFixed(0)} ms: ${(old / ours).toFixed(1)}x`,
      target: { text: '2x faster', met: old >= 2 * ours },
    };
  });
  rmSync(SCRATCH, { recursive: true, force: true });
  return rows;
}
