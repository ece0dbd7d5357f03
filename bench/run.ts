// npm run bench [-- <name>...]
import { printLines, styled, table, type Cell } from '../bridge/cli/terminal.js';
import type { Row } from './row.js';

const BENCHMARKS: Record<string, () => Promise<{ run(): Promise<Row[]> }>> = {
  'sync-ik': () => import('./sync-ik.js'),
  check: () => import('./check.js'),
  retarget: () => import('./retarget.js'),
  'foot-lock': () => import('./foot-lock.js'),
  'editor-calls': () => import('./editor-calls.js'),
  review: () => import('./review.js'),
  readers: () => import('./readers.js'),
};

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(BENCHMARKS)) {
  if (!Object.hasOwn(BENCHMARKS, name)) throw new Error(`Choose from ${Object.keys(BENCHMARKS).join(', ')}.`);
  const rows = await (await BENCHMARKS[name]()).run();
  printLines([
    styled(name, 'bold'),
    ...table(['measure', 'value', 'beside', 'target'], rows.map(cellsOf)),
    '',
  ]);
}

function cellsOf({ measure, value, beside = '', target }: Row): Cell[] {
  const verdict: Cell = target
    ? { text: `${target.text}: ${target.met ? 'met' : 'MISSED'}`, style: target.met ? 'green' : 'red' }
    : '';
  return [measure, value, beside, verdict];
}
