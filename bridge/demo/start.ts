// npm start: Sync IK Bones on a generated runner.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { syncIkPresenter } from '../cli/presenters/sync-ik.js';
import { reportRun } from '../cli/report-run.js';
import { printLines } from '../cli/terminal.js';
import { syncIkOperation } from '../operations/sync-ik.js';
import { runnerGlb } from './runner.js';

const folder = join('out', 'demo');
const [parked, repaired] = [join(folder, 'runner-parked.glb'), join(folder, 'runner.glb')];

mkdirSync(folder, { recursive: true });
const runner = await runnerGlb();
for (const path of [parked, repaired]) writeFileSync(path, runner);

await reportRun(syncIkOperation, [repaired], {}, {}, syncIkPresenter(false));
printLines(['', `To see the fault and the repair side by side: npx takeforge review ${parked}`]);
