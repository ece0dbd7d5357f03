import type { Clip } from '../../core/animation/clip.js';
import type { Rig } from '../../core/animation/take.js';

/** What a reader makes of a file's bytes, whatever their format. */
export interface Scene extends Rig {
  readonly clips: readonly Clip[];
}
