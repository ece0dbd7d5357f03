// npm start: Sync IK Bones on a generated runner.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { declareTools } from '../cli/commands/tools.js';
import { runProgram } from '../cli/program.js';
import { printLines } from '../cli/terminal.js';
import { runnerGlb } from './runner.js';

const folder = join('out', 'demo');
const [parked, repaired] = [join(folder, 'runner-parked.glb'), join(folder, 'runner.glb')];

mkdirSync(folder, { recursive: true });
const runner = await runnerGlb();
for (const path of [parked, repaired]) writeFileSync(path, runner);

await runProgram([declareTools], ['sync-ik', repaired]);
printLines(['', `To see the fault and the repair side by side: node dist/takeforge.cjs review ${parked}`]);
