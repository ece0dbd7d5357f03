// From 5.2: the keys are nine float channels for each bone, in a Control Rig section of a movie scene.
import { checkLimit } from '../../../core/limits.js';
import { fromEuler, storeRotation } from '../euler-keys.js';
import { INTERPOLATION } from './curves.js';
import { damaged, finite, type Cursor } from './cursor.js';
import { openExport, required, type Properties } from './properties.js';
import { checkKeyCount, readFrameRate, type BoneKeys, type SourceKeys } from './source-keys.js';

const CONTROL_SUFFIX = /_CONTROL$/i;
const KEY = { bytes: 28, arriving: 4, leaving: 8, interpolation: 24 } as const;
const YAW_PITCH_ROLL = [2, 1, 0];

/** A channel's keys, still in the file's bytes. */
interface FloatChannel {
  readonly view: DataView;
  readonly count: number;
  readonly ticksAt: number;
  readonly keysAt: number;
  /** The value of a channel without keys. */
  readonly fallback: number | undefined;
}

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
      translation: sampler.sample(control, 'translation', 0),
      rotation: toQuaternions(sampler.sample(control, 'rotation', 0)),
      scale: sampler.sample(control, 'scale', 1),
    }));
  const notes =
    sampler.interpolated > 0 ? ['Some bone channels lack a key on every frame, and were interpolated.'] : [];
  return { keyCount, frameRate, bones, curveData: model.struct('legacycurvedata'), notes };
}

class Sampler {
  /** Keys that the file does not hold. They count against the limit, or a small file could fill the memory. */
  interpolated = 0;

  constructor(
    private readonly keyCount: number,
    private readonly ticksPerFrame: number,
  ) {}

  /** Three channels side by side: on every frame, or once if none changes, or not at all if none is set. */
  sample(control: Properties, property: string, neutral: number): Float32Array {
    const axes = [0, 1, 2].map((axis) => readChannel(control.value(property, axis)));
    if (axes.every((axis) => !axis || (axis.count === 0 && axis.fallback === undefined)))
      return new Float32Array(0);
    const frames = axes.some((axis) => axis && axis.count > 1) ? this.keyCount : 1;
    const values = new Float32Array(frames * 3);
    axes.forEach((channel, axis) => {
      if (channel && channel.count > 0) return this.fill(values, axis, channel);
      for (let at = axis; at < values.length; at += 3) values[at] = channel?.fallback ?? neutral;
    });
    return values;
  }

  private fill(values: Float32Array, axis: number, channel: FloatChannel): void {
    const { view, count, ticksAt, keysAt } = channel;
    const frames = values.length / 3;
    if (count > 1 && count < frames) checkLimit('keys', (this.interpolated += frames - count), 'the clip');
    let [key, sum] = [0, 0];
    for (let frame = 0; frame < frames; frame++) {
      const tick = frame * this.ticksPerFrame;
      while (key + 1 < count && view.getInt32(ticksAt + 4 * key + 4, true) <= tick) key++;
      const isHeld = key + 1 === count || view.getInt32(ticksAt + 4 * key, true) >= tick;
      values[frame * 3 + axis] = isHeld
        ? view.getFloat32(keysAt + key * KEY.bytes, true)
        : interpolate(channel, key, tick);
      sum += 0 * values[frame * 3 + axis];
    }
    finite(sum);
  }
}

function readChannel(cursor: Cursor | undefined): FloatChannel | undefined {
  if (!cursor) return undefined;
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
  if (mode !== INTERPOLATION.cubic) return from + (to - from) * u;
  const leaving = view.getFloat32(at + KEY.leaving, true);
  const arriving = view.getFloat32(at + KEY.bytes + KEY.arriving, true);
  return from + (to - from) * u * u * (3 - 2 * u) + span * u * (1 - u) * (leaving * (1 - u) - arriving * u);
}

/** Roll, pitch and yaw in degrees. Unreal's roll and pitch run against the quaternion's sense of their axes. */
function toQuaternions(angles: Float32Array): Float32Array {
  const values = new Float32Array((angles.length / 3) * 4);
  const degrees = [0, 0, 0];
  for (let key = 0, at = 0; at < angles.length; key++, at += 3) {
    degrees[0] = angles[at + 2];
    degrees[1] = -angles[at + 1];
    degrees[2] = -angles[at];
    storeRotation(values, key, fromEuler(YAW_PITCH_ROLL, degrees));
  }
  return values;
}
