import type { Side } from '../../../../core/humanoid/body.js';
import { isCurve, withKey, type Value } from '../../../../core/solvers/leg/curves.js';
import {
  hasKeyAt,
  LEG_CONTROLS,
  controlValue,
  withControl,
  withoutKey,
  type LegControl,
  type LegEdits,
} from '../analysis/leg-edits.js';
import { commitLegEdits } from './leg-history.js';
import { pause, playheadTime } from './player.js';
import { store, type State } from './state.js';
import { LEG_TOOL } from './tools.js';

export function isPosingLegs({ tool, shown }: State): boolean {
  return tool === LEG_TOOL && shown?.rig.body !== undefined && !shown.isRestPose;
}

/** Sets a control while it is dragged: on this frame if it has keys, else for the whole clip. */
export function poseControl(side: Side, name: LegControl, value: Value): void {
  pause();
  const { legEdits } = store.state;
  const old = legEdits[side][name];
  const control = isCurve(old) ? withKey(old, playheadTime(store.state), value) : value;
  store.set({ legEdits: withControl(legEdits, side, name, control), side, isPosing: true });
}

/** Keys these controls of the chosen leg on this frame, or removes their keys if all have one. */
export function toggleKeys(names: readonly LegControl[] = LEG_CONTROLS): void {
  pause();
  const { legEdits, side } = store.state;
  const time = playheadTime(store.state);
  const isKeyed = names.every((name) => hasKeyAt(legEdits[side][name], time));
  const toggled = (edits: LegEdits, name: LegControl): LegEdits => {
    const control = edits[side][name];
    const keyed = withKey(control, time, controlValue(edits, side, name, time));
    return withControl(
      edits,
      side,
      name,
      isKeyed ? withoutKey(keyed, time) : { ...keyed, interpolation: 'smooth' },
    );
  };
  commitLegEdits(names.reduce(toggled, legEdits));
}

export function resetLeg(): void {
  const { legEdits, side } = store.state;
  commitLegEdits(LEG_CONTROLS.reduce((edits, name) => withControl(edits, side, name), legEdits));
}
