// What the tests of the release share. Nothing here imports TakeForge's own code.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchFolder } from '../support/cli.js';
import { degreesBetween, loadOracle } from '../support/oracle.js';
import { PROJECT } from '../support/shared.js';

const { TAKEFORGE_RELEASE, TAKEFORGE_RECORD } = process.env;

/** The built package under test. */
export const PACKAGE = resolve(TAKEFORGE_RELEASE ?? PROJECT);
export const SAMPLES = join(PROJECT, 'test', 'release', 'samples');

export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
export const PROGRAM = join(PACKAGE, readJson(join(PACKAGE, 'package.json')).bin.takeforge);

/** A new folder that holds every sample, with an undo store of its own. */
export function workspace() {
  const folder = realpathSync(scratchFolder());
  for (const group of ['inputs', 'stored']) cpSync(join(SAMPLES, group), folder, { recursive: true });
  const at = (...names) => join(folder, ...names);
  const env = { ...process.env, TAKEFORGE_HOME: at('home'), TAKEFORGE_NODE: process.execPath };
  const node = (args) => spawnSync(process.execPath, args, { cwd: folder, env, encoding: 'utf8' });

  /** Runs a command line and expects its exit status. Returns what it printed, parsed under --json. */
  const run = (line, expected = 0) => {
    const { status, stdout, stderr } = node([PROGRAM, ...line.split(' ')]);
    if (status !== expected)
      throw new Error(`"${line}" exited ${status}, not ${expected}:\n${stderr}${stdout}`);
    return line.includes('--json') ? JSON.parse(stdout) : stdout;
  };
  /** Lets programs in the folder import the package by its name. */
  const install = () => {
    mkdirSync(at('node_modules'));
    symlinkSync(PACKAGE, at('node_modules', 'takeforge'), 'junction');
  };
  return { folder, at, env, node, run, install, bytes: (name) => readFileSync(at(name)) };
}

const SHAPES = join(SAMPLES, 'shapes.json');
export const releasedShape = (name) => readJson(SHAPES)[name];

/** Expects each field of the release's document `name`, with the same type. Further fields are fine. */
export function expectShape(name, document) {
  const shape = describeShape([document]);
  if (TAKEFORGE_RELEASE && TAKEFORGE_RECORD)
    writeFileSync(SHAPES, JSON.stringify({ ...readJson(SHAPES), [name]: shape }));
  expect(findBreaks(releasedShape(name), shape, name)).toEqual([]);
}

/** The type that the values share: a type's name, `[element]`, or an object with the fields of them all. */
function describeShape(values) {
  const present = values.filter((value) => value !== null && value !== undefined);
  if (present.length === 0) return null;
  if (Array.isArray(present[0])) return [describeShape(present.flat())];
  if (typeof present[0] !== 'object') return typeof present[0];
  const fields = [...new Set(present.flatMap(Object.keys))];
  return Object.fromEntries(
    fields.map((field) => [field, describeShape(present.map((value) => value[field]))]),
  );
}

function findBreaks(released, actual, path) {
  const kind = (shape) =>
    Array.isArray(shape) ? 'array' : shape && typeof shape === 'object' ? 'object' : shape;
  if (released === null) return actual === undefined ? [`${path} is gone`] : [];
  if (kind(released) !== kind(actual)) return [`${path} was ${kind(released)} and is ${kind(actual)}`];
  // A list such as `notes` may be empty. The tests say so where one must not be.
  if (Array.isArray(released))
    return actual[0] === null ? [] : findBreaks(released[0], actual[0], `${path}[]`);
  if (typeof released === 'string') return [];
  return Object.keys(released).flatMap((field) =>
    findBreaks(released[field], actual[field], `${path}.${field}`),
  );
}

export const FEET = { ik_foot_l: 'foot_l', ik_foot_r: 'foot_r' };
export const HANDS = { ik_hand_gun: 'hand_r', ik_hand_l: 'hand_l', ik_hand_r: 'hand_r' };
export const FRAMES = Array.from({ length: 31 }, (_, frame) => frame / 30);

/** The largest gap between each bone in one file and its partner in another, as three.js plays their last clips. */
export async function measureGap(path, pairs, otherPath = path) {
  const [one, other] = await Promise.all([path, otherPath].map(loadOracle));
  const gaps = FRAMES.flatMap((time) => {
    const [pose, otherPose] = [one, other].map(({ clips }) => clips.at(-1).pose(time));
    return Object.entries(pairs).map(([bone, partner]) => [pose(bone), otherPose(partner)]);
  });
  return {
    cm: 100 * Math.max(...gaps.map(([a, b]) => a.position.distanceTo(b.position))),
    degrees: Math.max(...gaps.map(([a, b]) => degreesBetween(a.rotation, b.rotation))),
  };
}

export async function expectInSync(path, pairs = { ...FEET, ...HANDS } as object) {
  const { cm, degrees } = await measureGap(path, pairs);
  expect(Math.max(cm, degrees)).toBeLessThan(0.01);
}
