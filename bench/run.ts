// npm run bench [-- <name>... [<folder of real files>]]
import { existsSync } from 'node:fs';
import { BlockPrinter } from '../bridge/cli/blocks.js';
import { printLines } from '../bridge/cli/terminal.js';
import { table, type Cell } from '../core/pipeline/blocks.js';
import type { Row } from './row.js';

const BENCHMARKS: Record<string, () => Promise<{ run(folder?: string): Promise<Row[]> }>> = {
  'sync-ik': () => import('./sync-ik.js'),
  speed: () => import('./speed.js'),
  'long-take': () => import('./long-take.js'),
  check: () => import('./check.js'),
  fix: () => import('./fix.js'),
  retarget: () => import('./retarget.js'),
  'retarget-library': () => import('./retarget-library.js'),
  'foot-lock': () => import('./foot-lock.js'),
  'editor-calls': () => import('./editor-calls.js'),
  review: () => import('./review.js'),
  curves: () => import('./curves.js'),
  despike: () => import('./despike.js'),
  ground: () => import('./ground.js'),
  'hand-lock': () => import('./hand-lock.js'),
  locomotion: () => import('./locomotion.js'),
  readers: () => import('./readers.js'),
  fbx: () => import('./fbx.js'),
  uasset: () => import('./uasset.js'),
};

const words = process.argv.slice(2);
const asked = words.filter((word) => Object.hasOwn(BENCHMARKS, word));
const [folder, ...others] = words.filter((word) => !asked.includes(word));
if (others.length > 0 || (folder !== undefined && !existsSync(folder)))
  throw new Error(`Choose from ${Object.keys(BENCHMARKS).join(', ')}, and give at most one folder.`);

for (const title of asked.length > 0 ? asked : Object.keys(BENCHMARKS)) {
  const rows = await (await BENCHMARKS[title]()).run(folder);
  const blocks = table(['measure', 'value', 'beside', 'target'], rows.map(toCells));
  printLines([...new BlockPrinter().lines([{ kind: 'section', title, blocks }]), '']);
}

function toCells({ measure, value, beside = '', target }: Row): Cell[] {
  const verdict: Cell = target
    ? { text: `${target.text}: ${target.met ? 'met' : 'MISSED'}`, tone: target.met ? 'good' : 'error' }
    : '';
  return [measure, value, beside, verdict];
}
