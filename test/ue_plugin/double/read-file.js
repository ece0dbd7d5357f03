// The double's importers: prints a .glb's skeleton, or a Z-up FBX's keys, in Unreal's space. three.js reads them.
import { readFileSync } from 'node:fs';

const bytes = new Uint8Array(readFileSync(process.argv[2])).buffer;
Object.assign(globalThis, { window: {}, self: globalThis, console: { ...console, warn() {} } });
console.log(JSON.stringify(await (process.argv[2].endsWith('.glb') ? readSkeleton() : readKeys())));

/** From Y up and metres. */
async function readSkeleton() {
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const { scene } = await new GLTFLoader().parseAsync(bytes, '');
  const { bones } = scene.getObjectByProperty('isSkinnedMesh', true).skeleton;
  const toKey = ({ position: t, quaternion: r, scale: s }) => [
    [100 * t.x, 100 * t.z, 100 * t.y],
    [-r.x, -r.z, -r.y, r.w],
    [s.x, s.z, s.y],
  ];
  return {
    bones: bones.map((bone) => [bone.name, bone.parent.isBone ? bone.parent.name : null, toKey(bone)]),
  };
}

/** Y is mirrored. */
async function readKeys() {
  const [{ FBXLoader }, { AnimationMixer, LoopOnce }] = await Promise.all([
    import('three/addons/loaders/FBXLoader.js'),
    import('three'),
  ]);
  const scene = new FBXLoader().parse(bytes, '');
  const [clip] = scene.animations;
  const rate = Math.round((Math.max(...clip.tracks.map(({ times }) => times.length)) - 1) / clip.duration);
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(clip).setLoop(LoopOnce).play();
  action.clampWhenFinished = true;
  const tracks = Object.fromEntries(clip.tracks.map(({ name }) => [name.replace(/\.\w+$/, ''), []]));
  for (let frame = 0; frame <= Math.round(clip.duration * rate); frame++) {
    mixer.update(frame === 0 ? 0 : 1 / rate);
    for (const [name, keys] of Object.entries(tracks)) {
      const { position: t, quaternion: r, scale } = scene.getObjectByName(name);
      keys.push([[t.x, -t.y, t.z], [-r.x, r.y, -r.z, r.w], scale.toArray()]);
    }
  }
  return { rate, tracks };
}
