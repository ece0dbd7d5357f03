import type { ControlsFile, LegSwitch } from '../../../schemas/generated/leg-controls.js';
import { Playback } from '../../animation/playback.js';
import type { Take } from '../../animation/take.js';
import { SIDES, type Body, type Side } from '../../humanoid/body.js';
import { checkControls } from './check-controls.js';
import type { LegControls } from './controls.js';
import { addValues, SAME_TIME, valueAt, type Control, type Value } from './curves.js';
import { Legs, type Controls } from './legs.js';
import { switchLeg } from './match.js';

type Values = Readonly<Record<string, Value>>;

/** From `time` on, the leg is in one branch and its controls are shifted. */
interface Shift extends LegSwitch {
  readonly by: Values;
}

/** A controls file played over a take. Whatever the file leaves out follows the take's clip. */
export class KeyedLegs {
  readonly legs: Legs;
  private readonly shifts: Record<Side, Shift[]> = { left: [], right: [] };

  constructor(
    take: Take,
    body: Body,
    private readonly file: ControlsFile,
  ) {
    checkControls(file);
    this.legs = new Legs(take, body, file);
    for (const side of SIDES) {
      for (const { time, to } of (file[side]?.switch ?? []).toSorted((a, b) => a.time - b.time)) {
        const playback = Playback.of(take, Float64Array.of(time));
        const now = this.controlsAt(playback, 0);
        const matched = switchLeg(this.legs[side], this.legs.pelvis(now.pelvis), now[side], to);
        const keyed = this.keyedLeg(this.legs.match(playback, 0)[side], side, time);
        this.shifts[side].push({ time, to, by: combine(matched, keyed, -1) });
      }
    }
  }

  /** Every control's value on one frame of the take's playback. */
  controlsAt(playback: Playback, frame: number): Controls {
    const time = playback.times[frame];
    const clip = this.legs.match(playback, frame);
    const [left, right] = SIDES.map((side) => {
      const keyed = this.keyedLeg(clip[side], side, time);
      const shift = this.shifts[side].findLast((shift) => shift.time <= time + SAME_TIME);
      return shift ? { ...keyed, ...combine(keyed, shift.by, 1), blend: shift.to === 'ik' ? 1 : 0 } : keyed;
    });
    return { pelvis: override(clip.pelvis, this.file.pelvis, time), left, right };
  }

  /** The clip's knee is followed through the FK leg. Its pole would be left behind by a target that moves. */
  private keyedLeg(clip: LegControls, side: Side, time: number): LegControls {
    return override({ ...clip, pole: undefined, kneeForward: 0, kneeOutward: 0 }, this.file[side], time);
  }
}

function override<Set extends object>(values: Set, controls: object = {}, time: number): Set {
  const keyed = Object.entries(controls).filter(([name, control]) => name in values && control !== undefined);
  return {
    ...values,
    ...Object.fromEntries(keyed.map(([name, control]) => [name, valueAt(control as Control, time)])),
  };
}

/** `a + b * factor`, for each control that both have. */
function combine(a: object, b: object, factor: number): Values {
  const shared = Object.entries(a as Values).filter(
    ([name, value]) => value !== undefined && (b as Values)[name] !== undefined,
  );
  return Object.fromEntries(
    shared.map(([name, value]) => [name, addValues(value, (b as Values)[name], factor)]),
  );
}
