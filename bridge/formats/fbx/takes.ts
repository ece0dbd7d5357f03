import { CHANNELS, type Channel, type TimeRange } from '../../../core/animation/clip.js';
import { canBeBone } from '../../../core/animation/skeleton.js';
import type { Allowance } from './allowance.js';
import type { CurveReader } from './curve-reader.js';
import type { Curve } from './curve.js';
import type { Contribution, Layer } from './layers.js';
import type { Model } from './models.js';
import { findSources, type FbxObject, type Objects } from './objects.js';
import type { Settings } from './settings.js';

/** Which curve nodes drive what in a take. FBX calls a take an animation stack. No curve has been read yet. */
export interface FbxTake {
  readonly stack: FbxObject;
  /** Those that play, lowest first. */
  readonly layers: readonly FbxObject[];
  /** In seconds. */
  readonly statedSpan?: TimeRange;
  /** By bone, rising. */
  readonly transforms: ReadonlyMap<number, Record<Channel, Driver[]>>;
  /** The keyed float attributes, by name. Of two bones with the same one, the first counts. */
  readonly attributes: ReadonlyMap<string, { readonly bone: number; readonly drivers: Driver[] }>;
}

/** A curve node on one property of one model. Lists of them have the lowest layer first. */
export interface Driver {
  readonly layer: Layer;
  readonly node: FbxObject;
}

export interface Reading {
  readonly objects: Objects;
  readonly models: readonly Model[];
  readonly settings: Settings;
  readonly curves: CurveReader;
  readonly allowance: Allowance;
}

export const PROPERTY_NAMES: Readonly<Record<Channel, string>> = {
  translation: 'Lcl Translation',
  rotation: 'Lcl Rotation',
  scale: 'Lcl Scaling',
};
export const AXIS_NAMES = ['X', 'Y', 'Z'];
export const BASE_LAYER: Layer = {
  mode: 'replace',
  weight: 100,
  composes: { translation: false, rotation: false, scale: false },
};
const MODES: readonly Layer['mode'][] = ['add', 'replace', 'blend'];

export function readTakes(reading: Reading): FbxTake[] {
  const bones = new Map(reading.models.map(({ object }, bone) => [object, bone]));
  return reading.objects.ofType('AnimationStack').map((stack) => readTake(reading, stack, bones));
}

function readTake(reading: Reading, stack: FbxObject, bones: ReadonlyMap<FbxObject, number>): FbxTake {
  const { objects, models, allowance } = reading;
  const layers = findPlayingLayers(objects, stack);
  const transforms = new Map<number, Record<Channel, Driver[]>>();
  const attributes = new Map<string, { bone: number; drivers: Driver[] }>();
  layers.forEach((source, level) => {
    const layer = level === 0 ? BASE_LAYER : readLayer(reading, source);
    allowance.spend(source.sources.length);
    for (const node of findSources(source, 'AnimationCurveNode')) {
      allowance.spend(node.targets.length);
      for (const { target, property } of node.targets) {
        const bone = bones.get(target);
        if (bone === undefined || property === undefined) continue;
        const channel = CHANNELS.find((each) => PROPERTY_NAMES[each] === property);
        if (channel) {
          if (!transforms.has(bone)) transforms.set(bone, { translation: [], rotation: [], scale: [] });
          transforms.get(bone)?.[channel].push({ layer, node });
        } else if (isFloatCurve(models[bone], property, node)) {
          const known = attributes.get(property);
          if (!known || bone < known.bone) attributes.set(property, { bone, drivers: [{ layer, node }] });
          else if (bone === known.bone) known.drivers.push({ layer, node });
        }
      }
    }
  });
  const sorted = new Map([...transforms].sort(([a], [b]) => a - b));
  return { stack, layers, statedSpan: readSpan(reading, stack), transforms: sorted, attributes };
}

function isFloatCurve(model: Model, property: string, node: FbxObject): boolean {
  return (
    canBeBone(model) &&
    model.properties.isCustomFloat(property) &&
    findSources(node, 'AnimationCurve').length > 0
  );
}

function findPlayingLayers(objects: Objects, stack: FbxObject): FbxObject[] {
  const has = (layer: FbxObject, flag: string): boolean =>
    objects.readProperties(layer).number(flag, 0) !== 0;
  const layers = findSources(stack, 'AnimationLayer');
  const hasSolo = layers.some((layer) => has(layer, 'Solo'));
  return layers.filter(
    (layer, level) => !has(layer, 'Mute') && (!hasSolo || level === 0 || has(layer, 'Solo')),
  );
}

function readLayer(reading: Reading, layer: FbxObject): Layer {
  const properties = reading.objects.readProperties(layer);
  const composes = {
    translation: false,
    rotation: properties.number('RotationAccumulationMode', 0) === 0,
    scale: properties.number('ScaleAccumulationMode', 0) === 0,
  };
  const node = layer.sources.find(({ property }) => property === 'Weight')?.source;
  const curve =
    node && readCurveOn(reading, node, 'Weight', `the weight of layer ${JSON.stringify(layer.name)}`);
  const mode = MODES[properties.number('BlendMode', 0)] ?? 'replace';
  return { mode, weight: curve ?? properties.number('Weight', 100), composes };
}

/** Unpacks the curves of one channel of one bone. */
export function readChannel(reading: Reading, take: FbxTake, bone: number, channel: Channel): Contribution[] {
  const { object, still } = reading.models[bone];
  const owner = `${JSON.stringify(object.name)} in take ${JSON.stringify(take.stack.name)}`;
  const contributions = (take.transforms.get(bone)?.[channel] ?? []).map(({ layer, node }) => ({
    layer,
    axes: AXIS_NAMES.map(
      (letter, axis) =>
        readCurveOn(reading, node, letter, `the ${letter} ${channel} of ${owner}`) ??
        reading.objects.readProperties(node).number(`d|${letter}`, still[channel][axis]),
    ),
  }));
  return withBase(contributions);
}

/** Where only upper layers have a property, the FBX SDK starts from zero and not from the property's own value. */
function withBase(contributions: Contribution[]): Contribution[] {
  const lacksBase = contributions.length > 0 && contributions[0].layer !== BASE_LAYER;
  return lacksBase ? [{ layer: BASE_LAYER, axes: [0, 0, 0] }, ...contributions] : contributions;
}

/** Unpacks the curves of one float attribute, as the X of a vector. */
export function readAttribute(reading: Reading, take: FbxTake, name: string): Contribution[] {
  const subject = `curve ${JSON.stringify(name)} in take ${JSON.stringify(take.stack.name)}`;
  const contributions = (take.attributes.get(name)?.drivers ?? []).map(({ layer, node }) => {
    const [curve] = findSources(node, 'AnimationCurve');
    const keyed = reading.curves.read(curve, subject, reading.allowance);
    return { layer, axes: [keyed ?? reading.objects.readProperties(node).number(`d|${name}`, 0), 0, 0] };
  });
  return withBase(contributions);
}

function readCurveOn(reading: Reading, node: FbxObject, name: string, subject: string): Curve | undefined {
  const wanted = `d|${name}`;
  const link = node.sources.find(
    ({ source, property }) => source.type === 'AnimationCurve' && property === wanted,
  );
  return link && reading.curves.read(link.source, subject, reading.allowance);
}

function readSpan({ objects, settings }: Reading, stack: FbxObject): TimeRange | undefined {
  const properties = objects.readProperties(stack);
  const seconds = (name: string): number => properties.number(name, 0) / settings.ticksPerSecond;
  return ['Local', 'Reference']
    .map((kind) => ({ start: seconds(`${kind}Start`), end: seconds(`${kind}Stop`) }))
    .find(({ start, end }) => end > start);
}
