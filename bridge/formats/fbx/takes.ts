import { CHANNELS, type Channel } from '../../../core/animation/clip.js';
import type { Allowance } from './allowance.js';
import { readCurve, type Curve } from './curve.js';
import type { Span } from './key-times.js';
import type { Contribution, Layer } from './layers.js';
import type { Model } from './models.js';
import { sourcesOf, type FbxObject, type Objects } from './objects.js';
import type { Settings } from './settings.js';

/** For each channel of a model, what the layers say about it, lowest layer first. */
export type Animation = Record<Channel, Contribution[]>;

export interface FbxTake {
  readonly name: string;
  /** In seconds, as the file states it. */
  readonly span?: Span;
  /** By bone. Curves are read on demand, so that only one bone's are in memory at a time. */
  readonly animations: ReadonlyMap<number, () => Animation>;
}

export interface Reading {
  readonly objects: Objects;
  readonly models: readonly Model[];
  readonly settings: Settings;
  readonly allowance: Allowance;
}

/** A curve node on one property of one model. */
interface Driver {
  readonly layer: Layer;
  readonly channel: Channel;
  readonly node: FbxObject;
}

const PROPERTIES = ['Lcl Translation', 'Lcl Rotation', 'Lcl Scaling'];
const MODES: readonly Layer['mode'][] = ['add', 'replace', 'blend'];

/** FBX calls a take an animation stack. */
export function* readTakes(reading: Reading): Generator<FbxTake> {
  const { objects, models, allowance } = reading;
  const boneOf = new Map(models.map(({ object }, bone) => [object, bone]));
  for (const stack of objects.ofType('AnimationStack')) {
    const drivers = new Map<number, Driver[]>();
    audibleLayers(objects, stack).forEach((source, level) => {
      const layer = readLayer(reading, source, level);
      allowance.spend(source.sources.length);
      for (const node of sourcesOf(source, 'AnimationCurveNode')) {
        allowance.spend(node.targets.length);
        for (const { object, property = '' } of node.targets) {
          const [bone, channel] = [boneOf.get(object), CHANNELS[PROPERTIES.indexOf(property)]];
          if (bone === undefined || !channel) continue;
          if (!drivers.has(bone)) drivers.set(bone, []);
          drivers.get(bone)?.push({ layer, channel, node });
        }
      }
    });
    const animations = [...drivers]
      .sort(([a], [b]) => a - b)
      .map(([bone, own]) => [bone, () => readAnimation(reading, stack.name, models[bone], own)] as const);
    yield { name: stack.name, span: readSpan(reading, stack), animations: new Map(animations) };
  }
}

function audibleLayers(objects: Objects, stack: FbxObject): FbxObject[] {
  const has = (layer: FbxObject, flag: string): boolean => objects.propertiesOf(layer).number(flag, 0) !== 0;
  const layers = sourcesOf(stack, 'AnimationLayer');
  const hasSolo = layers.some((layer) => has(layer, 'Solo'));
  return layers.filter(
    (layer, level) => !has(layer, 'Mute') && (!hasSolo || level === 0 || has(layer, 'Solo')),
  );
}

function readLayer(reading: Reading, source: FbxObject, level: number): Layer {
  const properties = reading.objects.propertiesOf(source);
  const composes = {
    translation: false,
    rotation: properties.number('RotationAccumulationMode', 0) === 0,
    scale: properties.number('ScaleAccumulationMode', 0) === 0,
  };
  if (level === 0) return { mode: 'replace', weight: 100, composes };
  const node = source.sources.find(({ property }) => property === 'Weight')?.object;
  const curve =
    node && curveOn(reading, node, 'Weight', `the weight of layer ${JSON.stringify(source.name)}`);
  const mode = MODES[properties.number('BlendMode', 0)] ?? 'replace';
  return { mode, weight: curve ?? properties.number('Weight', 100), composes };
}

function readAnimation(
  reading: Reading,
  takeName: string,
  model: Model,
  drivers: readonly Driver[],
): Animation {
  const animation: Animation = { translation: [], rotation: [], scale: [] };
  const owner = `${JSON.stringify(model.object.name)} in take ${JSON.stringify(takeName)}`;
  for (const { layer, channel, node } of drivers) {
    const axes = ['X', 'Y', 'Z'].map(
      (letter, axis) =>
        curveOn(reading, node, letter, `the ${letter} ${channel} of ${owner}`) ??
        reading.objects.propertiesOf(node).number(`d|${letter}`, model.still[channel][axis]),
    );
    animation[channel].push({ layer, axes });
  }
  return animation;
}

function curveOn(reading: Reading, node: FbxObject, name: string, subject: string): Curve | undefined {
  const link = node.sources.find(
    ({ object, property }) => object.type === 'AnimationCurve' && property === `d|${name}`,
  );
  return link && readCurve(link.object, subject, reading.settings.ticksPerSecond, reading.allowance);
}

function readSpan({ objects, settings }: Reading, stack: FbxObject): Span | undefined {
  const properties = objects.propertiesOf(stack);
  const seconds = (name: string): number => properties.number(name, 0) / settings.ticksPerSecond;
  return ['Local', 'Reference']
    .map((kind) => ({ start: seconds(`${kind}Start`), end: seconds(`${kind}Stop`) }))
    .find(({ start, end }) => end > start);
}
