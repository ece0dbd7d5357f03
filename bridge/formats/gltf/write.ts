import { TakeForgeError } from '../../../core/errors.js';
import { checkLimit } from '../../../core/limits.js';
import type { Change } from '../../../core/animation/transaction.js';
import { patchJson } from '../json-patch.js';
import { totalBytes, packGlb } from './container.js';
import { Draft } from './draft.js';
import { addBones } from './edit-bones.js';
import { addClip, replaceTracks } from './edit-clips.js';
import type { Editing } from './editing.js';
import type { Gltf } from './read.js';
import { Storage } from './storage.js';

export interface GltfLayout {
  /** .glb rather than .gltf. */
  readonly isBinary: boolean;
  /** The `uri` by which the result reaches a side file. */
  readonly relink?: (uri: string) => string;
}

/**
 * The file with the changes made and all else as it was, as parts to write in order.
 *
 * A side buffer (.bin) is never rewritten, since other files may share it and two files cannot be replaced
 * in one atomic step. New keys of a .gltf go into a buffer embedded in the .gltf itself.
 */
export function writeGltf(
  gltf: Gltf,
  changes: readonly Change[],
  { isBinary, relink }: GltfLayout,
): Uint8Array[] {
  const { container, accessors } = gltf;
  const draft = new Draft(container.json);
  const storage = new Storage(draft, accessors);
  const editing: Editing = {
    draft,
    storage,
    accessors,
    bones: [...gltf.skeleton],
    nodeOfBone: [...gltf.nodeOfBone],
  };
  for (const change of changes) {
    if (change.kind === 'add-bones') addBones(editing, change.bones);
    else if (change.kind === 'add-clip') addClip(editing, change.clip);
    else if (change.kind === 'replace-tracks') replaceTracks(editing, change.clip, change.tracks);
  }

  const buffers = draft.list('buffers');
  const target = isBinary ? 0 : embeddedBuffer(gltf);
  const hasData = container.embedded[target] !== undefined || buffers[target]?.uri !== undefined;
  const parts = storage.flush(target, hasData ? accessors.buffer(target) : new Uint8Array(0));
  const byteLength = totalBytes(parts);
  checkLimit('fileBytes', byteLength, 'the result');
  if (byteLength > 0 && (isBinary || container.isBinary || !storage.isEmpty)) {
    if (!isBinary) checkEmbeddable(byteLength);
    const uri = isBinary
      ? undefined
      : `data:application/octet-stream;base64,${Buffer.concat(parts).toString('base64')}`;
    draft.put('buffers', { ...buffers[target], byteLength, uri }, target);
  }

  for (const list of ['buffers', 'images'] as const) {
    draft.list(list).forEach(({ uri }, index) => {
      const next = uri !== undefined && container.sideFiles.has(uri) ? relink?.(uri) : undefined;
      if (next !== undefined && next !== uri) draft.update(list, index, { uri: next });
    });
  }
  const text = patchJson(container.text, draft.original, draft.json);
  return isBinary ? packGlb(text.subarray(text.indexOf('{')), parts, container.otherChunks) : [text];
}

/** The buffer within a .gltf that takes new data: the last embedded one, or a new one. */
function embeddedBuffer({ container }: Gltf): number {
  const { embedded, isBinary } = container;
  const index = isBinary && embedded[0] ? 0 : embedded.findLastIndex(Boolean);
  return index < 0 ? embedded.length : index;
}

/** A data URI must fit in one JavaScript string. */
function checkEmbeddable(bytes: number): void {
  if (bytes < 350 * 2 ** 20) return;
  throw new TakeForgeError(
    'limit',
    'the result is too large for a .gltf file. Write it with --out to a .glb file.',
  );
}
