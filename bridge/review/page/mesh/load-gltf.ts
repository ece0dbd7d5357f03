import type { GLTF } from '@gltf-transform/core';
import type { Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { GltfMesh } from '../../shared/messages.js';

/** The extensions that shape a mesh or place its colours. The rest are of no use in judging motion. */
const NEEDED =
  /^(KHR_draco_mesh_compression|(EXT|KHR)_meshopt_compression|KHR_mesh_quantization|KHR_texture_transform)$/;

const loader = new GLTFLoader()
  .setMeshoptDecoder(MeshoptDecoder)
  .setDRACOLoader(new DRACOLoader().setDecoderPath('./').setWorkerLimit(1));

/** The three.js object of each bone, with the meshes that hang from it. */
export async function loadGltf({ json, resources, nodeOfBone }: GltfMesh): Promise<Object3D[]> {
  const urls = resources.map((bytes) => URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>])));
  const linked = <Entry extends { uri?: string }>(entry: Entry): Entry => ({
    ...entry,
    uri: entry.uri && urls[Number(entry.uri)],
  });
  const file = JSON.parse(json) as GLTF.IGLTF;
  const plain: GLTF.IGLTF = {
    ...file,
    scenes: [],
    extensions: undefined,
    extensionsRequired: undefined,
    extensionsUsed: file.extensionsUsed?.filter((name) => NEEDED.test(name)),
    buffers: file.buffers?.map(linked),
    images: file.images?.map(linked),
    nodes: file.nodes?.map((node) => ({ ...node, camera: undefined, extensions: undefined })),
    textures: file.textures?.map((texture) => ({ sampler: texture.sampler, source: imageIndex(texture) })),
    materials: file.materials?.map((material) => matte(material, file)),
  };
  try {
    const { parser } = await loader.parseAsync(JSON.stringify(plain, withoutExtras), '');
    return await Promise.all(
      nodeOfBone.map((node) => parser.getDependency('node', node) as Promise<Object3D>),
    );
  } finally {
    for (const url of urls) URL.revokeObjectURL(url);
  }
}

function withoutExtras(key: string, value: unknown): unknown {
  return key === 'extras' ? undefined : value;
}

function imageIndex({ source, extensions }: GLTF.ITexture): number | undefined {
  return source ?? (extensions?.EXT_texture_webp as GLTF.ITexture | undefined)?.source;
}

/** The base colour alone: metal would be black on a stage with nothing to reflect. */
function matte(
  { pbrMetallicRoughness, alphaMode, alphaCutoff, doubleSided }: GLTF.IMaterial,
  file: GLTF.IGLTF,
): GLTF.IMaterial {
  const { baseColorFactor, baseColorTexture } = pbrMetallicRoughness ?? {};
  const texture = baseColorTexture && file.textures?.[baseColorTexture.index];
  const image = texture && file.images?.[imageIndex(texture) ?? -1];
  const isPresent = (image?.uri ?? image?.bufferView) !== undefined;
  return {
    alphaMode,
    alphaCutoff,
    doubleSided,
    pbrMetallicRoughness: {
      baseColorFactor,
      baseColorTexture: isPresent ? baseColorTexture : undefined,
      metallicFactor: 0,
      roughnessFactor: 0.7,
    },
  };
}
