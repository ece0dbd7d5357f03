import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runnerGlb } from '../bridge/demo/runner.js';
import { FILE_TOOLS } from '../bridge/operations/arguments.js';
import { DATA } from './data.js';
import { layOut, nodeMs, nodeMsAndMegabytes, PROGRAM, SCRATCH } from './process.js';
import type { Row } from './row.js';

const [TARGET, CONTROLS, OUTPUT] = ['target.glb', 'controls.json', 'result.glb'].map((name) =>
  join(SCRATCH, name),
);
const MANNEQUIN = join(DATA, 'parked', 'mannequin.glb');

/** What a tool cannot run without, or what gives it the most to do. */
const ARGUMENTS: Readonly<Record<string, readonly string[]>> = {
  trim: ['--frames', '10-400000'],
  resample: ['--fps', '30'],
  retarget: ['--to', existsSync(MANNEQUIN) ? MANNEQUIN : TARGET],
  curves: ['--preset', 'lyra'],
  'root-motion': ['--mode', 'remove'],
  'leg-bake': ['--controls', CONTROLS],
  ground: ['--floor', '10'],
  'hand-lock': ['--grip', 'whole-clip'],
  fix: ['--warnings'],
  check: ['--ignore', 'ik-parked'],
};

/** Every tool on one hour of running at 120 frames a second, with parked IK bones, sliding feet and an open seam. */
export async function run(): Promise<Row[]> {
  const { file } = layOut(await runnerGlb({ seconds: 3600, frameRate: 120, rootMotion: true }));
  nodeMs([
    PROGRAM,
    'root-motion',
    file,
    '--mode',
    'level',
    '--scale',
    '1.3',
    '--then',
    'trim --frames 0-431960',
    '--in-place',
  ]);
  writeFileSync(TARGET, await runnerGlb());
  nodeMs([PROGRAM, 'leg', 'extract', TARGET, '--out', CONTROLS]);
  const rows = FILE_TOOLS.map(({ id, command = id, output }) => {
    const out = output.mode === 'none' ? [] : ['--out', OUTPUT, '--force'];
    const { ms, megabytes } = nodeMsAndMegabytes([
      PROGRAM,
      ...command.split(' '),
      file,
      ...(ARGUMENTS[id] ?? []),
      ...out,
    ]);
    rmSync(OUTPUT, { force: true });
    return {
      measure: id,
      value: `${megabytes.toFixed(0)} MB`,
      beside: `${(ms / 1000).toFixed(0)} s`,
      target: { text: 'under 1 GB', met: megabytes < 1024 },
    };
  });
  rmSync(SCRATCH, { recursive: true, force: true });
  return rows;
}
