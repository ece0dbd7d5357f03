import type { Marker } from '../../core/animation/clip.js';
import type { Neighbour } from '../../core/animation/take.js';
import { SIDES } from '../../core/humanoid/body.js';
import type { Fixture, Injector } from './fixture.js';
import { findLowRanges } from './foot-faults.js';
import { isClosed } from './motion-faults.js';

const CYCLE = /^(?!.*(start|stop|pivot|turn|enter|exit|_to_)).*(walk|run|jog|sprint)/i;

/** A cycle's own markers, or else one in the middle of each plant. Undefined unless they alternate. */
function findSteps(fixture: Fixture): Marker[] | undefined {
  const { take, playback, last } = fixture;
  if (
    !CYCLE.test(take.clip.name) ||
    !isClosed(fixture) ||
    take.clip.settings?.additive ||
    last > 3 * fixture.frameRate
  )
    return undefined;
  const own = take.clip.markers?.filter(({ name }) => /^[LR]$/.test(name)) ?? [];
  const made = SIDES.flatMap((side) =>
    findLowRanges(fixture, side)
      .filter(([first]) => first > 0)
      .map(([first, end]) => ({ name: side[0].toUpperCase(), seconds: playback.times[(first + end) >> 1] })),
  ).sort((a, b) => a.seconds - b.seconds);
  const steps = own.length > 0 ? own : made;
  return steps.length > 1 && steps.every(({ name }, at) => name !== steps.at(at - 1)!.name)
    ? steps
    : undefined;
}

/** A cycle loses the markers that the others of its set have. */
export const dropMarkers: Injector = (fixture) => {
  const markers = findSteps(fixture);
  if (!markers) return undefined;
  const neighbours = (): Neighbour[] => ['Walk_Other', 'Run_Other'].map((name) => ({ name, markers }));
  return {
    take: fixture.withClip({ markers: [] }),
    bones: [],
    options: { neighbours },
    note: `${markers.length} markers`,
  };
};

/** One marker gets the other foot's name, or all do. */
export const misnameMarkers: Injector = (fixture) => {
  const steps = findSteps(fixture);
  if (!steps) return undefined;
  const chosen = fixture.pick([steps, [fixture.pick(steps)]]);
  const markers = steps.map((step) =>
    chosen.includes(step) ? { ...step, name: step.name === 'L' ? 'R' : 'L' } : step,
  );
  return { take: fixture.withClip({ markers }), bones: [], note: `${chosen.length} of ${steps.length}` };
};
