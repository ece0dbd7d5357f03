import { Playback } from '../../../../core/animation/playback.js';
import { poseFrame } from '../../../../core/tools/leg-bake/bake.js';
import { mapTime } from '../analysis/clock.js';
import { solveInGame } from '../analysis/in-game.js';
import { NO_EDITS, toControlsFile } from '../analysis/leg-edits.js';
import { isPosingLegs } from '../app/leg-editing.js';
import { playheadTime } from '../app/player.js';
import type { DrawnTake, State } from '../app/state.js';

export type PaneKind = 'original' | 'preview';

/** What one pane shows at the playhead. */
export interface PanePose {
  readonly drawn: DrawnTake;
  /** On that take's own clock. */
  readonly time: number;
  /** As the clip has it. */
  readonly authored: Playback;
  /** The same, or as the game would show it. */
  readonly solved: Playback;
}

/** From left to right. A preview that would change nothing gets no pane, unless the legs are being posed in it. */
export function listPanes(state: State): PaneKind[] {
  if (!state.shown) return [];
  if (!state.preview?.result && !isPosingLegs(state)) return ['original'];
  return state.compare === 'both' ? ['original', 'preview'] : [state.compare];
}

/** The playhead is on the original's clock. Outside the span that a preview covers, it holds its first or last pose. */
export function posePane(kind: PaneKind, state: State): PanePose {
  const shown = state.shown!;
  const result = kind === 'preview' ? state.preview?.result : undefined;
  const drawn = result ?? shown;
  const time = result ? mapTime(playheadTime(state), result.span, result.metrics.grid) : playheadTime(state);
  const authored = Playback.of(drawn.take, Float64Array.of(time));
  // A new clip is made from the source as it was animated, so that is what it is compared with.
  if (kind === 'original' && state.preview?.result?.isOnTarget)
    return { drawn, time, authored, solved: authored };
  if (kind === 'original' || !isPosingLegs(state))
    return {
      drawn,
      time,
      authored,
      solved: state.inGame ? solveInGame(authored, drawn.rig, state.solvesArms) : authored,
    };

  // A bake syncs the IK bones, so the game shows these legs as they are posed.
  if (!(state.isPosing || state.isPreviewing) || state.legEdits === NO_EDITS)
    return { drawn, time, authored, solved: authored };
  const { take, rig } = shown;
  const { tracks } = poseFrame(take, rig.body!, toControlsFile(state.legEdits, take, rig.body!), time);
  const posed = Playback.of(take, authored.times).with(tracks);
  return { drawn, time, authored: posed, solved: posed };
}
