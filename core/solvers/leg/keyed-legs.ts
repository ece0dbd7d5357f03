import type { ControlsFile, LegSwitch } from '../../../schemas/generated/leg-controls.js';
import { Playback } from '../../animation/playback.js';
import type { Take } from '../../animation/take.js';
import { SIDES, type Body, type Side } from '../../humanoid/body.js';
import { checkControls } from './check-controls.js';
import type { LegControls } from './controls.js';
import { addValues, SAME_TIME, valueAt, type Control, type Value } from './curves.js';
import { Legs, type Controls } from './legs.js';
import { switchLeg } from './match.js';
import { undoRounding } from './precision.js';

type Values = Readonly<Record<string, Value>>;

/** From `time` on, the leg is in FK or IK, and `by` is added to its controls so that the pose does not jump. */
interface MatchedSwitch extends LegSwitch {
  readonly by: Values;
}

/** A controls file played over a take. Whatever the file leaves out follows the take's clip. */
export class KeyedLegs {
  readonly legs: Legs;
  private readonly switches: Record<Side, MatchedSwitch[]> = { left: [], right: [] };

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
        this.switches[side].push({ time, to, by: combine(matched, keyed, -1) });
      }
    }
  }

  /** Every control's value on one frame of the take's playback. */
  controlsAt(playback: Playback, frame: number): Controls {
    const time = playback.times[frame];
    const clip = this.legs.match(playback, frame);
    const [left, right] = SIDES.map((side) => {
      const keyed = this.keyedLeg(clip[side], side, time);
      const latest = this.switches[side].findLast((each) => each.time <= time + SAME_TIME);
      return latest
        ? { ...keyed, ...combine(keyed, latest.by, 1), blend: latest.to === 'ik' ? 1 : 0 }
        : keyed;
    });
    return { pelvis: { ...clip.pelvis, ...readControls(clip.pelvis, this.file.pelvis, time) }, left, right };
  }

  /** Unless the file gives a pole, the knee follows the FK leg: the clip's pole would not move with an edited target. */
  private keyedLeg(clip: LegControls, side: Side, time: number): LegControls {
    return {
      ...clip,
      pole: undefined,
      kneeForward: 0,
      kneeOutward: 0,
      ...readControls(clip, this.file[side], time),
    };
  }
}

/** The values at `time` of those of the clip's controls that the file gives. */
function readControls(clip: object, controls: object = {}, time: number): Values {
  const given = Object.entries(controls).filter(([name, control]) => name in clip && control !== undefined);
  return Object.fromEntries(
    given.map(([name, control]) => [
      name,
      undoRounding(name, valueAt(control as Control, time), (clip as Values)[name]),
    ]),
  );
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
