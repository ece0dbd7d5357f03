// Whole processes: laying out their files, and taking their time and memory.
import { spawnSync } from 'node:child_process';
import { closeSync, fsyncSync, mkdirSync, openSync, rmSync, writeSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { median } from '../core/math/scalar.js';

/** Beside the checkout and not in the system's temporary folder, which may be held in memory. */
export const SCRATCH = resolve('out', 'bench');
const FOLDER = join(SCRATCH, 'takes');
const REPORT_MEMORY = pathToFileURL(resolve('bench', 'report-memory.js')).href;

export const PROGRAM = resolve('dist', 'takeforge.cjs');
export const SYNC_IK = [PROGRAM, 'sync-ik'];

/** A fresh folder of copies, flushed so that the run does not pay for writing them, and an empty undo store. */
export function layOut(bytes: Uint8Array, copies = 1): { folder: string; file: string } {
  rmSync(SCRATCH, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  for (let copy = 0; copy < copies; copy++) {
    const file = openSync(join(FOLDER, `${copy}.glb`), 'w');
    writeSync(file, bytes);
    fsyncSync(file);
    closeSync(file);
  }
  return { folder: FOLDER, file: join(FOLDER, '0.glb') };
}

/** Runs a whole process, with its output thrown away. */
export function timed(program: string, args: readonly string[]): { ms: number; sideChannel: string } {
  // Extra certificates double the time that Node takes to start, which would flatter every ratio to it.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, TAKEFORGE_HOME: join(SCRATCH, 'home') };
  const started = performance.now();
  const { status, output, error } = spawnSync(program, args, {
    env,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  const ms = performance.now() - started;
  if (status !== 0) throw error ?? new Error(`${program} failed: ${String(output[2])}`);
  return { ms, sideChannel: String(output[3]) };
}

export function nodeMs(args: readonly string[]): number {
  return timed(process.execPath, args).ms;
}

export function nodeMsAndMegabytes(args: readonly string[]): { ms: number; megabytes: number } {
  const { ms, sideChannel } = timed(process.execPath, ['--import', REPORT_MEMORY, ...args]);
  return { ms, megabytes: Number(sideChannel) / 1024 };
}

/** The median of each contender. They take turns, so that a slow spell of the machine hits all alike. */
export function medians(rounds: number, ...contenders: (() => number)[]): number[] {
  const results = Array.from({ length: rounds }, () => contenders.map((contender) => contender()));
  return contenders.map((_, index) => median(results.map((round) => round[index])));
}
