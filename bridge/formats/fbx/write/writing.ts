import type { Rig } from '../../../../core/animation/take.js';
import { TakeForgeError } from '../../../../core/errors.js';
import type { Reading } from '../takes.js';
import type { Draft } from './draft.js';

/** What the steps of one patch share. The models and both rigs include added bones, and are in the file's axes. */
export interface Writing extends Reading {
  readonly draft: Draft;
  /** Under the file's inherit types. */
  readonly inFile: Rig;
  /** Under the one rule of their space, as the tools saw it. */
  readonly plain: Rig;
  /** Bones that the result lacks. */
  readonly omitted: ReadonlySet<number>;
  readonly notes: string[];
}

/** @param message The cause, and the way out. */
export function unwritable(message: string): TakeForgeError {
  return new TakeForgeError('fbx-unwritable', message);
}
