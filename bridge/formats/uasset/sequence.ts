import { CHANNELS, widthOf, type Clip, type Marker, type Track } from '../../../core/animation/clip.js';
import type { ClipSettings } from '../../../core/animation/settings.js';
import type { Skeleton } from '../../../core/animation/skeleton.js';
import { TakeForgeError } from '../../../core/errors.js';
import { checkLimit } from '../../../core/limits.js';
import { readChannelKeys } from './channels.js';
import { damaged, type Cursor } from './cursor.js';
import { readCurves } from './curves.js';
import type { Package } from './package.js';
import { openExport, required, type Properties } from './properties.js';
import { readDataModelKeys, readSequenceKeys } from './raw-tracks.js';
import type { SourceKeys } from './source-keys.js';

/** Unreal's default, for a single pose that states no rate. */
const DEFAULT_FRAME_RATE = 30;
/** The editor begins every virtual bone's name so. */
const VIRTUAL_BONE = /^VB[ _]/i;

export interface Sequence {
  readonly skeleton: Skeleton;
  readonly clip: Clip;
  /** Sentences on what was not applied. */
  readonly notes: readonly string[];
}

/** Reads an AnimSequence package. `loadSkeleton` is given the `/Game/…` path of the skeleton that it names. */
export function readSequence(pack: Package, loadSkeleton: (assetPath: string) => Skeleton): Sequence {
  const asset = required(pack.findAsset('AnimSequence'), 'animation sequence');
  const { properties, native } = openExport(pack, asset);
  const reference = properties.number('skeleton');
  if (!reference) {
    throw new TakeForgeError(
      'missing-skeleton',
      'it names no skeleton. Open it in the editor, choose one, and save it.',
    );
  }
  const skeleton = loadSkeleton(pack.importedPackage(reference));
  const keys = readKeys(properties, native);
  const frameRate = keys.frameRate ?? DEFAULT_FRAME_RATE;
  const times = new Float32Array(keys.keyCount);
  for (let key = 0; key < times.length; key++) times[key] = key / frameRate;
  const end = times[times.length - 1];
  checkLimit('clipSeconds', end, 'the clip');
  const isStep = properties.enumerator('interpolation', ['linear', 'step']) === 'step';
  const { tracks, unknownBones } = bindTracks(keys, skeleton, times, isStep ? 'step' : 'linear');
  const { curves, notes } = readCurves(keys.curveData);
  const clip: Clip = {
    name: asset.name,
    tracks,
    frameRate,
    range: { start: 0, end },
    curves,
    markers: readMarkers(properties),
    settings: { ...readSettings(properties), ...(unknownBones.length > 0 && { unknownBones }) },
  };
  return { skeleton, clip, notes: [...(keys.notes ?? []), ...notes] };
}

/** The exports decide the layout, not the version. A sequence that was upgraded can hold both data models. */
function readKeys(sequence: Properties, native: Cursor): SourceKeys {
  const { pack } = sequence;
  const named = [sequence.number('datamodelinterface'), sequence.number('datamodel')];
  const model = named.map((reference = 0) => pack.exports[reference - 1]).find(Boolean);
  if (!model) return readSequenceKeys(sequence, native);
  const { properties } = openExport(pack, model);
  if (model.className === 'AnimDataModel') return readDataModelKeys(properties);
  if (model.className === 'AnimationSequencerDataModel') return readChannelKeys(sequence, properties);
  throw damaged(`its keys are in an unknown kind of object, ${JSON.stringify(model.className)}`);
}

function bindTracks(
  { bones }: SourceKeys,
  skeleton: Skeleton,
  times: Float32Array,
  interpolation: Track['interpolation'],
): { tracks: Track[]; unknownBones: string[] } {
  const boneIndices = indexBones(skeleton);
  const once = new Float32Array(1);
  const [tracks, unknownBones, bound] = [[] as Track[], [] as string[], new Set<number>()];
  for (const keys of bones) {
    const bone = boneIndices.get(keys.name.toLowerCase());
    if (bone === undefined && !VIRTUAL_BONE.test(keys.name)) unknownBones.push(keys.name);
    if (bone === undefined || bound.has(bone)) continue;
    bound.add(bone);
    for (const channel of CHANNELS) {
      let values = keys[channel];
      if (values.length === 0) {
        // A track without scale keys has a scale of 1, whatever the bone's scale at rest.
        if (channel !== 'scale' || keys.rotation.length === 0) continue;
        values = Float32Array.of(1, 1, 1);
      }
      const count = Math.min(values.length / widthOf(channel), times.length);
      if (count * widthOf(channel) < values.length) values = values.slice(0, count * widthOf(channel));
      const own = count === times.length ? times : count === 1 ? once : times.subarray(0, count);
      tracks.push({ bone, channel, interpolation, times: own, values });
    }
  }
  return { tracks, unknownBones };
}

const boneIndexCache = new WeakMap<Skeleton, Map<string, number>>();

/** By name in lower case, and also as Control Rig spells the name, with `_` for each sign that it forbids. */
function indexBones(skeleton: Skeleton): Map<string, number> {
  let index = boneIndexCache.get(skeleton);
  if (index) return index;
  const names = skeleton.map(({ name }, bone) => [name.toLowerCase(), bone] as const);
  const respelt = (forbidden: RegExp): (readonly [string, number])[] =>
    names.map(([name, bone]) => [name.replace(forbidden, '_'), bone]);
  index = new Map([...respelt(/\W/g), ...respelt(/[^\w.|-]/g), ...respelt(/[^\w .|-]/g), ...names]);
  boneIndexCache.set(skeleton, index);
  return index;
}

function readMarkers(sequence: Properties): Marker[] {
  return sequence
    .structs('authoredsyncmarkers')
    .map((marker) => ({ name: marker.name('markername') ?? 'None', seconds: marker.number('time') ?? 0 }))
    .sort((a, b) => a.seconds - b.seconds);
}

function readSettings(sequence: Properties): ClipSettings {
  return {
    ...(sequence.bool('bloop') && { loops: true }),
    rootMotion: sequence.bool('benablerootmotion'),
    rootLocked: sequence.bool('bforcerootlock'),
    additive: sequence.enumerator('additiveanimtype', ['aat_none']) !== 'aat_none',
    rateScale: sequence.number('ratescale') ?? 1,
    statedSeconds: sequence.number('sequencelength') ?? 0,
  };
}
