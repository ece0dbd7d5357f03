import type { Numbers, TimeRange } from '../../../../core/animation/clip.js';

/** A time this near to a frame, in seconds, is on it. Single precision adds its own rounding. */
const ON_FRAME = 2e-5;

/** Turns a clip's times into those of its take. */
export class Clock {
  private readonly tickLists = new WeakMap<Numbers, Float64Array>();

  /** @param origin The time in the take that is zero in the clip. */
  constructor(
    readonly span: TimeRange,
    readonly origin: number,
    readonly frameRate: number,
    private readonly ticksPerSecond: number,
  ) {}

  toTicks(takeSeconds: number): number {
    return Math.round(takeSeconds * this.ticksPerSecond);
  }

  /** A clip's times are single precision, so one that is meant for a frame is put exactly on it. */
  listTicks(clipTimes: Numbers): Float64Array {
    const known = this.tickLists.get(clipTimes);
    if (known) return known;
    const { span, origin, frameRate } = this;
    const ticks = Float64Array.from(clipTimes, (clipTime) => {
      const time = clipTime + origin;
      const frameFrom = (start: number): number => start + Math.round((time - start) * frameRate) / frameRate;
      const tolerance = ON_FRAME + Math.abs(clipTime) * 2 ** -23;
      const meant = [span.start, span.end, frameFrom(0), frameFrom(span.start)];
      return this.toTicks(meant.find((each) => Math.abs(each - time) <= tolerance) ?? time);
    });
    this.tickLists.set(clipTimes, ticks);
    return ticks;
  }
}
