// The two layouts that store a position, a rotation and a scale for each key.
import { damaged, finite, type Cursor } from './cursor.js';
import { KeyPool } from './key-pool.js';
import { Properties } from './properties.js';
import { checkKeyCount, NO_KEYS, readFrameRate, type BoneKeys, type SourceKeys } from './source-keys.js';

/** UE4: the tracks follow the sequence's own properties. */
export function readSequenceKeys(sequence: Properties, native: Cursor): SourceKeys {
  const keyCount = checkKeyCount(sequence.number('numframes') ?? sequence.number('numberofkeys') ?? 1);
  const names = sequence.names('animationtracknames');
  // The skeleton's id, and two bytes that say what cooking stripped.
  native.skip(18);
  if (native.count(24) !== names.length) throw damaged('its tracks do not match their names');
  const pool = new KeyPool();
  return {
    keyCount,
    frameRate: deriveFrameRate(keyCount, sequence.number('sequencelength') ?? 0),
    bones: names.map((name) => readPackedTrack(name, native, pool)),
    curveData: sequence.struct('rawcurvedata'),
  };
}

/** An `AnimDataModel` export: 5.0 and 5.1, and later versions where a project has kept it. */
export function readDataModelKeys(model: Properties): SourceKeys {
  const pool = new KeyPool();
  const bones = [];
  for (const track of model.structs('boneanimationtracks')) {
    const name = track.name('name') ?? 'None';
    const data = track.value('internaltrackdata');
    if (!data) continue;
    if (model.pack.summary.packsTracks) bones.push(readPackedTrack(name, data, pool));
    else bones.push(readTaggedTrack(name, new Properties(model.pack, data), pool));
  }
  return {
    keyCount: checkKeyCount(model.number('numberofkeys') ?? 1),
    frameRate: readFrameRate(model.struct('framerate'), 60000),
    bones,
    curveData: model.struct('curvedata'),
  };
}

/** The length is in single precision, so a rate that is whole comes out a hair off. */
function deriveFrameRate(keyCount: number, seconds: number): number | undefined {
  if (keyCount < 2) return undefined;
  if (!(seconds > 1e-6)) throw damaged('it has keys but no length');
  const rate = (keyCount - 1) / seconds;
  return Math.abs(rate - Math.round(rate)) < 1e-5 * rate ? Math.round(rate) : rate;
}

function readPackedTrack(name: string, cursor: Cursor, pool: KeyPool): BoneKeys {
  const next = (width: number): Float32Array =>
    readValues(cursor, cursor.packedCount(4 * width), width, pool);
  return { name, translation: next(3), rotation: next(4), scale: next(3) };
}

function readTaggedTrack(name: string, track: Properties, pool: KeyPool): BoneKeys {
  const read = (property: string, width: number): Float32Array => {
    const array = track.structArray(property, 4 * width);
    if (!array?.count) return NO_KEYS;
    const values = readValues(array.items, array.count, width, pool);
    if (array.items.at !== array.items.end) throw damaged('its keys are not in single precision');
    return values;
  };
  return { name, translation: read('poskeys', 3), rotation: read('rotkeys', 4), scale: read('scalekeys', 3) };
}

/** A data model repeats a constant value on every frame. One key of it is kept, as in the other layouts. */
function readValues(cursor: Cursor, count: number, width: number, pool: KeyPool): Float32Array {
  if (count === 0) return NO_KEYS;
  const { bytes, view } = cursor;
  const start = cursor.skip(4 * count * width);
  const [end, keyBytes] = [cursor.at, 4 * width];
  const isConstant = count === 1 || bytes.compare(bytes, start, end - keyBytes, start + keyBytes, end) === 0;
  const floats = isConstant ? width : count * width;
  const values = pool.take(floats);
  for (let i = 0; i < floats; i++) values[i] = finite(view.getFloat32(start + 4 * i, true));
  return values;
}
