import type { Clip } from './clip.js';
import type { Skeleton } from './skeleton.js';

/** The conventions that a host's numbers follow. */
export interface Space {
  /** What the format declares. Files break the rule, so a humanoid's own up is measured from its bones. */
  readonly up: 'x' | 'y' | 'z';
  readonly handedness: 'left' | 'right';
  /** The length of one component-space unit. */
  readonly cmPerUnit: number;
  /** How a parent's uneven scale reaches its children: by matrices (glTF) or axis by axis (Unreal). */
  readonly scaling: 'matrix' | 'per-axis';
}

export interface Rig {
  readonly space: Space;
  readonly skeleton: Skeleton;
}

/** A rig with all of its clips: what a file holds, whatever its format. */
export interface Scene extends Rig {
  readonly clips: readonly Clip[];
  /** The set that its clips belong to, where that is more than this file. It may be costly. */
  readonly neighbours?: () => readonly Neighbour[];
}

/** A clip of the same set. */
export type Neighbour = Pick<Clip, 'name' | 'markers'>;

/** The set that a scene's clips belong to: the file itself, unless it knows of a larger one. */
export function neighboursOf({ neighbours, clips }: Scene): () => readonly Neighbour[] {
  return neighbours ?? (() => clips);
}

/** A span of seconds for which one part of a foot is planted. */
export interface Contact {
  readonly side: 'left' | 'right';
  readonly part: 'heel' | 'ball';
  readonly start: number;
  readonly end: number;
}

/** What every tool works on. */
export interface Take extends Rig {
  readonly clip: Clip;
  /** The host's mark for the state that it read. A transaction carries it back, so that a stale one is refused. */
  readonly fingerprint: string;
  /** How far a key may move in the host's storage, where that is coarser than single precision. */
  readonly keyPrecision?: { readonly cm: number; readonly degrees: number };
  /** Found by an earlier step, on motion that had not yet begun to slide. */
  readonly contacts?: readonly Contact[];
}
