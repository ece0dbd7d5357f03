import type { Side } from '../../../../core/humanoid/body.js';
import { isCurve, withKey, type Value } from '../../../../core/solvers/leg/curves.js';
import {
  hasKeyAt,
  LEG_CONTROLS,
  NO_EDITS,
  valueOf,
  withControl,
  withoutKey,
  type LegControl,
  type LegEdits,
} from '../study/leg-edits.js';
import { pause, timeOf } from './player.js';
import { store } from './state.js';

interface History {
  readonly steps: readonly LegEdits[];
  readonly at: number;
}

const FRESH: History = { steps: [NO_EDITS], at: 0 };
/** By take, so that looking at another loses nothing. */
const histories = new Map<string, History>();

export function legEditsOf(key: string): LegEdits {
  const { steps, at } = histories.get(key) ?? FRESH;
  return steps[at];
}

export function hasUnbakedEdits(): boolean {
  return [...histories.keys()].some((key) => legEditsOf(key) !== NO_EDITS);
}

export function forgetLegEdits(key: string): void {
  histories.delete(key);
}

/** Sets a control while it is dragged: on this frame if it has keys, else for the whole clip. */
export function poseControl(side: Side, name: LegControl, value: Value): void {
  pause();
  const { legEdits } = store.state;
  const old = legEdits[side][name];
  const control = isCurve(old) ? withKey(old, timeOf(store.state), value) : value;
  store.set({ legEdits: withControl(legEdits, side, name, control), side, isPosing: true });
}

/** Makes one undo step of the edits so far. */
export function commit(legEdits = store.state.legEdits): void {
  const key = store.state.shown?.row.key;
  if (key === undefined) return;
  const { steps, at } = histories.get(key) ?? FRESH;
  if (legEdits !== steps[at])
    histories.set(key, { steps: [...steps.slice(0, at + 1), legEdits], at: at + 1 });
  store.set({ legEdits, isPosing: false });
}

/** -1 undoes, and 1 redoes. */
export function travel(by: -1 | 1): void {
  const key = store.state.shown?.row.key ?? '';
  const { steps, at } = histories.get(key) ?? FRESH;
  if (!steps[at + by]) return;
  histories.set(key, { steps, at: at + by });
  store.set({ legEdits: steps[at + by] });
}

/** Keys these controls of the chosen leg on this frame, or removes their keys if all have one. */
export function toggleKeys(names: readonly LegControl[] = LEG_CONTROLS): void {
  pause();
  const { legEdits, side } = store.state;
  const time = timeOf(store.state);
  const isKeyed = names.every((name) => hasKeyAt(legEdits[side][name], time));
  const toggled = (edits: LegEdits, name: LegControl): LegEdits => {
    const control = edits[side][name];
    const keyed = withKey(control, time, valueOf(edits, side, name, time));
    return withControl(
      edits,
      side,
      name,
      isKeyed ? withoutKey(keyed, time) : { ...keyed, interpolation: 'smooth' },
    );
  };
  commit(names.reduce(toggled, legEdits));
}

export function resetLeg(): void {
  const { legEdits, side } = store.state;
  commit(LEG_CONTROLS.reduce((edits, name) => withControl(edits, side, name, undefined), legEdits));
}
