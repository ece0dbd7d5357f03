import { NO_EDITS, type LegEdits } from '../analysis/leg-edits.js';
import { REVIEW_ID } from './server.js';
import { isInEditor, store } from './state.js';

interface UndoStack {
  readonly steps: readonly LegEdits[];
  readonly at: number;
}

/** By row. Only the latest step of each is stored, so a reload keeps the edits and not their history. */
const stacks = new Map<string, UndoStack>();

/** An editor's asset paths outlast one review, and its edits follow them into the next. A file's id does not. */
function storagePrefix(): string {
  return `leg-edits/v1/${isInEditor(store.state) ? 'editor' : REVIEW_ID}/`;
}

/** Keeps the list's marks in step with the edits that are stored, by this tab or another. */
export function followUnbakedEdits(): void {
  let host: string | undefined;
  store.watch(['listing'], ({ listing }) => {
    if (listing?.host !== host) markUnbaked();
    host = listing?.host;
  });
  addEventListener('storage', markUnbaked);
}

export function loadLegEdits(key: string): LegEdits {
  const { steps, at } = findStack(key);
  return steps[at];
}

/** Makes one undo step of the edits so far. */
export function commitLegEdits(legEdits = store.state.legEdits): void {
  const key = store.state.shown?.row.key;
  if (key === undefined) return;
  const { steps, at } = findStack(key);
  if (legEdits !== steps[at]) saveStack(key, { steps: [...steps.slice(0, at + 1), legEdits], at: at + 1 });
  store.set({ legEdits, isPosing: false });
}

/** -1 undoes, and 1 redoes. */
export function stepHistory(by: -1 | 1): void {
  if (!canStepHistory(by)) return;
  const { key } = store.state.shown!.row;
  const { steps, at } = findStack(key);
  saveStack(key, { steps, at: at + by });
  store.set({ legEdits: steps[at + by] });
}

export function canStepHistory(by: -1 | 1): boolean {
  const stack = store.state.shown && findStack(store.state.shown.row.key);
  return stack?.steps[stack.at + by] !== undefined;
}

/** Drops edits that have been baked. It returns false, and keeps them, where they were changed meanwhile. */
export function dropBakedEdits(key: string, baked: LegEdits): boolean {
  const isShown = store.state.shown?.row.key === key;
  const isBeingChanged = isShown && (store.state.isPosing || store.state.isTyping);
  if (loadLegEdits(key) !== baked || isBeingChanged) return false;
  saveStack(key, { steps: [NO_EDITS], at: 0 });
  if (isShown) store.set({ legEdits: NO_EDITS });
  return true;
}

function findStack(key: string): UndoStack {
  if (!stacks.has(key)) {
    const stored = localStorage.getItem(storagePrefix() + key);
    const steps = stored === null ? [NO_EDITS] : [NO_EDITS, JSON.parse(stored) as LegEdits];
    stacks.set(key, { steps, at: steps.length - 1 });
  }
  return stacks.get(key)!;
}

function saveStack(key: string, stack: UndoStack): void {
  stacks.set(key, stack);
  const edits = stack.steps[stack.at];
  if (edits === NO_EDITS) localStorage.removeItem(storagePrefix() + key);
  else localStorage.setItem(storagePrefix() + key, JSON.stringify(edits));
  markUnbaked();
}

function markUnbaked(): void {
  const prefix = storagePrefix();
  const keys = Object.keys(localStorage).filter((name) => name.startsWith(prefix));
  store.set({ unbaked: new Set(keys.map((name) => name.slice(prefix.length))) });
}
