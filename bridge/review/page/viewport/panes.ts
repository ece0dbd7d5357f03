import { Playback } from '../../../../core/animation/playback.js';
import { poseFrame } from '../../../../core/tools/leg-bake/bake.js';
import { timeOf } from '../app/player.js';
import type { Shown, State } from '../app/state.js';
import { solvedInGame } from '../study/in-game.js';
import { controlsOf, NO_EDITS } from '../study/leg-edits.js';
import type { Study } from '../study/study.js';

export type PaneKind = 'original' | 'preview';

/** What one pane shows at the playhead. */
export interface PanePose {
  readonly study: Study;
  /** As the clip has it. */
  readonly authored: Playback;
  /** The same, or as the game would show it. */
  readonly solved: Playback;
}

export function isPosingLegs({ tool, shown, refusal }: State): boolean {
  return tool === 'leg-bake' && shown?.cast.body !== undefined && refusal === undefined;
}

/** From left to right. A preview that would change nothing gets no pane, unless the legs are being posed in it. */
export function panesOf(state: State): PaneKind[] {
  if (!state.shown) return [];
  if (!state.preview?.study && !isPosingLegs(state)) return ['original'];
  return state.compare === 'both' ? ['original', 'preview'] : [state.compare];
}

export function poseOf(kind: PaneKind, state: State, shown: Shown): PanePose {
  const time = timeOf(state);
  const preview = kind === 'preview' ? state.preview : undefined;
  const study = preview?.study ?? shown.study;
  const authored = Playback.of(preview?.take ?? shown.take, Float64Array.of(time));
  if (kind === 'original' || !isPosingLegs(state))
    return { study, authored, solved: state.inGame ? solvedInGame(authored, shown.cast) : authored };

  // A bake syncs the IK bones, so the game shows these legs as they are posed.
  if (!(state.isPosing || state.isPreviewing) || state.legEdits === NO_EDITS)
    return { study, authored, solved: authored };
  const { take, cast } = shown;
  const { tracks } = poseFrame(take, cast.body!, controlsOf(state.legEdits, take, cast.body!), time);
  const posed = Playback.of(take, authored.times).with(tracks);
  return { study, authored: posed, solved: posed };
}
