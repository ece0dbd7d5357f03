import { editClip, type Change } from '../../../core/animation/transaction.js';
import type { Encoded, WriteOptions } from '../format.js';
import { patchJson } from '../json-patch.js';
import { Buffers } from './buffers.js';
import { isSideFile, packGlb } from './container.js';
import { Draft } from './draft.js';
import { addBones } from './edit-bones.js';
import { writeAnimation, type EditedClip } from './edit-clips.js';
import type { Editing } from './editing.js';
import { prepareClip } from './keys.js';
import type { Gltf } from './read.js';
import { findForeign, hasNothingForeign } from './references.js';
import { isMeshProperty, pruneExtensionLists, removeMeshes } from './remove-meshes.js';
import { Storage } from './storage.js';
import {
  applyVrmAnimationRules,
  checkVrmOutput,
  convertAvatarToAnimation,
  noteIgnoredRoot,
} from './vrm-rules.js';
import { isVrmAnimation } from './vrm.js';

/** The file with the changes made and all else as it was. */
export function patchGltf(gltf: Gltf, changes: readonly Change[], options: WriteOptions): Encoded {
  const { container, accessors } = gltf;
  const { extension, ownClips = true, relink } = options;
  checkVrmOutput(extension, container.json, options.mesh);
  const becomesVrmAnimation = extension === '.vrma' && !isVrmAnimation(container.json);
  const mesh = (options.mesh ?? true) && !becomesVrmAnimation;

  const draft = new Draft(container.json);
  const storage = new Storage(draft, accessors);
  const editing: Editing = {
    draft,
    storage,
    accessors,
    bones: [...gltf.skeleton],
    nodeOfBone: [...gltf.nodeOfBone],
    notes: [],
  };
  const { notes } = editing;
  if (becomesVrmAnimation) convertAvatarToAnimation(draft);
  if (!mesh) removeMeshes(editing);
  addBones(
    editing,
    changes.flatMap((change) => (change.kind === 'add-bones' ? change.bones : [])),
  );

  let clips = applyClipChanges(gltf, changes, notes).filter(({ source }) => ownClips || !source);
  if (isVrmAnimation(draft.json)) clips = arrangeVrmAnimation(editing, clips);
  if (extension === '.vrm' && clips.some(({ source }) => !source))
    notes.push('VRM players ignore the clips inside an avatar. To play this one there, write a .vrma.');
  const dropped = new Set<string>();
  const keepsProperty = (pointer: string): boolean =>
    mesh || !isMeshProperty(pointer) || !dropped.add(pointer);
  draft.set(
    'animations',
    clips.map((clip) => writeAnimation(editing, clip, keepsProperty)),
  );
  if (dropped.size > 0) notes.push('Morph weight and material tracks were left out with the mesh.');

  const isBinary = extension !== '.gltf';
  const buffers = new Buffers(draft, gltf, isBinary);
  const leavesOut = !mesh || !ownClips;
  storage.flush(buffers, findForeign(hasNothingForeign(container.text) ? {} : draft.json), leavesOut);
  const binary = buffers.finish();
  if (leavesOut) pruneExtensionLists(draft);
  if (relink) relinkSideFiles(draft, relink);
  const text = patchJson(container.text, draft.original, draft.json);
  return {
    parts: isBinary ? packGlb(text.subarray(text.indexOf('{')), binary, container.otherChunks) : [text],
    notes,
  };
}

/** The file's clips and then the added ones, as changes number them. Only the final keys are ever stored. */
function applyClipChanges(gltf: Gltf, changes: readonly Change[], notes: string[]): EditedClip[] {
  const clips = gltf.clips.map((clip, index): EditedClip => {
    return { clip, source: { clip, animation: gltf.container.json.animations![index] }, edits: [] };
  });
  for (const change of changes) {
    if (change.kind === 'add-clip') clips.push({ clip: change.clip, edits: [] });
    else if (change.kind !== 'add-bones') {
      const { clip, source, edits } = clips[change.clip];
      clips[change.clip] = { clip: editClip(clip, change), source, edits: [...edits, change] };
    }
  }
  return clips.map((edited) =>
    edited.source ? edited : { ...edited, clip: prepareClip(edited.clip, notes) },
  );
}

/** Players load a VRM animation's first clip, so added clips go before the file's own. */
function arrangeVrmAnimation({ bones, notes }: Editing, clips: readonly EditedClip[]): EditedClip[] {
  const arranged = [...clips.filter(({ source }) => !source), ...clips.filter(({ source }) => source)];
  if (arranged.length > 1 && !arranged[0].source)
    notes.push(`VRM players load only a file's first clip, which is now "${arranged[0].clip.name}".`);
  notes.push(...arranged.flatMap(({ clip, source }) => noteIgnoredRoot(bones, clip, source?.clip)));
  return arranged.map((edited) => ({
    ...edited,
    clip: applyVrmAnimationRules(bones, edited.clip, edited.source?.clip),
  }));
}

function relinkSideFiles(draft: Draft, relink: (uri: string) => string): void {
  for (const list of ['buffers', 'images'] as const) {
    draft.list(list).forEach(({ uri }, index) => {
      const next = isSideFile(uri) ? relink(uri) : uri;
      if (next !== uri) draft.update(list, index, { uri: next });
    });
  }
}
