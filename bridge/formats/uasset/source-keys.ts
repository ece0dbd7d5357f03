import type { Channel } from '../../../core/animation/clip.js';
import { checkLimit } from '../../../core/limits.js';
import { damaged } from './cursor.js';
import type { Properties } from './properties.js';

/** One bone's values, flat, for each channel: a key for every frame, or one key, or none. */
export interface BoneKeys extends Readonly<Record<Channel, Float32Array>> {
  readonly name: string;
}

export const NO_KEYS = new Float32Array(0);

/** A sequence's uncompressed keys, whichever of the three layouts they were stored in. */
export interface SourceKeys {
  readonly keyCount: number;
  /** Absent where the package has too few keys to tell it by. */
  readonly frameRate?: number;
  readonly bones: readonly BoneKeys[];
  /** The struct that holds the float curves and the layer tracks. */
  readonly curveData?: Properties;
  readonly notes?: readonly string[];
}

/** Call it before allocating for the keys. */
export function checkKeyCount(keyCount: number): number {
  if (!(keyCount >= 0)) throw damaged('its length is below zero');
  checkLimit('keys', keyCount, 'the clip');
  return Math.max(keyCount, 1);
}

/** @param fallback The default of the property, whose members are left out where they equal it. */
export function readFrameRate(rate: Properties | undefined, fallback: number): number {
  const [numerator, denominator] = [rate?.number('numerator') ?? fallback, rate?.number('denominator') ?? 1];
  if (!(numerator > 0 && denominator > 0)) throw damaged('its frame rate is not above zero');
  return numerator / denominator;
}
