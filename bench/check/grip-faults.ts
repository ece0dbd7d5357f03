import { compareOffsets, findArms, measureOffset, traceArms } from '../../core/analysis/hands.js';
import { withTracks } from '../../core/animation/clip.js';
import * as quat from '../../core/math/quat.js';
import * as vec3 from '../../core/math/vec3.js';
import { solveArms } from '../../core/solvers/arms.js';
import type { Injector } from './fixture.js';

const ARMED = /rifle|pistol|shotgun/i;

/** On a weapon that both hands hold throughout, the off hand goes to and fro by 5 to 9 cm each way, as after a retarget. */
export const loosenGrip: Injector = (fixture) => {
  const { take, body, playback, last } = fixture;
  const arms = findArms(body);
  if (!arms || !ARMED.test(take.clip.name) || last < fixture.frameRate / 2) return undefined;
  const offsets = traceArms(playback, body, arms).map((pose) => measureOffset(pose, 'right'));
  const isHeld = offsets.every((offset) => compareOffsets(offset, offsets[0]).distance < 2 * fixture.cm);
  if (!isHeld || vec3.length(offsets[0].position) > 50 * fixture.cm) return undefined;

  const [cm, direction] = [fixture.between(5, 9), fixture.direction()];
  const swings = Math.max(Math.round(last / fixture.frameRate / 1.5), 1);
  const goals = offsets.map((_, frame) => ({
    lead: 'right' as const,
    shift: vec3.scale(direction, cm * fixture.cm * Math.sin((2 * Math.PI * swings * frame) / last)),
    rotation: quat.IDENTITY,
    leadShare: 0,
    firmness: 1,
  }));
  const clip = withTracks(
    take.clip,
    solveArms(playback, body, arms, (frame) => goals[frame]),
  );
  return { take: { ...take, clip }, bones: [arms.left.wrist], note: `${cm.toFixed(0)} cm` };
};
