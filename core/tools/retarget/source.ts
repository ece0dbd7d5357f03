import type { ThenStep } from '../../../schemas/generated/retarget-report.js';
import { Analysis } from '../../analysis/analysis.js';
import { tracePaths, type Paths } from '../../analysis/contacts/paths.js';
import type { Floor } from '../../analysis/floor.js';
import { explainGrid } from '../../analysis/summary.js';
import type { Numbers } from '../../animation/clip.js';
import { Playback } from '../../animation/playback.js';
import { areSameTimes } from '../../animation/sampling.js';
import type { Contact } from '../../animation/take.js';
import { dropFirstFrame } from './drop-frame.js';
import { levelSourceRoot } from './level-root.js';
import type { RetargetPlan } from './plan.js';

/** The clip to transfer, on the clock that the result will have, and what was found in it. */
export interface Source {
  readonly analysis: Analysis;
  readonly floor: Floor;
  /** For Foot Lock. They are judged here, where the feet have not yet begun to slide. */
  readonly contacts?: readonly Contact[];
  readonly keepsReferenceFrame: boolean;
  readonly notes: readonly string[];
}

export function prepareSource(
  plan: RetargetPlan,
  given: Analysis,
  dropReferencePose: boolean,
  then: readonly ThenStep[],
): Source {
  const { analysis, notes: rootNotes } = levelSourceRoot(plan, given);
  const { take, body, overrides, floor, grid, referenceFrame, legPlayback } = analysis;
  const contacts = then.includes('foot-lock') ? (take.contacts ?? analysis.contacts) : undefined;
  const hasReferenceFrame = referenceFrame.isPresent && legPlayback.times.length > 1;
  const keepsReferenceFrame = hasReferenceFrame && !dropReferencePose;
  const notes = [
    ...(keepsReferenceFrame
      ? ['The first frame is a reference pose, not motion. It was kept; --drop-reference-pose leaves it out.']
      : []),
    ...(take.clip.settings?.additive
      ? [
          'The source is additive. Its whole poses were carried over: retarget its base pose too, and set both up again.',
        ]
      : []),
    ...rootNotes,
    ...explainGrid(grid),
  ];
  if (!hasReferenceFrame || keepsReferenceFrame)
    return { analysis, floor, contacts, keepsReferenceFrame, notes };

  const dropped = dropFirstFrame({ ...take, contacts }, legPlayback.times[1]);
  return {
    analysis: new Analysis(dropped, { ...overrides, referenceFrame: 'no' }, body),
    floor,
    contacts: dropped.contacts,
    keepsReferenceFrame,
    notes,
  };
}

export interface Played {
  readonly playback: Playback;
  readonly paths: Paths;
}

/** The source at some times. As a rule they are those at which analysis has already played it. */
export function playSource({ analysis }: Source, times: Numbers): Played {
  const { legPlayback } = analysis;
  if (areSameTimes(legPlayback.times, times)) return { playback: legPlayback, paths: analysis.paths };
  const playback = Playback.of(analysis.take, times);
  return { playback, paths: tracePaths(playback, analysis.body) };
}
