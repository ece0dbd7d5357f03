// Autodesk's FBX SDK, which Unreal imports with, as the converter FBX2glTF holds it. It fails silently: compare poses.
import { execFileSync } from 'node:child_process';
import { accessSync, chmodSync, constants, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir, type } from 'node:os';
import { dirname, join } from 'node:path';
import { Matrix4, Quaternion, Vector3 } from 'three';

export function findSdk(): string {
  const folder = dirname(createRequire(import.meta.url).resolve('fbx2gltf'));
  const program = join(folder, 'bin', type(), type() === 'Windows_NT' ? 'FBX2glTF.exe' : 'FBX2glTF');
  try {
    accessSync(program, constants.X_OK);
  } catch {
    // The package is published without the execute bit.
    chmodSync(program, 0o755);
  }
  return program;
}

/** In centimetres, Y up. */
export interface SdkJoint {
  readonly position: Vector3;
  readonly rotation: Quaternion;
}

export interface SdkClip {
  readonly name: string;
  /** From the take's first key to its last, whatever span the take states. */
  readonly frameCount: number;
  readonly poseAt: (frame: number) => Map<string, SdkJoint>;
  /** By frame, for the first mesh with blend shapes. */
  readonly weights?: Float32Array;
}

export interface SdkScene {
  /** Each node's parent, by name. */
  readonly parents: Map<string, string | undefined>;
  readonly meshCount: number;
  readonly rest: Map<string, SdkJoint>;
  readonly clips: SdkClip[];
}

export function playInSdk(fbx: Uint8Array, frameRate: 24 | 30 | 60 = 30): SdkScene {
  const glb = convert(fbx, frameRate);
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const {
    nodes,
    meshes = [],
    animations = [],
    accessors,
    bufferViews,
  } = JSON.parse(glb.toString('utf8', 20, jsonEnd));
  const readFloats = (accessor: number): Float32Array => {
    const { byteOffset = 0, byteLength } = bufferViews[accessors[accessor].bufferView];
    return new Float32Array(
      new Uint8Array(glb.subarray(jsonEnd + 8 + byteOffset).subarray(0, byteLength)).buffer,
    );
  };
  const pose = (keys: Map<string, Float32Array>, frame: number): Map<string, SdkJoint> => {
    const joints = new Map<string, SdkJoint>();
    const visit = (index: number, above: Matrix4): void => {
      const read = (path: string, still: number[]): number[] => {
        const keyed = keys
          .get(`${index} ${path}`)
          ?.subarray(frame * still.length, (frame + 1) * still.length);
        return [...(keyed ?? nodes[index][path] ?? still)];
      };
      const local = new Matrix4().compose(
        new Vector3(...read('translation', [0, 0, 0])),
        new Quaternion(...read('rotation', [0, 0, 0, 1])).normalize(),
        new Vector3(...read('scale', [1, 1, 1])),
      );
      const world = above.clone().multiply(local);
      const [position, rotation] = [new Vector3(), new Quaternion()];
      world.decompose(position, rotation, new Vector3());
      joints.set(nodes[index].name, {
        position: position.multiplyScalar(100),
        rotation: rotation.normalize(),
      });
      for (const child of nodes[index].children ?? []) visit(child, world);
    };
    for (const top of nodes[0].children ?? []) visit(top, new Matrix4());
    return joints;
  };
  const findParent = (child: number): string | undefined =>
    nodes.slice(1).find(({ children }: any) => children?.includes(child))?.name;
  return {
    parents: new Map(nodes.slice(1).map(({ name }: any, index: number) => [name, findParent(index + 1)])),
    meshCount: meshes.length,
    rest: pose(new Map(), 0),
    clips: animations.map(({ name, channels, samplers }: any) => {
      const keys = new Map<string, Float32Array>(
        channels.map(({ target, sampler }: any) => [
          `${target.node} ${target.path}`,
          readFloats(samplers[sampler].output),
        ]),
      );
      return {
        name,
        frameCount: accessors[samplers[0].input].count,
        poseAt: (frame: number) => pose(keys, frame),
        weights: [...keys].find(([target]) => target.endsWith('weights'))?.[1],
      };
    }),
  };
}

function convert(fbx: Uint8Array, frameRate: number): Buffer {
  const folder = mkdtempSync(join(tmpdir(), 'takeforge-sdk-'));
  try {
    writeFileSync(join(folder, 'in.fbx'), fbx);
    const options = ['--binary', '--anim-framerate', `bake${frameRate}`, '-i', 'in.fbx', '-o', 'out'];
    execFileSync(findSdk(), options, { cwd: folder, stdio: ['ignore', 'pipe', 'pipe'] });
    return readFileSync(join(folder, 'out.glb'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export interface Gap {
  readonly cm: number;
  readonly degrees: number;
}

/** The largest distance and angle between the two joints of any pair. */
export function measureGap(pairs: Iterable<readonly [SdkJoint | undefined, SdkJoint | undefined]>): Gap {
  let [cm, degrees] = [0, 0];
  for (const [a, b] of pairs) {
    if (!a || !b) return { cm: Infinity, degrees: Infinity };
    const { x, y, z, w } = a.rotation.clone().invert().multiply(b.rotation);
    cm = Math.max(cm, a.position.distanceTo(b.position));
    degrees = Math.max(degrees, (Math.atan2(Math.hypot(x, y, z), Math.abs(w)) * 360) / Math.PI);
  }
  return { cm, degrees };
}

export const IK_DRIVERS = {
  ik_foot_l: 'foot_l',
  ik_foot_r: 'foot_r',
  ik_hand_gun: 'hand_r',
  ik_hand_l: 'hand_l',
  ik_hand_r: 'hand_r',
};

export function listPoses({ frameCount, poseAt }: SdkClip): Map<string, SdkJoint>[] {
  return Array.from({ length: frameCount }, (_, frame) => poseAt(frame));
}

/** Over every frame of every clip: how far the mannequin's IK bones are from their drivers. */
export function measureIkGap({ clips }: SdkScene): Gap {
  const links = Object.entries(IK_DRIVERS);
  return measureGap(
    clips
      .flatMap(listPoses)
      .flatMap((pose) =>
        links
          .filter(([bone]) => pose.has(bone))
          .map(([bone, driver]) => [pose.get(bone), pose.get(driver)] as const),
      ),
  );
}

/** Over every frame of every clip: how far the nodes have moved that are no IK bones, and hang from none. */
export function measureOthersGap(before: SdkScene, after: SdkScene): Gap {
  const isCarried = (name?: string): boolean =>
    name !== undefined && (name in IK_DRIVERS || isCarried(before.parents.get(name)));
  const names = [...before.parents.keys()].filter((name) => !isCarried(name));
  return measureGap(
    before.clips.flatMap((clip, index) =>
      listPoses(clip).flatMap((pose, frame) => {
        const now =
          after.clips[index]?.frameCount === clip.frameCount ? after.clips[index].poseAt(frame) : undefined;
        return names.map((name) => [pose.get(name), now?.get(name)] as const);
      }),
    ),
  );
}

/**
 * `measureIkGap` for a rig that may be unevenly scaled under the inherit type RrSs, as Unreal's exports are. The SDK
 * plays that correctly, but its converter has no way to state it in glTF and turns the bones below by degrees. Under
 * RrSs a rotation does not depend on any scale, so the angles are taken from a copy whose scales have been renamed away.
 */
export function measureIkGapUnsheared(fbx: Buffer, played: SdkScene): Gap {
  const gap = measureIkGap(played);
  if (gap.degrees < 0.01) return gap;
  const unscaled = Buffer.from(fbx.toString('latin1').replaceAll('Lcl Scaling', 'Not Scaling'), 'latin1');
  return { cm: gap.cm, degrees: measureIkGap(playInSdk(unscaled)).degrees };
}
