import { Document, WebIO, type Accessor, type Node } from '@gltf-transform/core';
import type { Clip } from '../../../core/animation/clip.js';
import type { Skeleton } from '../../../core/animation/skeleton.js';
import type { Scene } from '../../../core/animation/take.js';
import { checkLimit } from '../../../core/limits.js';
import * as affine from '../../../core/math/affine.js';
import type { Affine } from '../../../core/math/affine.js';
import * as quat from '../../../core/math/quat.js';
import { IDENTITY, type Transform } from '../../../core/math/transform.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Encoded, WriteOptions } from '../format.js';
import type { AccessorType } from './accessors.js';
import { findKeyRange, INTERPOLATIONS } from './animations.js';
import { writeRecord } from './clip-record.js';
import { toDataUri } from './container.js';
import { convertSpace } from './convert-space.js';
import { addRestTrack, isEmptyClip, prepareClip, toFloatKeys, toFloats } from './keys.js';
import { toNodeExtras } from './nodes.js';
import { checkVrmOutput } from './vrm-rules.js';

/** A new glTF, Y-up and in metres, with the scene's skeleton, bind pose and clips. Node i is bone i. */
export async function createGltf(source: Scene, { extension }: WriteOptions): Promise<Encoded> {
  checkVrmOutput(extension);
  const notes: string[] = [];
  const { space, skeleton, clips } = convertSpace(source, notes);
  const upright = {
    ...IDENTITY,
    rotation: quat.swing({ x: vec3.X, y: vec3.Y, z: vec3.Z }[space.up], vec3.Y),
  };
  const skins = assignSkins(skeleton);

  const document = new Document();
  document.getRoot().getAsset().generator = 'TakeForge';
  const nodes = skeleton.map((bone) =>
    createNode(document, bone.name, bone.rest).setExtras(toNodeExtras(bone) ?? {}),
  );
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  // One more node, which is no joint, stands the scene upright or gives a skin the common root that glTF demands.
  const needsTop = space.up !== 'y' || !haveCommonRoots(skeleton, skins);
  const topName = skeleton.some(({ name }) => name === 'Armature') ? 'Scene' : 'Armature';
  const top = needsTop ? createNode(document, topName, upright) : undefined;
  if (top) scene.addChild(top);
  skeleton.forEach(({ parent }, bone) => (nodes[parent] ?? top ?? scene).addChild(nodes[bone]));

  const binds = findBindPose(skeleton, upright);
  for (const index of new Set(skins.filter((skin) => skin !== undefined))) {
    const joints = [...skeleton.keys()].filter((bone) => skins[bone] === index);
    const inverses = joints.flatMap((bone) => affine.toMatrix(affine.invert(binds[bone]) ?? affine.IDENTITY));
    const skin = document
      .createSkin()
      .setInverseBindMatrices(createAccessor(document, 'MAT4', toFloats(Float64Array.from(inverses))));
    for (const bone of joints) skin.addJoint(nodes[bone]);
  }

  for (const clip of clips) {
    if (isEmptyClip(clip)) notes.push(`Clip "${clip.name}" has no keys, and was left out.`);
    else {
      const prepared = prepareClip(clip, notes);
      createAnimation(
        document,
        nodes,
        clip.tracks.length > 0 ? prepared : addRestTrack(prepared, skeleton, notes),
      );
    }
  }
  return { parts: [await encode(document, extension !== '.gltf')], notes };
}

/**
 * Each bone's skin, or undefined for a node that is no joint. A plain node below a joint is one too, as it is for
 * Unreal; a plain node above the joints is not. Where the source marks no joints, all plain nodes are.
 */
function assignSkins(skeleton: Skeleton): (number | undefined)[] {
  const hasJoints = skeleton.some(({ kind }) => kind === 'joint');
  const firstSkin = skeleton.find(({ skin }) => skin !== undefined)?.skin ?? 0;
  const skins: (number | undefined)[] = [];
  for (const { kind, skin, parent } of skeleton) {
    const isJoint = kind === 'joint' || (kind === undefined && (!hasJoints || skins[parent] !== undefined));
    skins.push(skin ?? (isJoint ? (skins[parent] ?? firstSkin) : undefined));
  }
  return skins;
}

function haveCommonRoots(skeleton: Skeleton, skins: readonly (number | undefined)[]): boolean {
  const roots: number[] = [];
  const rootOfSkin = new Map<number, number>();
  return skeleton.every(({ parent }, bone) => {
    roots.push(roots[parent] ?? bone);
    const skin = skins[bone];
    if (skin !== undefined && !rootOfSkin.has(skin)) rootOfSkin.set(skin, roots[bone]);
    return skin === undefined || rootOfSkin.get(skin) === roots[bone];
  });
}

/** In the new file's scene space. A bone that no skin binds sits on its parent as it does at rest. */
function findBindPose(skeleton: Skeleton, upright: Transform): Affine[] {
  const top = affine.fromTransform(upright);
  const pose: Affine[] = [];
  for (const { bind, rest, parent } of skeleton)
    pose.push(affine.multiply(bind ? top : (pose[parent] ?? top), affine.fromTransform(bind ?? rest)));
  return pose;
}

function createNode(document: Document, name: string, { translation, rotation, scale }: Transform): Node {
  return document
    .createNode(name)
    .setTranslation([...translation])
    .setRotation([...rotation])
    .setScale([...scale]);
}

function createAccessor(document: Document, type: AccessorType, values: Float32Array<ArrayBuffer>): Accessor {
  const buffer = document.getRoot().listBuffers().at(0) ?? document.createBuffer();
  return document.createAccessor().setType(type).setArray(values).setBuffer(buffer);
}

function createAnimation(document: Document, nodes: readonly Node[], clip: Clip): void {
  const animation = document.createAnimation(clip.name);
  animation.setExtras(writeRecord(clip, findKeyRange(clip, []), clip.extras) ?? {});
  const inputs = new Map<Float32Array, Accessor>();
  for (const track of clip.tracks) {
    const { interpolation, times, values } = toFloatKeys(track);
    if (!inputs.has(times)) inputs.set(times, createAccessor(document, 'SCALAR', times));
    const sampler = document
      .createAnimationSampler()
      .setInput(inputs.get(times)!)
      .setOutput(createAccessor(document, track.channel === 'rotation' ? 'VEC4' : 'VEC3', values))
      .setInterpolation(INTERPOLATIONS[interpolation]);
    const channel = document
      .createAnimationChannel()
      .setSampler(sampler)
      .setTargetNode(nodes[track.bone])
      .setTargetPath(track.channel);
    animation.addSampler(sampler).addChannel(channel);
  }
}

/** A .gltf gets its buffer as a data URI, so that it is one file. */
async function encode(document: Document, isBinary: boolean): Promise<Uint8Array> {
  const bytes = document
    .getRoot()
    .listAccessors()
    .reduce((sum, accessor) => sum + accessor.getByteLength(), 0);
  checkLimit('fileBytes', bytes, 'the result');
  const io = new WebIO();
  if (isBinary) return io.writeBinary(document);
  const { json, resources } = await io.writeJSON(document);
  for (const buffer of json.buffers ?? []) buffer.uri = toDataUri([resources[buffer.uri!]]);
  return Buffer.from(JSON.stringify(json));
}
