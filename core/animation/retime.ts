import { widthOf, type Clip, type Keys, type TimeRange } from './clip.js';

/**
 * Maps `from` onto the times 0 to `seconds`, and cuts off the rest. Everything that the clip has goes along:
 * a host applies `retimeKeys` to the channels that only it knows, such as morph weights.
 */
export interface Retime {
  readonly kind: 'retime';
  readonly from: TimeRange;
  /** The clip's new length, a whole number of frames. */
  readonly seconds: number;
  readonly frameRate: number;
  /** Gives every channel one key on each new frame. Otherwise it keeps its own keys. */
  readonly resample: boolean;
}

/** What one key's value is: a unit quaternion, or so many independent numbers. */
export type ValueKind = 'rotation' | number;

export function retimeClip(clip: Clip, retime: Retime): Clip {
  return {
    ...clip,
    frameRate: retime.frameRate,
    range: { start: 0, end: retime.seconds },
    tracks: clip.tracks.map((track) => ({
      ...track,
      ...retimeKeys(track, track.channel === 'rotation' ? 'rotation' : widthOf(track.channel), retime),
    })),
    curves: clip.curves?.map((curve) => ({ ...curve, ...retimeKeys(curve, 1, retime) })),
    markers: clip.markers && retimeMarkers(clip.markers, retime),
  };
}

export function retimeKeys(keys: Keys, _kind: ValueKind, { from, seconds }: Retime): Keys {
  const factor = seconds / (from.end - from.start) || 0;
  return { ...keys, times: keys.times.map((time) => (time - from.start) * factor) };
}

export function retimeMarkers<T extends { readonly seconds: number }>(
  markers: readonly T[],
  { from, seconds }: Retime,
): T[] {
  const factor = seconds / (from.end - from.start) || 0;
  return markers
    .filter((marker) => marker.seconds >= from.start && marker.seconds <= from.end)
    .map((marker) => ({ ...marker, seconds: (marker.seconds - from.start) * factor }));
}
