// What the server sends the page, apart from the listing. Requests are validated, so they are in schemas/review/.
import type { Neighbour, Rig, Take } from '../../../core/animation/take.js';
import type { Options } from '../../../core/options.js';
import type { HostOptions } from '../../../core/pipeline/settings.js';
import type { Confirmation } from '../../../core/pipeline/tool.js';
import type { CheckReport } from '../../../schemas/generated/check-report.js';

/** A take, with all that the tools need to give the same results in the browser as on the server. */
export interface ReviewTake {
  readonly take: Take;
  /** What takeforge.json and `--map` state of it, by the names of the tools' options. */
  readonly stated: Options;
  /** The kinds of edit that its file can store, where that is not all of them. */
  readonly stores?: HostOptions['stores'];
  /** The same for an edit in place, where that is fewer still. */
  readonly storesInPlace?: HostOptions['stores'];
  /** The rig is checked against all the clips of its source, which the page does not have. */
  readonly rigReport: Pick<CheckReport, 'findings' | 'skipped'>;
  /** The clips of its set, against which its markers are checked. On the server they are read when asked for. */
  readonly neighbours?: readonly Neighbour[];
  /** The source has no clips, and this take shows its rest pose. */
  readonly isRestPose: boolean;
  /** What the reader guessed, or did not apply. */
  readonly notes: readonly string[];
}

/** A source's meshes. */
export interface Model {
  /** Absent where there is no mesh. */
  readonly mesh?: (GltfMesh | PlainMesh) & { readonly rig: Rig };
  /** Sentences on what was left out. */
  readonly notes: readonly string[];
}

export interface GltfMesh {
  readonly format: 'gltf';
  /** The file's JSON without its clips. Each `uri` is an index into `resources`. */
  readonly json: string;
  readonly resources: readonly Uint8Array[];
  readonly nodeOfBone: readonly number[];
}

export interface PlainMesh {
  readonly format: 'plain';
  readonly surfaces: readonly SkinnedSurface[];
}

/** Triangles and their skin, with no material. */
export interface SkinnedSurface {
  readonly positions: Float32Array;
  readonly triangles: Uint32Array;
  /** Four for each vertex: indices into `bones`. */
  readonly joints: Uint16Array;
  /** Of those four. They need not add up to 1. */
  readonly weights: Float32Array;
  /** The first is the mesh's own node. */
  readonly bones: readonly number[];
  /** A 4 by 4 matrix for each of `bones`, column by column. */
  readonly inverseBinds: Float32Array;
}

/** What a tool would do to one take. */
export interface Forecast {
  readonly isChanged: boolean;
  /** The tool's own words: `already in sync`. */
  readonly status: string;
  /** Of Fix: the ids of the tools whose repairs would stay, in their order. */
  readonly repairs?: readonly string[];
  readonly confirmation?: Confirmation;
}

export interface Accepted {
  /** The path of the baseline that took the findings. */
  readonly baseline?: string;
}

/** What an Apply wrote. */
export interface Applied {
  /** How many takes changed. */
  readonly changed: number;
  /** The source that holds the result, unless nothing changed. */
  readonly written?: string;
  /** Names a write in place, for an undo. */
  readonly write?: number;
  readonly warnings: readonly string[];
}
