import type { Neighbour, Rig } from '../animation/take.js';
import type { Accepted } from './accepted.js';

/** What a host knows beyond the take. */
export interface Surroundings {
  /** The baseline's entries for the clip and its rig. */
  readonly accepted?: readonly Accepted[];
  /** The skeleton that the project's clips are for. */
  readonly projectSkeleton?: Rig;
  /** The clips that lie beside this one. It may be costly. */
  readonly neighbours?: () => readonly Neighbour[];
}
