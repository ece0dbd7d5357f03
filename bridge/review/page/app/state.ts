import type { Side } from '../../../../core/humanoid/body.js';
import type { Role } from '../../../../core/humanoid/roles.js';
import type { Options, OptionSpec } from '../../../../core/options.js';
import type { Tool } from '../../../../core/pipeline/tool.js';
import type { ListedSource, ReviewListing } from '../../../../schemas/generated/review-listing.js';
import type { ReviewTake } from '../../shared/messages.js';
import type { ToolCall } from '../../shared/tool-call.js';
import { NO_EDITS, type LegEdits } from '../analysis/leg-edits.js';
import type { MeasuredTake } from '../analysis/metrics.js';
import type { ToolPreview, PreviewResult } from '../analysis/preview.js';
import type { CharacterMesh } from '../mesh/character-mesh.js';
import type { ListView, Row } from './rows.js';
import { Store } from './store.js';
import { FIRST_TOOL } from './tools.js';

/** What one pane of the viewport draws. */
export interface DrawnTake extends MeasuredTake {
  readonly mesh?: CharacterMesh;
}

/** The take on screen. */
export interface ShownTake extends ReviewTake, DrawnTake {
  readonly row: Row;
  /** What could not be drawn. */
  readonly meshNotes: readonly string[];
}

/** What the chosen tool would make of it. */
export interface Preview extends ToolPreview {
  readonly call: ToolCall;
  readonly result?: PreviewResult & DrawnTake;
}

/** The take's own rig, or that which the tool's `rig` option names. */
export type MappedRig = 'source' | 'target';

/** One Apply of this page. */
export interface HistoryEntry {
  readonly title: string;
  readonly time: number;
  readonly writes: readonly Write[];
}

export interface Write {
  /** The source that was written. */
  readonly source: string;
  /** The server's number for a write in place. A copy and an editor's asset have none. */
  readonly write?: number;
  readonly isUndone?: boolean;
}

export interface State extends ListView {
  readonly listing?: Pick<ReviewListing, 'title' | 'host' | 'pending'>;
  /** Why the server is out of reach. */
  readonly lost?: string;
  readonly selected?: string;

  readonly isLoading: boolean;
  /** Why the selected take cannot be shown. */
  readonly failure?: string;
  readonly shown?: ShownTake;
  /** The source whose mesh is drawn on takes that have none. */
  readonly meshSource?: string;

  readonly tool: Tool;
  /** By tool id, the options that the user has changed. */
  readonly options: Readonly<Record<string, Options>>;
  /** A field holds text that is not committed yet. */
  readonly isTyping: boolean;
  /** The rig that the bone map's editor shows. */
  readonly mappedRig: MappedRig;
  /** The role that a click on a joint assigns, and the rig that it is for. */
  readonly picking?: { readonly role: Role; readonly rig: MappedRig };
  readonly side: Side;
  readonly legEdits: LegEdits;
  /** The keys of the rows that have leg edits waiting to be baked. */
  readonly unbaked: ReadonlySet<string>;
  /** A handle or a slider is being dragged, so the legs are posed one frame at a time and not baked. */
  readonly isPosing: boolean;
  readonly isPreviewing: boolean;
  readonly preview?: Preview;
  /** Why there is no preview. A prompt asks for an option, and is no fault. */
  readonly refusal?: { readonly text: string; readonly isPrompt?: boolean };
  /** The preview that was last written, so that a double click does not write it twice. */
  readonly applied?: Preview;
  readonly applying?: { readonly done: number; readonly total: number };
  /** Newest first. */
  readonly history: readonly HistoryEntry[];

  /** Whole, unless the take is playing. */
  readonly frame: number;
  readonly isPlaying: boolean;
  readonly speed: number;

  readonly compare: 'original' | 'both' | 'preview';
  readonly inGame: boolean;
  readonly solvesArms: boolean;
  readonly showsMesh: boolean;
  readonly showsClay: boolean;
  readonly showsBones: boolean;
  readonly showsIk: boolean;
  readonly showsTrails: boolean;
  /** Undefined until the user folds or unfolds them. */
  readonly showsCurves?: boolean;
}

export const store = new Store<State>({
  rows: [],
  search: '',
  filter: 'all',
  folder: '',
  isLoading: false,
  tool: FIRST_TOOL,
  options: {},
  isTyping: false,
  mappedRig: 'source',
  side: 'left',
  legEdits: NO_EDITS,
  unbaked: new Set(),
  isPosing: false,
  isPreviewing: false,
  history: [],
  frame: 0,
  isPlaying: !matchMedia('(prefers-reduced-motion: reduce)').matches,
  speed: 1,
  compare: 'both',
  inGame: true,
  solvesArms: true,
  showsMesh: true,
  showsClay: true,
  showsBones: false,
  showsIk: true,
  showsTrails: true,
});

/** Whether the takes come from the editor, and not from files. */
export function isInEditor({ listing }: State): boolean {
  return listing?.host === 'editor';
}

export function findSource({ rows }: State, id: string | undefined): ListedSource | undefined {
  return id === undefined ? undefined : rows.find(({ source }) => source.id === id)?.source;
}

export function chosenOptions({ options, tool }: State): Options {
  return options[tool.id] ?? {};
}

/** The first required option of the chosen tool that the user has not set. */
export function findMissingOption(state: State): OptionSpec | undefined {
  const chosen = chosenOptions(state);
  return Object.entries(state.tool.options).find(
    ([name, { required }]) => required && !(name in chosen),
  )?.[1];
}

/** Changes options of the chosen tool. `undefined` gives one its default back. */
export function setOptions(changes: Options): void {
  const { options, tool } = store.state;
  const entries = Object.entries({ ...options[tool.id], ...changes }).filter(([name, value]) => {
    const spec = tool.options[name];
    return (
      value !== undefined && !('default' in spec && JSON.stringify(value) === JSON.stringify(spec.default))
    );
  });
  const next = Object.fromEntries(entries);
  if (JSON.stringify(next) !== JSON.stringify(options[tool.id] ?? {}))
    store.set({ options: { ...options, [tool.id]: next } });
}
