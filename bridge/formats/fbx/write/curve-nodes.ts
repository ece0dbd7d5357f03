import type { Connection, FbxObject } from '../objects.js';
import type { NewCurve } from './curves.js';
import type { Draft } from './draft.js';
import { numberProperty, propertyBlock } from './properties.js';
import type { Writing } from './writing.js';

const [STACK, LAYER, NODE, CURVE] = [
  'AnimationStack',
  'AnimationLayer',
  'AnimationCurveNode',
  'AnimationCurve',
];

/** A property of an object that curves can drive. */
export interface Animatable {
  readonly object: FbxObject;
  readonly property: string;
  /** For a new curve node. */
  readonly nodeName: string;
}

/**
 * Makes the curves the only animation of the property in a take: they go on its base layer, and the property
 * leaves the layers above. With no curves it leaves them all. Nodes and curves keep their ids where they can.
 * @param layers Those that play, lowest first. The take must own them: see `ownLayers`.
 */
export function setCurves(
  { draft, objects }: Writing,
  layers: readonly FbxObject[],
  { object, property, nodeName }: Animatable,
  curves: readonly NewCurve[],
): void {
  let kept: FbxObject | undefined;
  for (const layer of layers) {
    const drivers = draft.sources(object, NODE).filter((link) => link.property === property);
    for (const { source } of drivers) {
      if (!draft.targets(source, LAYER).some(({ target }) => target === layer)) continue;
      const node = ownNode(draft, source, layer);
      const driven = listDriven(draft, node);
      // The FBX SDK ignores a curve whose node lacks the property for it.
      const declared = objects.readProperties(source);
      const fits =
        driven.length === 1 && curves.length > 0 && curves.every(({ name }) => declared.has(`d|${name}`));
      if (fits && layer === layers[0] && !kept) kept = node;
      else
        releaseNode(
          draft,
          node,
          driven.filter((link) => link.target === object && link.property === property),
        );
    }
  }
  if (curves.length === 0) return;
  if (!kept) {
    const defaults = curves.map(({ name, firstValue }) => numberProperty(`d|${name}`, firstValue, 'A'));
    kept = draft.add(NODE, nodeName, '', [propertyBlock(defaults)]);
    draft.connect(kept, layers[0]);
    draft.connect(kept, object, property);
  }
  for (const curve of curves) setCurve(draft, kept, `d|${curve.name}`, curve);
}

/** A curve that something else uses too is left to it. */
export function setCurve(
  draft: Draft,
  node: FbxObject,
  property: string | undefined,
  { fields }: NewCurve,
): void {
  const old = draft.sources(node, CURVE).filter((link) => link.property === property);
  if (old.length === 1 && draft.targets(old[0].source).length === 1)
    return draft.rewrite(old[0].source, fields);
  for (const link of old) releaseCurve(draft, link);
  draft.connect(draft.add(CURVE, '', '', fields), node, property);
}

/** Gives the take its own copy of each layer that it shares with another. Maps each of its layers to the one to edit. */
export function ownLayers(draft: Draft, stack: FbxObject): Map<FbxObject, FbxObject> {
  const links = draft.sources(stack, LAYER);
  const isShared = (layer: FbxObject): boolean =>
    draft.targets(layer, STACK).some(({ target }) => target !== stack);
  const own = new Map(links.map(({ source }) => [source, isShared(source) ? draft.clone(source) : source]));
  if ([...own].every(([layer, copy]) => layer === copy)) return own;
  // The order of the connections is the order of the layers, so all of them are made anew.
  for (const link of links) draft.disconnect(link);
  for (const [layer, copy] of own) {
    draft.connect(copy, stack);
    if (copy === layer) continue;
    for (const { source, property } of draft.sources(layer, NODE)) draft.connect(source, copy, property);
    for (const node of listNodes(draft, copy)) ownNode(draft, node, copy);
  }
  return own;
}

/** The node itself, or the layer's own copy of one that other layers hold too. */
export function ownNode(draft: Draft, node: FbxObject, layer: FbxObject): FbxObject {
  if (draft.targets(node, LAYER).every(({ target }) => target === layer)) return node;
  const copy = draft.clone(node);
  for (const { source, property } of draft.sources(node)) draft.connect(source, copy, property);
  for (const link of draft.targets(node)) {
    if (link.target === layer) draft.disconnect(link);
    if (link.target === layer || link.target.type !== LAYER) draft.connect(copy, link.target, link.property);
  }
  return copy;
}

export function listNodes(draft: Draft, layer: FbxObject): FbxObject[] {
  return [...new Set(draft.sources(layer, NODE).map(({ source }) => source))];
}

/** The properties that the node drives. */
export function listDriven(draft: Draft, node: FbxObject): Connection[] {
  return draft.targets(node).filter(({ property }) => property !== undefined);
}

/** Removes the object, and the curve nodes and curves that drove only it. */
export function removeAnimated(draft: Draft, object: FbxObject): void {
  for (const link of draft.sources(object, NODE)) releaseNode(draft, link.source, [link]);
  draft.remove(object);
}

function releaseNode(draft: Draft, node: FbxObject, links: readonly Connection[]): void {
  for (const link of links) draft.disconnect(link);
  if (listDriven(draft, node).length > 0) return;
  for (const link of draft.sources(node, CURVE)) releaseCurve(draft, link);
  draft.remove(node);
}

function releaseCurve(draft: Draft, link: Connection): void {
  draft.disconnect(link);
  if (draft.targets(link.source).length === 0) draft.remove(link.source);
}
