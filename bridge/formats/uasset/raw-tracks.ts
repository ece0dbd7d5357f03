// The two layouts that store a position, a rotation and a scale for each key.
import { damaged, type Cursor } from './cursor.js';
import type { Properties } from './properties.js';
import { checkKeyCount, readFrameRate, type BoneKeys, type SourceKeys } from './source-keys.js';

/** UE4: the tracks follow the sequence's own properties. */
export function readSequenceKeys(sequence: Properties, native: Cursor): SourceKeys {
  const keyCount = checkKeyCount(sequence.number('numframes') ?? sequence.number('numberofkeys') ?? 1);
  const names = sequence.names('animationtracknames');
  // The skeleton's id, and two bytes that say what cooking stripped.
  native.skip(18);
  if (native.count(24) !== names.length) throw damaged('its tracks do not match their names');
  return {
    keyCount,
    frameRate: deriveFrameRate(keyCount, sequence.number('sequencelength') ?? 0),
    bones: names.map((name) => readPackedTrack(name, native)),
    curveData: sequence.struct('rawcurvedata'),
  };
}

/** An `AnimDataModel` export: 5.0 and 5.1, and later versions where a project has kept it. */
export function readDataModelKeys(model: Properties): SourceKeys {
  const bones = model.structs('boneanimationtracks').flatMap((track) => {
    const name = track.name('name') ?? 'None';
    const data = track.value('internaltrackdata');
    if (!data) return [];
    return model.pack.summary.packsTracks
      ? readPackedTrack(name, data)
      : readTaggedTrack(name, track.struct('internaltrackdata')!);
  });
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

function readPackedTrack(name: string, cursor: Cursor): BoneKeys {
  const next = (width: number): Float32Array => cursor.floats(cursor.packedCount(4 * width) * width);
  return { name, translation: next(3), rotation: next(4), scale: next(3) };
}

function readTaggedTrack(name: string, track: Properties): BoneKeys {
  const read = (property: string, width: number): Float32Array => {
    const array = track.structArray(property, 4 * width);
    if (!array) return new Float32Array(0);
    const values = array.items.floats(array.count * width);
    if (array.items.at !== array.items.end) throw damaged('its keys are not in single precision');
    return values;
  };
  return { name, translation: read('poskeys', 3), rotation: read('rotkeys', 4), scale: read('scalekeys', 3) };
}
