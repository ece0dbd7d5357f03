// Projects on disk, and their packages loaded into the `unreal` double through the core's reader.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { openPackage } from '../../bridge/workspace/unreal/open-package.js';
import { CHANNELS, widthOf } from '../../core/animation/clip.js';
import { sampleKeys, valueKind } from '../../core/animation/sampling.js';
import { timeRange } from '../../core/animation/timeline.js';
import { scratchFolder, writeTree } from '../support/cli.js';
import { sequencePackage, skeletonPackage } from '../support/uasset-file.js';
import { toRig } from './editor.js';

/** A project whose /Game/Anims has the parked clips of these names, and a sound Run. The foot travels 50 cm. */
export function writeParkedProject(names, retargeting = undefined) {
  const project = scratchFolder();
  const bones = [
    { name: 'root', parent: -1 },
    { name: 'foot_l', parent: 0 },
    { name: 'ik_foot_l', parent: 0, retargeting },
  ];
  const positions = [0, 20, 50].map((y) => [10, y, 0]);
  const foot = { name: 'foot_l', positions, angles: [[0, 0, 0]], scales: [[1, 1, 1]] };
  const clip = (name, ...tracks) => ({
    [`Content/Anims/${name}.uasset`]: sequencePackage({ name, keyCount: 3, tracks }),
  });
  writeTree(project, {
    'Game.uproject': '{}',
    'Content/SK_Hero.uasset': skeletonPackage(bones),
    ...clip('Run', foot, { ...foot, name: 'ik_foot_l' }),
  });
  for (const name of names) writeTree(project, clip(name, foot));
  return project;
}

/** Every clip under a folder, as rigs for `playInEditor`. */
export function loadPackages(folder) {
  const rigs = new Map();
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  for (const file of files.filter((name) => name.endsWith('.uasset')).sort()) {
    const opened = openPackage(join(folder, file), { skeletons: false });
    if ('passedOver' in opened) continue;
    const { clips, assetPath } = opened;
    const skeleton = opened.skeleton.map(({ rest, ...bone }) => ({ ...bone, ...rest }));
    const key = JSON.stringify(skeleton);
    const rig = toRig(`/Game/Skeletons/SK_${rigs.size}`, skeleton, {
      [assetPath]: onFrames(skeleton, clips[0]),
    });
    if (rigs.has(key)) rigs.get(key).takes.push(...rig.takes);
    else rigs.set(key, { ...rig, translationRetargeting: listRetargeting(skeleton) });
  }
  return [...rigs.values()];
}

/** As the editor holds it: every channel of an animated bone has a key on each frame. */
function onFrames(skeleton, clip) {
  const { frameRate } = clip;
  const keyCount = Math.round(timeRange(clip).end * frameRate) + 1;
  const frames = Float64Array.from({ length: keyCount }, (_, key) => key / frameRate);
  const tracks = [...new Set<number>(clip.tracks.map(({ bone }) => bone))].map((bone) => {
    const channels = CHANNELS.map((channel) => {
      const track = clip.tracks.find((each) => each.bone === bone && each.channel === channel);
      const rest = (_, at) => skeleton[bone][channel][at % widthOf(channel)];
      const length = keyCount * widthOf(channel);
      return [channel, track ? sampleKeys(track, valueKind(channel), frames) : Array.from({ length }, rest)];
    });
    return { bone: skeleton[bone].name, ...Object.fromEntries(channels) };
  });
  const curves = clip.curves?.map((curve) => ({
    ...curve,
    times: [...curve.times],
    values: [...curve.values],
  }));
  return { frameRate, keyCount, tracks, curves, markers: clip.markers, settings: clip.settings };
}

function listRetargeting(skeleton) {
  return Object.fromEntries(
    skeleton
      .filter(({ name, translationRetargeting }) => translationRetargeting && !name.startsWith('VB '))
      .map((bone) => [bone.name, bone.translationRetargeting.toUpperCase().replaceAll('-', '_')]),
  );
}
