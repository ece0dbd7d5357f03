// Small rigs and clips, described by name, as takes and as glTF files.
import { Document, NodeIO } from '@gltf-transform/core';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addClip, addSkeleton } from '../../bridge/demo/document.js';
import { runnerGlb } from '../../bridge/demo/runner.js';
import { IDENTITY } from '../../core/math/transform.js';
import { scratchFolder } from './cli.js';
import { track } from './clips.js';
import { degreesBetween, loadOracle } from './oracle.js';
import { GLTF } from './spaces.js';

export const DRIVERS = {
  ik_foot_l: 'foot_l',
  ik_foot_r: 'foot_r',
  ik_hand_gun: 'hand_r',
  ik_hand_l: 'hand_l',
  ik_hand_r: 'hand_r',
};

/** `[name, parent, rest]`, parents first. A name's last earlier bone is the parent. */
export const SMALL_RIG: any[] = [
  ['root', null, {}],
  ['pelvis', 'root', { translation: [0, 1, 0] }],
  ['foot_l', 'pelvis', { translation: [0.1, -0.9, 0] }],
  ['foot_r', 'pelvis', { translation: [-0.1, -0.9, 0] }],
  ['hand_l', 'pelvis', { translation: [0.7, 0.4, 0] }],
  ['hand_r', 'pelvis', { translation: [-0.7, 0.4, 0] }],
  ['ik_foot_root', 'root', {}],
  ['ik_foot_l', 'ik_foot_root', { translation: [0.1, 0.1, 0] }],
  ['ik_foot_r', 'ik_foot_root', { translation: [-0.1, 0.1, 0] }],
  ['ik_hand_root', 'root', {}],
  ['ik_hand_gun', 'ik_hand_root', { translation: [-0.7, 1.4, 0] }],
  ['ik_hand_l', 'ik_hand_gun', { translation: [1.4, 0, 0] }],
  ['ik_hand_r', 'ik_hand_gun', {}],
];

export const aboutZ = (degrees) => [
  0,
  0,
  Math.sin((degrees * Math.PI) / 360),
  Math.cos((degrees * Math.PI) / 360),
];

/** `bone` is a name or an index. */
export const keys = (bone, channel, times, values, interpolation = 'linear') => ({
  bone,
  channel,
  times,
  values,
  interpolation,
});

/** Moves every driver of SMALL_RIG for a second. */
export const SWAY = [keys('pelvis', 'rotation', [0, 0.5, 1], [aboutZ(0), aboutZ(40), aboutZ(-20)])];

export function takeOf(bones, tracks, extra = {}): any {
  const names = bones.map(([name]) => name);
  return {
    space: GLTF,
    fingerprint: 'test',
    skeleton: bones.map(([name, parent, rest], index) => ({
      name,
      parent: names.slice(0, index).lastIndexOf(parent),
      rest: { ...IDENTITY, ...rest },
    })),
    clip: {
      name: 'Clip',
      tracks: tracks.map(({ bone, channel, times, values, interpolation }) =>
        track(typeof bone === 'number' ? bone : names.indexOf(bone), channel, times, values, interpolation),
      ),
    },
    ...extra,
  };
}

/** Writes a take with glTF-Transform, which packs all animation into one buffer view. Node i is bone i. */
export async function writeTake({ skeleton, clip }, path = join(scratchFolder(), 'take.glb')) {
  const document = new Document();
  addClip(document, addSkeleton(document, document.createScene(), skeleton), clip);
  await new NodeIO().write(path, document);
  return path;
}

export async function writeRunner(path = join(scratchFolder(), 'runner.glb'), options = {}) {
  writeFileSync(path, await runnerGlb(options));
  return path;
}

/** By three.js: the largest gaps between bones and their drivers, on every key of those bones, in every clip. */
export async function worstGap(path, pairs: any[] = Object.entries(DRIVERS), cmPerUnit = 100) {
  const worst = { cm: 0, degrees: 0 };
  for (const clip of (await loadOracle(path)).clips) {
    const keyed = new Set<number>(pairs.flat().flatMap((node) => clip.times(node)));
    for (const time of keyed.size > 0 ? keyed : clip.times()) {
      const pose = clip.pose(time);
      for (const [bone, driver] of pairs.map((pair) => pair.map(pose))) {
        worst.cm = Math.max(worst.cm, bone.position.distanceTo(driver.position) * cmPerUnit);
        worst.degrees = Math.max(worst.degrees, degreesBetween(bone.rotation, driver.rotation));
      }
    }
  }
  return worst;
}

export async function expectOnDrivers(path, pairs?, cmPerUnit?) {
  const { cm, degrees } = await worstGap(path, pairs, cmPerUnit);
  expect(cm).toBeLessThan(0.01);
  expect(degrees).toBeLessThan(0.01);
}
