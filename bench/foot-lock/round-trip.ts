import { widthOf, withTracks, type Track } from '../../core/animation/clip.js';
import { isWithin } from '../../core/animation/skeleton.js';
import type { Take } from '../../core/animation/take.js';
import { applyEdits } from '../../core/animation/transaction.js';
import { SIDES, type Body } from '../../core/humanoid/body.js';
import { describeBody } from '../../core/humanoid/describe.js';
import { legTimes } from '../../core/analysis/leg-bones.js';
import { bakeControls } from '../../core/tools/leg-bake/bake.js';
import { extractControls } from '../../core/solvers/leg/extract.js';
import type { ControlsFile } from '../../schemas/generated/leg-controls.js';
import { playWithThree } from './play.js';

/** The worst miss of any leg bone, when the controls go through JSON and onto a copy whose legs hold their first keys. */
export function roundTripCm(take: Take, body: Body, blend = 1): number {
  const { left, right, ...rest } = JSON.parse(JSON.stringify(extractControls(take, body))) as ControlsFile;
  const controls = { ...rest, left: { ...left, blend }, right: { ...right, blend } };
  const bones = [...take.skeleton.keys()].filter((bone) =>
    SIDES.some((side) => isWithin(take.skeleton, bone, body.legs[side].hip)),
  );
  const freeze = (track: Track): Track => ({
    ...track,
    values: track.values.map((_, i) => track.values[i % widthOf(track.channel)]),
  });
  const frozen = {
    ...take,
    clip: withTracks(take.clip, take.clip.tracks.filter(({ bone }) => bones.includes(bone)).map(freeze)),
  };
  // The copy's body is found anew, as `leg bake` would find it.
  const baked = applyEdits(frozen, bakeControls(frozen, describeBody(frozen), controls).edits);
  const [was, now] = [take, baked].map((each) => playWithThree(each, bones, legTimes(take, body)).flat());
  return was.reduce((most, point, i) => Math.max(most, point.distanceTo(now[i])), 0);
}
