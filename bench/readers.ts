import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AnimationMixer, PropertyBinding, Texture, TextureLoader, Vector3, type Group } from 'three';
import { BVHLoader } from 'three/examples/jsm/loaders/BVHLoader.js';
import { FBXLoader } from 'three/examples/jsm/loaders/FBXLoader.js';
import type { Scene } from '../core/animation/take.js';
import { readBvh } from '../bridge/formats/bvh/read.js';
import { readFbx } from '../bridge/formats/fbx/read.js';
import { positionAt } from '../core/animation/motion.js';
import { Playback } from '../core/animation/playback.js';
import { bakeTimes } from '../core/animation/timeline.js';
import { median } from '../core/math/scalar.js';
import * as vec3 from '../core/math/vec3.js';
import { DATA } from './data.js';
import type { Row } from './row.js';

const MOCAP = join(DATA, 'mocap');
const HOUR_OF_FRAMES = 3600 * 120;

/** The FBX and BVH readers beside three.js's loaders: how long each takes, and how far their joints differ. */
export async function run(): Promise<Row[]> {
  if (!existsSync(MOCAP)) return [{ measure: 'FBX and BVH', value: 'skipped: ../shared/data is absent' }];
  const bvh = readFileSync(join(MOCAP, 'cmu', '01_01_jumps_and_turns.bvh'));
  const hour = lengthened(bvh, HOUR_OF_FRAMES);
  return [
    {
      measure: 'BVH, 2,752 frames',
      value: timed(() => readBvh(bvh, 'take')),
      beside: `three.js ${timed(() => new BVHLoader().parse(bvh.toString()))}`,
    },
    {
      measure: `BVH, one hour at 120 fps, ${Math.round(hour.length / 1e6)} MB`,
      value: timed(() => readBvh(hour, 'take'), 1),
    },
    ...readdirSync(join(MOCAP, 'fbx')).map((name) => {
      const bytes = readFileSync(join(MOCAP, 'fbx', name));
      const gapCm = worstGapCm(readFbx(bytes), loadInThree(bytes));
      return {
        measure: name,
        value: timed(() => readFbx(bytes)),
        beside: `three.js ${timed(() => loadInThree(bytes))}, joints up to ${gapCm.toFixed(2)} cm away`,
      };
    }),
  ];
}

function timed(work: () => unknown, rounds = 9): string {
  const times = Array.from({ length: rounds }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return `${median(times).toFixed(0)} ms`;
}

/** The BVH with its frames repeated until there are at least `frames`. */
function lengthened(bvh: Buffer, frames: number): Buffer {
  const motion = bvh.subarray(bvh.indexOf('\n', bvh.indexOf('Frame Time')) + 1);
  const repeats = Math.ceil(frames / motion.toString().trim().split('\n').length);
  return Buffer.concat([bvh, ...Array<Buffer>(repeats - 1).fill(motion)]);
}

/** FBXLoader expects a browser, and warns of every material that it does not know. */
function loadInThree(bytes: Buffer): Group {
  const { warn } = console;
  Object.assign(globalThis, { window: { URL: { createObjectURL: () => '' } } });
  Object.assign(TextureLoader.prototype, { load: () => new Texture() });
  console.warn = () => {};
  try {
    return new FBXLoader().parse(new Uint8Array(bytes).buffer, '');
  } finally {
    console.warn = warn;
    Reflect.deleteProperty(globalThis, 'window');
  }
}

/** At rest, and on each frame of each clip but its last, where three.js loops. */
function worstGapCm(scene: Scene, group: Group): number {
  const gapAt = (playback: Playback, frame: number): number[] =>
    scene.skeleton.flatMap(({ name, kind }, bone) => {
      const theirs = kind === 'joint' && group.getObjectByName(PropertyBinding.sanitizeNodeName(name));
      return theirs
        ? vec3.distance(
            theirs.getWorldPosition(new Vector3()).toArray(),
            positionAt(playback.component(bone), frame),
          )
        : [];
    });
  const gaps = gapAt(Playback.atRest(scene), 0);
  const mixer = new AnimationMixer(group);
  for (const clip of scene.clips) {
    const theirs = group.animations.find(({ name }) => name === clip.name);
    if (!theirs) continue;
    mixer.stopAllAction().clipAction(theirs).play();
    const playback = Playback.of({ ...scene, clip }, bakeTimes(clip));
    playback.times.forEach((time, frame) => {
      mixer.setTime(time);
      if (time < theirs.duration - 1e-4) gaps.push(...gapAt(playback, frame));
    });
  }
  return Math.max(...gaps) * scene.space.cmPerUnit;
}
