// Loads real files into the `unreal` double, and evaluates what comes back with three.js.
import { spawnSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { CHANNELS, widthOf } from '../../core/animation/clip.js';
import type { WireClip } from '../../schemas/generated/take.js';
import { findPython } from '../../scripts/python.js';
import { scratchFolder } from '../support/cli.js';
import { readGltfFile } from '../support/gltf-file.js';
import { degreesBetween, loadOracle } from '../support/oracle.js';
import { DRIVERS } from '../support/rigs.js';
import { PROJECT } from '../support/shared.js';

const PYTHON = findPython();

/** Each mirrors a right-handed space into Unreal's: Z up, centimetres. */
const FROM_Y_UP_METRES = new Matrix4(100, 0, 0, 0, 0, 0, 100, 0, 0, 100, 0, 0, 0, 0, 0, 1);
const FROM_Z_UP_CM = new Matrix4().makeScale(1, -1, 1);

/** A glTF's skeleton and clips as an import would leave them in `folder`: a key a frame, less the fingers. */
export async function importRig(path, folder) {
  const oracle = await loadOracle(path);
  const { nodes } = readGltfFile(path).json;
  const below = (node, parent) => [
    [node, parent],
    ...(/^hand_/.test(nodes[node].name) ? [] : (nodes[node].children ?? [])).flatMap((child) =>
      below(child, node),
    ),
  ];
  const tree = below(oracle.names.indexOf('root'), undefined);
  const isMetres = tree.every(([node]) => oracle.rest(node).position.length() < 10);
  const space = isMetres ? FROM_Y_UP_METRES : FROM_Z_UP_CM;
  const spaceInverse = space.clone().invert();
  const toKey = (pose, node, parent) => {
    const local = parent === undefined ? new Matrix4() : pose(parent).matrix.clone().invert();
    const parts = [new Vector3(), new Quaternion(), new Vector3()] as const;
    local
      .multiply(pose(node).matrix)
      .premultiply(space)
      .multiply(spaceInverse)
      .decompose(...parts);
    return parts.map((part) => part.toArray());
  };
  const takes = oracle.clips.map((clip) => {
    const times = clip.times();
    const rate = Math.round(1 / (times[1] - times[0])) === 30 ? 30 : 24;
    const length = Math.round((times.at(-1) - times[0]) * rate) + 1;
    const poses = Array.from({ length }, (_, key) => clip.pose(times[0] + key / rate));
    const tracks = tree
      .filter(([node]) => clip.times(node).length > 0)
      .map(([node, parent]) => [nodes[node].name, poses.map((pose) => toKey(pose, node, parent))]);
    return {
      package: `${folder}/${clip.name.replace(/\W/g, '_')}`,
      rate,
      tracks: Object.fromEntries(tracks),
    };
  });
  const bones = tree.map(([node, parent]) => [
    nodes[node].name,
    nodes[parent]?.name ?? null,
    toKey(oracle.rest, node, parent),
  ]);
  return { package: `${folder}/SK_${basename(path).replace(/\W.*/, '')}`, bones, takes };
}

/** Runs `drive.py`. The first outcome is the state before any step. `watch` limits the takes that come back. */
export function playInEditor(
  rigs,
  steps,
  { project = scratchFolder(), plugin = undefined, watch = undefined, env = {} } = {},
) {
  const { status, stdout, stderr } = spawnSync(
    PYTHON,
    ['-B', '-X', 'utf8', join(PROJECT, 'test/ue_plugin/drive.py')],
    {
      input: JSON.stringify({ project, plugin: plugin ? [plugin] : [], rigs, steps, watch }),
      cwd: project,
      env: { ...process.env, TAKEFORGE_NODE: process.execPath, DOUBLE_NODE: process.execPath, ...env },
      encoding: 'utf8',
      maxBuffer: 2 ** 29,
    },
  );
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** A wire skeleton and its wire clips, by package, as the double takes them. */
export function toRig(asset, skeleton, clips = {}) {
  const toKeys = (track, keyCount) =>
    Array.from({ length: keyCount }, (_, key) =>
      CHANNELS.map((channel) => {
        const width = widthOf(channel);
        return Array.from(track[channel].slice(key * width, (key + 1) * width));
      }),
    );
  return {
    package: asset,
    bones: skeleton.map((bone) => [
      bone.name,
      skeleton[bone.parent]?.name ?? null,
      CHANNELS.map((channel) => bone[channel]),
    ]),
    takes: Object.entries(clips).map(
      ([asset, { frameRate, keyCount, tracks, ...rest }]: [string, WireClip]) => ({
        ...rest,
        package: asset,
        rate: frameRate,
        tracks: Object.fromEntries(tracks.map((track) => [track.bone, toKeys(track, keyCount)])),
      }),
    ),
  };
}

/**
 * Runs tools through their Python calls, all in one editor. A job is `{ tool, options, take, target? }`, as the
 * tool's route takes them, with the take in Unreal's space. Each gives `error` (empty on success), `warnings`,
 * `report` if the tool only reads, and the resulting `clip` as on the wire.
 */
export function runToolsInEditor(jobs) {
  const rigs = jobs.flatMap(({ take, target }, at) => [
    toRig(`/Game/Job${at}/Skeleton`, take.skeleton, { [`/Game/Job${at}/Take`]: take.clip }),
    ...(target ? [toRig(`/Game/Job${at}/Target`, target.skeleton)] : []),
  ]);
  const steps = jobs.map(({ tool, options, target }, at) => ({
    tool,
    on: `/Game/Job${at}/Take`,
    options: { ...options, ...(target && { target: `/Game/Job${at}/Target` }) },
  }));
  const [, ...outcomes] = playInEditor(rigs, steps, { watch: [] });
  return outcomes.map(({ result: { asset, ...result }, tracks, clips, warnings }, at) => {
    const { take, target } = jobs[at];
    const toTrack = ({ name }) => {
      const keys = tracks[asset][name.toLowerCase()];
      const channels = CHANNELS.map((channel, part) => [channel, keys?.flatMap((key) => key[part])]);
      return keys ? [{ bone: name, ...Object.fromEntries(channels) }] : [];
    };
    return {
      ...result,
      warnings,
      clip: { ...clips[asset], tracks: (target ?? take).skeleton.flatMap(toTrack) },
    };
  });
}

/** A bone's component-space transform on every key. */
export function playBone({ bones }, tracks, bone) {
  const matrixAt = (name, key) => {
    const [, parent, rest] = bones.find(([each]) => each === name);
    const [t, r, s] = tracks[name.toLowerCase()]?.[key] ?? rest;
    const local = new Matrix4().compose(new Vector3(...t), new Quaternion(...r), new Vector3(...s));
    return parent === null ? local : local.premultiply(matrixAt(parent, key));
  };
  return (Object.values(tracks)[0] as unknown[]).map((_, key) => {
    const [position, rotation] = [new Vector3(), new Quaternion()];
    matrixAt(bone, key).decompose(position, rotation, new Vector3());
    return { position, rotation: rotation.normalize() };
  });
}

export function largestGap(rig, tracks) {
  const gap = { cm: 0, degrees: 0 };
  for (const [bone, driver] of Object.entries(DRIVERS)) {
    const wanted = playBone(rig, tracks, driver);
    playBone(rig, tracks, bone).forEach(({ position, rotation }, key) => {
      gap.cm = Math.max(gap.cm, position.distanceTo(wanted[key].position));
      gap.degrees = Math.max(gap.degrees, degreesBetween(rotation, wanted[key].rotation));
    });
  }
  return gap;
}

export const measureTravel = (motion) =>
  motion.slice(1).reduce((sum, { position }, key) => sum + position.distanceTo(motion[key].position), 0);
