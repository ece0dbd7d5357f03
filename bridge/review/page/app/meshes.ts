import type { Skeleton } from '../../../../core/animation/skeleton.js';
import { CharacterMesh } from '../mesh/character-mesh.js';
import { baseName, errorMessage } from '../ui/words.js';
import { fetchModel } from './server.js';
import { findSource, store } from './state.js';

/** Enough for a take's own mesh, a borrowed one and a target's, and for the take before. */
const MOST_KEPT = 4;

interface LoadedMesh {
  readonly mesh?: CharacterMesh;
  /** What could not be drawn. */
  readonly meshNotes: readonly string[];
}

/** By source and fingerprint, the least recently used first. */
const kept = new Map<string, Promise<LoadedMesh>>();

/** The source's own mesh, or else the one that the user chose to borrow. With neither, the skeleton is drawn. */
export async function findMesh(source: string, skeleton: Skeleton): Promise<LoadedMesh> {
  const { meshSource } = store.state;
  const own = await loadMesh(source);
  const lender = own.mesh || meshSource === undefined ? source : meshSource;
  const loaded = await loadMesh(lender);
  if (!loaded.mesh || loaded.mesh.fits(skeleton)) return loaded;
  return { meshNotes: [`${baseName(lender)} has another skeleton, so its mesh is not drawn.`] };
}

function loadMesh(id: string): Promise<LoadedMesh> {
  const source = findSource(store.state, id);
  if (!source?.hasMesh) return Promise.resolve({ meshNotes: [] });
  const key = `${id}\n${source.fingerprint}`;
  const loading = kept.get(key) ?? download(id);
  kept.delete(key);
  kept.set(key, loading);
  for (const [old, loaded] of [...kept].slice(0, -MOST_KEPT)) {
    kept.delete(old);
    void loaded.then(({ mesh }) => mesh?.dispose());
  }
  return loading;
}

async function download(source: string): Promise<LoadedMesh> {
  try {
    const { mesh, notes } = await fetchModel(source);
    return { mesh: mesh && (await CharacterMesh.load(mesh)), meshNotes: notes };
  } catch (error) {
    return { meshNotes: [`The mesh cannot be read, so the skeleton is drawn (${errorMessage(error)}).`] };
  }
}
