import type { Take } from '../../../../core/animation/take.js';
import type { Side } from '../../../../core/humanoid/body.js';
import type { Repair } from '../../../../schemas/generated/review-apply-request.js';
import type { ReviewListing } from '../../../../schemas/generated/review-listing.js';
import type { Subject } from '../../shared/messages.js';
import type { Tool } from '../../shared/repair.js';
import type { Cast } from '../study/cast.js';
import { NO_EDITS, type LegEdits } from '../study/leg-edits.js';
import type { Study, Trial } from '../study/study.js';
import type { Figure } from '../viewport/figure.js';
import type { Filter, Row } from './rows.js';
import { Store } from './store.js';

/** The take on screen. */
export interface Shown extends Subject {
  readonly row: Row;
  readonly cast: Cast;
  readonly study: Study;
  readonly figure?: Figure;
  /** What could not be drawn. */
  readonly notes: readonly string[];
}

/** What the chosen tool would make of it. */
export interface Preview extends Trial {
  readonly repair: Repair;
  readonly take: Take;
}

export interface State {
  readonly listing?: Pick<ReviewListing, 'title' | 'host' | 'pending'>;
  /** Why the bridge is out of reach. */
  readonly lost?: string;
  /** Worst first. */
  readonly rows: readonly Row[];
  readonly search: string;
  readonly filter: Filter;
  readonly selected?: string;

  readonly isLoading: boolean;
  /** Why the selected take cannot be shown. */
  readonly failure?: string;
  readonly shown?: Shown;

  readonly tool: Tool;
  readonly includeHands: boolean;
  readonly onlyParked: boolean;
  readonly stretch: boolean;
  readonly side: Side;
  readonly legEdits: LegEdits;
  /** A handle or a slider is being dragged, so the legs are posed one frame at a time and not baked. */
  readonly isPosing: boolean;
  readonly isPreviewing: boolean;
  readonly preview?: Preview;
  /** Why the tool does not work on this take. */
  readonly refusal?: string;
  /** The preview that was last written, so that a double click does not write it twice. */
  readonly applied?: Preview;
  readonly applying?: { readonly done: number; readonly total: number };

  /** Whole, unless the take is playing. */
  readonly frame: number;
  readonly isPlaying: boolean;
  readonly speed: number;

  readonly compare: 'original' | 'both' | 'preview';
  readonly inGame: boolean;
  readonly showsMesh: boolean;
  readonly showsClay: boolean;
  readonly showsBones: boolean;
  readonly showsIk: boolean;
  readonly showsTrails: boolean;
}

export const store = new Store<State>({
  rows: [],
  search: '',
  filter: 'all',
  isLoading: false,
  tool: 'sync-ik',
  includeHands: true,
  onlyParked: false,
  stretch: false,
  side: 'left',
  legEdits: NO_EDITS,
  isPosing: false,
  isPreviewing: false,
  frame: 0,
  isPlaying: !matchMedia('(prefers-reduced-motion: reduce)').matches,
  speed: 1,
  compare: 'both',
  inGame: true,
  showsMesh: true,
  showsClay: true,
  showsBones: false,
  showsIk: true,
  showsTrails: true,
});

export const TOOL_NAMES: Readonly<Record<Tool, string>> = {
  'sync-ik': 'Sync IK Bones',
  'foot-lock': 'Foot Lock',
  'leg-bake': 'Leg',
};
