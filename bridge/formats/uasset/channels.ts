// From 5.2: the keys are nine float channels for each bone, in a Control Rig section of a movie scene.
import { checkLimit } from '../../../core/limits.js';
import { lerp } from '../../../core/math/scalar.js';
import { ease } from '../../../core/math/series.js';
import { INTERPOLATION } from './curves.js';
import { damaged, finite, type Cursor } from './cursor.js';
import { KeyPool } from './key-pool.js';
import { openExport, required, type Properties } from './properties.js';
import { checkKeyCount, NO_KEYS, readFrameRate, type BoneKeys, type SourceKeys } from './source-keys.js';

const CONTROL_SUFFIX = /_CONTROL$/i;
const AXES = [0, 1, 2];
const KEY = { bytes: 28, arriving: 4, leaving: 8, interpolation: 24 } as const;

/** A channel's keys, still in the file's bytes. */
interface FloatChannel {
  readonly view: DataView;
  readonly count: number;
  readonly ticksAt: number;
  readonly keysAt: number;
  /** The value of a channel without keys. */
  readonly fallback: number | undefined;
}

const UNSET_CHANNEL: FloatChannel = {
  view: new DataView(new ArrayBuffer(0)),
  count: 0,
  ticksAt: 0,
  keysAt: 0,
  fallback: undefined,
};

export function readChannelKeys(sequence: Properties, model: Properties): SourceKeys {
  const { pack } = model;
  const open = (className: string): Properties => {
    const found = pack.exports.find((each) => each.className === className);
    return openExport(pack, required(found, className)).properties;
  };
  const scene = open('MovieScene');
  const frameRate = readFrameRate(scene.struct('displayrate'), 30);
  const ticksPerFrame = readFrameRate(scene.struct('tickresolution'), 60000) / frameRate;
  const keyCount = checkKeyCount(Math.round((sequence.number('sequencelength') ?? 0) * frameRate) + 1);
  const sampler = new Sampler(keyCount, ticksPerFrame);
  const bones = open('MovieSceneControlRigParameterSection')
    .structs('transformparameternamesandcurves')
    .map((control): BoneKeys => ({
      name: (control.name('parametername') ?? 'None').replace(CONTROL_SUFFIX, ''),
      translation: sampler.sampleVector(control, 'translation', 0),
      rotation: sampler.sampleRotation(control),
      scale: sampler.sampleVector(control, 'scale', 1),
    }));
  const notes =
    sampler.interpolated > 0 ? ['Some bone channels lack a key on every frame, and were interpolated.'] : [];
  return { keyCount, frameRate, bones, curveData: model.struct('legacycurvedata'), notes };
}

class Sampler {
  /** Keys that the file does not hold. They count against the limit, or a small file could fill the memory. */
  interpolated = 0;
  private readonly pool = new KeyPool();

  constructor(
    private readonly keyCount: number,
    private readonly ticksPerFrame: number,
  ) {}

  sampleVector(control: Properties, property: string, neutral: number): Float32Array {
    return this.sample(control, property, neutral, 3);
  }

  sampleRotation(control: Properties): Float32Array {
    return toQuaternions(this.sample(control, 'rotation', 0, 4));
  }

  /** Three channels in keys of `width`: on every frame, or once if none changes, or never if none is set. */
  private sample(control: Properties, property: string, neutral: number, width: number): Float32Array {
    const axes = AXES.map((axis) => readChannel(control.value(property, axis)));
    if (axes.every(({ count, fallback }) => count === 0 && fallback === undefined)) return NO_KEYS;
    const values = this.pool.take(width * (axes.some(({ count }) => count > 1) ? this.keyCount : 1));
    for (let axis = 0; axis < 3; axis++) {
      const { count, fallback = neutral } = axes[axis];
      if (count > 0) this.fill(values, axis, width, axes[axis]);
      else for (let at = axis; at < values.length; at += width) values[at] = fallback;
    }
    return values;
  }

  private fill(values: Float32Array, axis: number, width: number, channel: FloatChannel): void {
    const { view, count, ticksAt, keysAt } = channel;
    const { ticksPerFrame } = this;
    const frames = values.length / width;
    let frame = 0;
    // Nearly every channel has a key on each frame, so those are copied for as long as that holds.
    for (const last = Math.min(frames, count); frame < last; frame++) {
      if (view.getInt32(ticksAt + 4 * frame, true) !== frame * ticksPerFrame) break;
      values[frame * width + axis] = finite(view.getFloat32(keysAt + frame * KEY.bytes, true));
    }
    if (count > 1) checkLimit('keys', (this.interpolated += frames - frame), 'the clip');
    for (let key = 0; frame < frames; frame++) {
      const tick = frame * ticksPerFrame;
      while (key + 1 < count && view.getInt32(ticksAt + 4 * key + 4, true) <= tick) key++;
      const isHeld = key + 1 === count || view.getInt32(ticksAt + 4 * key, true) >= tick;
      const value = isHeld
        ? view.getFloat32(keysAt + key * KEY.bytes, true)
        : interpolate(channel, key, tick);
      values[frame * width + axis] = finite(value);
    }
  }
}

function readChannel(cursor: Cursor | undefined): FloatChannel {
  if (!cursor) return UNSET_CHANNEL;
  // How the channel goes on before its first key and after its last.
  cursor.skip(2);
  const count = cursor.packedCount(4);
  const ticksAt = cursor.skip(4 * count);
  if (cursor.packedCount(KEY.bytes) !== count) throw damaged("a channel's values do not match its times");
  const keysAt = cursor.skip(KEY.bytes * count);
  const fallbackAt = cursor.skip(4);
  const fallback = cursor.i32() !== 0 ? finite(cursor.view.getFloat32(fallbackAt, true)) : undefined;
  return { view: cursor.view, count, ticksAt, keysAt, fallback };
}

/** The value between `key` and the next. Slopes are per tick. */
function interpolate({ view, ticksAt, keysAt }: FloatChannel, key: number, tick: number): number {
  const at = keysAt + key * KEY.bytes;
  const start = view.getInt32(ticksAt + 4 * key, true);
  const span = view.getInt32(ticksAt + 4 * key + 4, true) - start;
  const [from, to] = [view.getFloat32(at, true), view.getFloat32(at + KEY.bytes, true)];
  const u = (tick - start) / span;
  const mode = view.getUint8(at + KEY.interpolation);
  if (mode === INTERPOLATION.constant) return from;
  if (mode !== INTERPOLATION.cubic) return lerp(from, to, u);
  const leaving = view.getFloat32(at + KEY.leaving, true);
  const arriving = view.getFloat32(at + KEY.bytes + KEY.arriving, true);
  return lerp(from, to, ease(u)) + span * u * (1 - u) * (leaving * (1 - u) - arriving * u);
}

/**
 * Turns keys of roll, pitch and yaw in degrees into quaternions, in place: Z(yaw) Y(-pitch) X(-roll). This is most
 * of the time that a clip takes to read, so each half angle's sine and cosine come from one call, as 2t and 1 - t²
 * over 1 + t², where t is the tangent of the quarter angle.
 */
function toQuaternions(values: Float32Array): Float32Array {
  let [lastX, lastY, lastZ, lastW] = [0, 0, 0, 1];
  for (let at = 0; at < values.length; at += 4) {
    const tx = Math.tan(values[at] * (-Math.PI / 720));
    const ty = Math.tan(values[at + 1] * (-Math.PI / 720));
    const tz = Math.tan(values[at + 2] * (Math.PI / 720));
    const sx = 2 * tx,
      sy = 2 * ty,
      sz = 2 * tz;
    const cx = 1 - tx * tx,
      cy = 1 - ty * ty,
      cz = 1 - tz * tz;
    const x = cz * cy * sx - sz * sy * cx;
    const y = cz * sy * cx + sz * cy * sx;
    const z = sz * cy * cx - cz * sy * sx;
    const w = cz * cy * cx + sz * sy * sx;
    // The sign follows the key before, so that no player goes the long way round.
    const sign = x * lastX + y * lastY + z * lastZ + w * lastW < 0 ? -1 : 1;
    const factor = sign / ((1 + tx * tx) * (1 + ty * ty) * (1 + tz * tz));
    values[at] = lastX = x * factor;
    values[at + 1] = lastY = y * factor;
    values[at + 2] = lastZ = z * factor;
    values[at + 3] = lastW = w * factor;
  }
  return values;
}
