import { realpathSync } from 'node:fs';
import type { Asset } from '../../workspace/asset.js';
import type { FbxDocument } from '../../formats/fbx/read.js';
import type { Gltf } from '../../formats/gltf/read.js';
import { decodeDataUri, type Container } from '../../formats/gltf/container.js';
import { sideFilePath } from '../../workspace/side-files.js';
import { isInside } from '../../workspace/paths.js';
import { readBytes } from '../../workspace/read-bytes.js';
import type { Model } from '../shared/messages.js';
import { findMeshNodes, readSurfaces } from './fbx-mesh.js';

export function hasMesh({ format, document }: Asset): boolean {
  if (format === 'fbx') return findMeshNodes(document as FbxDocument).length > 0;
  return (
    format === 'gltf' &&
    Boolean((document as Gltf).container.json.nodes?.some(({ mesh }) => mesh !== undefined))
  );
}

/**
 * An asset's meshes with all that they need, so that the page follows no `uri` of the file's. A side file is
 * sent only from within `folder`.
 */
export function readModel(asset: Asset, folder: string): Model {
  if (!hasMesh(asset)) return { notes: [] };
  const { path, space, skeleton } = asset;
  if (asset.format === 'fbx')
    return {
      mesh: {
        format: 'plain',
        rig: { space, skeleton },
        surfaces: readSurfaces(asset.document as FbxDocument),
      },
      notes: [],
    };
  const { container, nodeOfBone } = asset.document as Gltf;
  const resources: Uint8Array[] = [];
  const missing: string[] = [];
  // A plain array, since a Buffer would be turned into JSON.
  const send = (bytes: Uint8Array): string =>
    String(resources.push(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)) - 1);
  const sendUri = (uri: string): string | undefined => {
    const bytes = uri.startsWith('data:') ? decodeDataUri(uri) : readWithin(folder, sideFilePath(path, uri));
    if (!bytes) missing.push(uri);
    return bytes && send(bytes);
  };

  const json = ownJson(container);
  const buffers = json.buffers?.map((buffer, index) => {
    const embedded = container.embedded[index];
    return { ...buffer, uri: embedded ? send(embedded) : buffer.uri && sendUri(buffer.uri) };
  });
  if (missing.length > 0)
    return { notes: [`The mesh is not drawn: ${missing[0]} is missing, or outside the reviewed folder.`] };
  const images = json.images?.map((image) => ({
    ...image,
    uri: typeof image.uri === 'string' ? sendUri(image.uri) : undefined,
  }));
  return {
    mesh: {
      format: 'gltf',
      rig: { space, skeleton },
      json: JSON.stringify({ ...json, buffers, images, animations: undefined }),
      resources,
      nodeOfBone,
    },
    notes: missing.length > 0 ? [`Texture not found in the reviewed folder: ${missing.join(', ')}`] : [],
  };
}

/** Parsed again, since the reader drops data URIs from the JSON that it keeps. */
function ownJson({ text }: Container): Container['json'] {
  return JSON.parse(new TextDecoder().decode(text)) as Container['json'];
}

function readWithin(folder: string, path: string | undefined): Uint8Array | undefined {
  try {
    if (path === undefined || !isInside(realpathSync.native(folder), realpathSync.native(path)))
      return undefined;
    return readBytes(path).bytes;
  } catch {
    return undefined;
  }
}
