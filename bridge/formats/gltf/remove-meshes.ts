import { findForeign } from './references.js';
import type { Editing } from './editing.js';
import { isObject, unlessEmpty } from './json.js';
import { toNodeExtras } from './nodes.js';
import type { Draft } from './draft.js';

/** Whether an animated property goes with the meshes. `pointer` is as `findPointer` gives it. */
export function isMeshProperty(pointer: string): boolean {
  return /^\/(meshes|materials|textures|nodes\/\d+\/weights)(\/|$)/.test(pointer);
}

/** Removes meshes, materials and textures from the JSON. Every node and skin stays, and with them the bind pose. */
export function removeMeshes({ draft, notes }: Editing): void {
  const { json } = draft;
  for (const list of ['meshes', 'materials', 'textures', 'images', 'samplers'] as const)
    json[list] = undefined;
  draft.list('nodes').forEach(({ mesh, extensions, extras }, node) => {
    if (mesh === undefined) return;
    draft.update('nodes', node, {
      mesh: undefined,
      skin: undefined,
      weights: undefined,
      extensions: omit(extensions, ['EXT_mesh_gpu_instancing']),
      extras:
        extras === undefined || isObject(extras) ? { ...extras, ...toNodeExtras({ kind: 'mesh' }) } : extras,
    });
  });

  const extensions = omit(json.extensions, ['KHR_materials_variants']);
  for (const name of ['VRM', 'VRMC_vrm']) {
    const vrm = extensions?.[name];
    if (!extensions || !isObject(vrm)) continue;
    const meta = omit(vrm.meta, ['texture', 'thumbnailImage']);
    extensions[name] = {
      ...omit(vrm, ['blendShapeMaster', 'expressions', 'firstPerson', 'materialProperties']),
      meta,
    };
  }
  json.extensions = extensions;
  for (const name of findForeign(json).unknownExtensions)
    notes.push(
      `The unknown extension ${name} was kept, with any data that it may use. It may refer to a mesh that was left out.`,
    );
}

/** Takes the extensions that no longer appear out of `extensionsUsed` and `extensionsRequired`. */
export function pruneExtensionLists({ original, json }: Draft): void {
  const [before, after] = [findForeign(original).extensions, findForeign(json).extensions];
  // This one describes a mesh's accessors, and has no object of its own.
  const isGone = (name: string): boolean =>
    name === 'KHR_mesh_quantization' ? !json.meshes : before.has(name) && !after.has(name);
  for (const list of ['extensionsUsed', 'extensionsRequired'] as const) {
    const names = json[list];
    if (Array.isArray(names) && names.some(isGone))
      json[list] = unlessEmpty(names.filter((name) => !isGone(name)));
  }
}

function omit(object: unknown, keys: readonly string[]): Record<string, unknown> | undefined {
  const kept = Object.entries(isObject(object) ? object : {}).filter(([key]) => !keys.includes(key));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
