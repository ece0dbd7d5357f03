// A skeleton and a clip in a glTF-Transform document, exactly as they are given. TakeForge's own writer has no part
// in it, so the tests can judge that writer on these files.
import type { Accessor, Document, GLTF, Node, Scene, TypedArray } from '@gltf-transform/core';
import type { Clip, Numbers } from '../../core/animation/clip.js';
import type { Skeleton } from '../../core/animation/skeleton.js';

const INTERPOLATIONS = { linear: 'LINEAR', step: 'STEP', cubic: 'CUBICSPLINE' } as const;

export function addAccessor(document: Document, type: GLTF.AccessorType, values: TypedArray): Accessor {
  const buffer = document.getRoot().listBuffers().at(0) ?? document.createBuffer();
  return document.createAccessor().setType(type).setArray(values).setBuffer(buffer);
}

/** Node i is bone i. */
export function addSkeleton(document: Document, scene: Scene, skeleton: Skeleton): Node[] {
  const nodes = skeleton.map(({ name, rest }) =>
    document
      .createNode(name)
      .setTranslation([...rest.translation])
      .setRotation([...rest.rotation])
      .setScale([...rest.scale]),
  );
  skeleton.forEach(({ parent }, bone) => (nodes[parent] ?? scene).addChild(nodes[bone]));
  return nodes;
}

/** Tracks that share their times share an accessor. */
export function addClip(document: Document, nodes: readonly Node[], clip: Clip): void {
  const animation = document.createAnimation(clip.name);
  const inputs = new Map<Numbers, Accessor>();
  for (const { bone, channel, interpolation, times, values } of clip.tracks) {
    if (!inputs.has(times)) inputs.set(times, addAccessor(document, 'SCALAR', new Float32Array(times)));
    const sampler = document
      .createAnimationSampler()
      .setInput(inputs.get(times)!)
      .setOutput(addAccessor(document, channel === 'rotation' ? 'VEC4' : 'VEC3', new Float32Array(values)))
      .setInterpolation(INTERPOLATIONS[interpolation]);
    animation
      .addSampler(sampler)
      .addChannel(
        document
          .createAnimationChannel()
          .setSampler(sampler)
          .setTargetNode(nodes[bone])
          .setTargetPath(channel),
      );
  }
}
