import type { Scene } from '../../core/animation/take.js';
import type { Change, Edit } from '../../core/animation/transaction.js';

export type FormatId = 'gltf' | 'fbx' | 'bvh' | 'uasset';

/** A file format, from bytes to a scene and back. It knows no disk. Each is `FORMAT` in `<id>/format.ts`. */
export interface Format<Document = unknown> {
  read(bytes: Buffer, source: Source): Promise<Opened<Document>>;
  /** The edits that `patch` can store. A host refuses any other by name, before it calls `patch`. */
  readonly supports: ReadonlySet<Edit['kind']>;
  /** The file with the changes made, and all else as it was. What cannot be stored exactly is refused. */
  patch?(opened: Opened<Document>, changes: readonly Change[], options: WriteOptions): Promise<Encoded>;
  /** A new file of the scene's skeleton, clips and curves, in whatever space the scene has. */
  create?(scene: Scene, options: WriteOptions): Promise<Encoded>;
}

export interface Source {
  /** The file's name without its folder and extension. */
  readonly name: string;
  readonly readSideFile: (uri: string) => Uint8Array;
}

export interface Opened<Document = unknown> extends Scene {
  /** What `patch` needs besides the scene. */
  readonly document: Document;
  /** What the file holds that the scene does not, and so a file made from the scene lacks: `2 meshes`. */
  readonly otherContent?: () => string[];
  /** Sentences on what was guessed, or not applied, in reading it. */
  readonly notes?: readonly string[];
}

export interface WriteOptions {
  /** Of the output, in lower case: `.glb`. */
  readonly extension: string;
  /** False leaves out meshes, materials and textures. */
  readonly mesh?: boolean;
  /** False leaves out the clips that the file had, so that only added ones remain. */
  readonly ownClips?: boolean;
  /** The `uri` by which the result reaches a side file that it still uses. */
  readonly relink?: (uri: string) => string;
}

export interface Encoded {
  /** To write in order. */
  readonly parts: readonly Uint8Array[];
  /** Sentences on what was left out or changed to suit the format. */
  readonly notes: readonly string[];
}

/** The one note on a guessed unit. It no longer holds once the user states the unit. */
export const UNIT_NOTE =
  'glTF is in metres by rule, but these bones are longer than 4 units, so they were taken to be in centimetres.';
