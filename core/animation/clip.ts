import type { ClipSettings } from './settings.js';

export type Channel = 'translation' | 'rotation' | 'scale';
export type Numbers = Float32Array | Float64Array;

export const CHANNELS: readonly Channel[] = ['translation', 'rotation', 'scale'];

/** A value over time. Before its first key and after its last it holds still. */
export interface Keys {
  readonly interpolation: 'linear' | 'step' | 'cubic';
  /** Seconds, never falling, at least one. Tracks keyed alike share one array. */
  readonly times: Numbers;
  /** Flat. A cubic key is in-tangent, value, out-tangent, as in glTF. */
  readonly values: Numbers;
}

/** One channel of one bone, relative to its parent. */
export interface Track extends Keys {
  readonly bone: number;
  readonly channel: Channel;
}

/** A named number that the game reads, such as `FootLock_L`. */
export interface FloatCurve extends Keys {
  readonly name: string;
}

/** A named moment, such as a sync marker, on the clip's own clock. */
export interface Marker {
  readonly name: string;
  readonly seconds: number;
}

/** Seconds on the clip's own clock, which need not start at 0. */
export interface TimeRange {
  readonly start: number;
  readonly end: number;
}

export interface Clip {
  readonly name: string;
  /** At most one for each bone and channel. */
  readonly tracks: readonly Track[];
  /** Frames a second, where the source states it. */
  readonly frameRate?: number;
  /** Where it is not that of the keys. Read it through `timeRange`. */
  readonly range?: TimeRange;
  /** No two have the same name. */
  readonly curves?: readonly FloatCurve[];
  /** In order of time. */
  readonly markers?: readonly Marker[];
  readonly settings?: ClipSettings;
  /** Free JSON that is stored with the clip. */
  readonly extras?: Readonly<Record<string, unknown>>;
}

/** Numbers in one value of the channel. */
export function widthOf(channel: Channel): number {
  return channel === 'rotation' ? 4 : 3;
}

/** A linear track whose keys are yet to be filled, in single precision as every host stores them. */
export function emptyTrack(bone: number, channel: Channel, times: Numbers): Track {
  const values = new Float32Array(times.length * widthOf(channel));
  return { bone, channel, interpolation: 'linear', times, values };
}

/** A number that identifies a bone's channel, for use as a map key. */
export function slotOf({ bone, channel }: Pick<Track, 'bone' | 'channel'>): number {
  return bone * 3 + (channel === 'translation' ? 0 : channel === 'rotation' ? 1 : 2);
}

/** The clip with `tracks` in place of those on the same bones and channels. */
export function withTracks(clip: Clip, tracks: readonly Track[]): Clip {
  const replaced = new Set(tracks.map(slotOf));
  return { ...clip, tracks: [...clip.tracks.filter((track) => !replaced.has(slotOf(track))), ...tracks] };
}

/** Whether the value ever changes by more than single-precision noise. */
export function isMoving({ channel, interpolation, values }: Track): boolean {
  const width = widthOf(channel);
  const isCubic = interpolation === 'cubic';
  const first = isCubic ? width : 0;
  for (let at = 0; at < values.length; at += width) {
    const isTangent = isCubic && (at / width) % 3 !== 1;
    let apart = 0;
    let apartIfNegated = 0;
    let size = 1;
    for (let i = 0; i < width; i++) {
      const still = isTangent ? 0 : values[first + i];
      apart = Math.max(apart, Math.abs(values[at + i] - still));
      apartIfNegated = Math.max(apartIfNegated, Math.abs(values[at + i] + still));
      size = Math.max(size, Math.abs(still));
    }
    if ((channel === 'rotation' ? Math.min(apart, apartIfNegated) : apart) > 2e-6 * size) return true;
  }
  return false;
}

/** Whether the motion is stepped. Exporters also use step keys for channels that hold still, so only those that move count. */
export function areStepped(tracks: readonly Track[]): boolean {
  const moves = (isStep: boolean): boolean =>
    tracks.some((track) => (track.interpolation === 'step') === isStep && isMoving(track));
  return !moves(false) && moves(true);
}
