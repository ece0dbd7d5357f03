import type { Bone } from '../../../core/animation/skeleton.js';
import type { Accessors } from './accessors.js';
import type { Draft } from './draft.js';
import type { Storage } from './storage.js';

/** What the steps of one edit share. `bones` and `nodeOfBone` grow as bones are added. */
export interface Editing {
  readonly draft: Draft;
  readonly storage: Storage;
  readonly accessors: Accessors;
  readonly bones: Bone[];
  readonly nodeOfBone: number[];
  /** Sentences for the user on what was changed to suit the format. */
  readonly notes: string[];
}
