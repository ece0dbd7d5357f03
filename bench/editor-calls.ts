// What Sync IK Bones costs in the editor. The calls are counted on the `unreal` double, with the real core.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { packageRoot } from '../bridge/package.js';
import { findPython } from '../scripts/python.js';
import type { Row } from './row.js';

type Counts = Record<
  'keys' | 'repaired' | 'poses' | 'bones' | 'writes' | 'cores' | 'pieces' | 'seconds',
  number
>;

export async function run(): Promise<Row[]> {
  const output = execFileSync(findPython(), ['-B', join(packageRoot(), 'bench', 'editor-calls.py')], {
    env: { ...process.env, TAKEFORGE_NODE: process.execPath },
    encoding: 'utf8',
  });
  const { library, again, long } = JSON.parse(output) as Record<string, Counts>;
  const exactly = (measure: string, value: number, goal: number): Row => ({
    measure,
    value: String(value),
    target: { text: String(goal), met: value === goal },
  });
  return [
    exactly('takes repaired in one folder run', library.repaired, 2000),
    exactly('pose evaluations a key (a read and a read-back)', library.poses / library.keys, 2),
    exactly('pose evaluations a key, already in sync', again.poses / again.keys, 1),
    exactly('writes for each IK bone', library.writes / (5 * library.repaired), 1),
    exactly('writes, already in sync', again.writes, 0),
    exactly('core processes', library.cores + again.cores + long.cores, 1),
    { measure: 'bone reads a key', value: (library.bones / library.keys).toFixed(1) },
    {
      measure: 'time a take, the double included',
      value: `${((1000 * library.seconds) / library.repaired).toFixed(0)} ms`,
    },
    exactly(`takes of ${long.keys} keys repaired, in ${long.pieces + 1} requests`, long.repaired, 1),
    { measure: 'time for that take, the double included', value: `${long.seconds.toFixed(0)} s` },
  ];
}
