import type { Headings } from '../../analysis/heading.js';
import { commonChange, median, toRadians, wrapAngle } from '../../math/scalar.js';
import { removeSway, straighten } from './smooth.js';

// The hips, the shoulders and the feet swing by tens of degrees with each step, and stand side-on in a strafe or with a
// weapon. The head is the steadiest sign of where a character faces, but it may look round. So the head decides, unless
// the others contradict it.

/** The head may be this many times the spread of the other parts beyond them, and no more than `most`. */
const HEAD_ROOM = { spreads: 2, most: toRadians(35) };
/** Parts that all turn within `spread` of each other end in the pose that they began in, and show a turn of `least`. */
const SAME_POSE = { spread: toRadians(3), least: toRadians(2) };
/** Otherwise every part must have turned this far. Less is a change of stance. */
const LEAST_TURN = toRadians(25);
/** A body that comes back to its heading has turned meanwhile if it faced this far away for this long. Less is a swing or a spin. */
const DETOUR = { angle: toRadians(75), seconds: 1 };
/** How far the trunk swings about its heading in a gait. */
const SWING = toRadians(12);
/** The root leaves the trunk's heading for the body's last one over this long. */
const SETTLING_SECONDS = 2;

/** Where the body faces on its first frame. */
export function measureFacing(headings: Headings): number {
  return agree(headings, (part) => part[0]);
}

/** Whether the body begins facing `yaw`: some part within `slack` of it, or parts to both sides. */
export function faces(headings: Headings, yaw: number, slack: number): boolean {
  const off = wrapAngle(headings.hips[0] - yaw) - headings.hips[0];
  const starts = Object.values(headings).map((part) => part[0] + off);
  return Math.min(...starts) < slack && Math.max(...starts) > -slack;
}

/** How far the body has turned since its first frame, without the swing of its steps. All zero if it makes no turn. */
export function fitTurn(times: Float64Array, headings: Headings, isCycle: boolean): Float64Array {
  const { hips, shoulders, head } = headings;
  const last = times.length - 1;
  const trunk = [hips, shoulders, head];
  const leastTurn = (frame: number): number => commonChange(trunk.map((part) => part[frame] - part[0]));
  const nets = Object.values(headings).map((part) => part[last] - part[0]);
  const isSamePose = Math.max(...nets) - Math.min(...nets) < SAME_POSE.spread;
  const hasTurned = leastTurn(last) > (isSamePose ? SAME_POSE.least : LEAST_TURN);
  const net = agree(headings, (part) => part[last] - part[0]);
  const comesBack = !hasTurned || (Math.abs(net) > Math.PI && Math.abs(wrapAngle(net)) < LEAST_TURN);
  const facesAway = (frame: number): boolean =>
    leastTurn(frame) > 0 && Math.abs(wrapAngle(leastTurn(frame))) > DETOUR.angle;
  const away = times.reduce(
    (sum, time, frame) => sum + (frame > 0 && facesAway(frame) ? time - times[frame - 1] : 0),
    0,
  );
  if (comesBack && away < DETOUR.seconds) return new Float64Array(times.length);

  const mean = hips.map((_, frame) => (hips[frame] - hips[0] + shoulders[frame] - shoulders[0]) / 2);
  const seconds = times[last] - times[0];
  const turn = mean.map(
    (value, frame) =>
      value +
      (net - mean[last]) *
        Math.max(1 - (times[last] - times[frame]) / Math.min(SETTLING_SECONDS, seconds), 0),
  );
  const steady = straighten(times, turn);
  if (turn.every((value, frame) => Math.abs(value - steady[frame]) < SWING)) return steady;
  const none = new Float64Array(times.length);
  const [smooth] = removeSway(
    times,
    [turn, none, none],
    SWING,
    isCycle ? ([yaw], cycles) => [yaw + cycles * net, 0, 0] : undefined,
  );
  return smooth.map((value) => value - smooth[0]);
}

function agree({ head, ...others }: Headings, measure: (part: Float64Array) => number): number {
  const values = Object.values(others).map(measure);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = Math.min(HEAD_ROOM.spreads * (high - low), HEAD_ROOM.most);
  const seen = measure(head);
  return seen >= low - room && seen <= high + room ? seen : median(values);
}
