import { slotOf, type Clip, type Keys } from '../../../../core/animation/clip.js';
import { retimeKeys, type Retime } from '../../../../core/animation/retime.js';
import { editClip, type ClipEdit } from '../../../../core/animation/transaction.js';
import { AxisChange } from '../axis-change.js';
import { bakeNumber, type BakedTake } from '../bake.js';
import { findSources, type Connection, type FbxObject } from '../objects.js';
import { BASE_LAYER, PROPERTY_NAMES } from '../takes.js';
import { Clock } from './clock.js';
import { listDriven, listNodes, ownLayers, ownNode, setCurve } from './curve-nodes.js';
import { encodeCurve } from './curves.js';
import { writeFloatCurves } from './float-curves.js';
import { setSpan } from './take-list.js';
import { writeTracks } from './tracks.js';
import { unwritable, type Writing } from './writing.js';

/**
 * Rewrites the curves that the edits change. A retime changes them all. Returns the take's new clock if it has one.
 * @param before The take as the tools saw it.
 */
export function editTake(
  writing: Writing,
  take: BakedTake,
  before: Clip,
  edits: readonly ClipEdit[],
): Clock | undefined {
  const { draft, settings } = writing;
  const { stack } = take;
  if (take.layers[0] !== findSources(stack, 'AnimationLayer')[0]) {
    throw unwritable(
      `the base layer of take ${JSON.stringify(stack.name)} is muted, so keys on it would not play. ` +
        'Merge the layers and export the file again, or write the result as glTF.',
    );
  }
  const after = edits.reduce(editClip, before);
  const retimes = edits.filter((edit) => edit.kind === 'retime');
  const retime = retimes.at(-1);
  const clock = retime
    ? new Clock({ start: 0, end: retime.seconds }, 0, retime.frameRate, settings.ticksPerSecond)
    : new Clock(take.span, take.origin, settings.frameRate, settings.ticksPerSecond);
  const own = ownLayers(draft, stack);
  if (retime) {
    for (const [layer, copy] of own)
      retimeOtherCurves(writing, take, copy, take.layers.includes(layer), retimes, clock);
    setSpan(writing, stack, clock);
    if (take.layers.length > 1)
      writing.notes.push(
        `The bones' layers in take ${JSON.stringify(stack.name)} were merged into its base layer.`,
      );
  }

  const written = {
    clip: new AxisChange(settings.axisSigns).convertClip(after),
    clock,
    layers: take.layers.map((layer) => own.get(layer)!),
    unchanged: retime ? undefined : take,
  };
  // An edit keeps the very objects that it does not change.
  const old = new Set<Keys>([...before.tracks, ...(before.curves ?? [])]);
  const [slots, names] = [new Set(after.tracks.map(slotOf)), new Set(after.curves?.map(({ name }) => name))];
  writeTracks(writing, written, [
    ...after.tracks.filter((track) => !old.has(track)),
    ...before.tracks.filter((track) => !slots.has(slotOf(track))),
  ]);
  const removed = (before.curves ?? []).flatMap(({ name }) => (names.has(name) ? [] : name));
  writeFloatCurves(writing, written, after.curves?.filter((curve) => !old.has(curve)) ?? [], removed);
  return retime && clock;
}

/** The curves of a layer that the clip does not hold: blend shapes, cameras, weights, and all of a muted layer. */
function retimeOtherCurves(
  writing: Writing,
  take: BakedTake,
  layer: FbxObject,
  isPlaying: boolean,
  retimes: readonly Retime[],
  clock: Clock,
): void {
  const { draft, models, curves, allowance } = writing;
  const isInClip = ({ target, property = '' }: Connection): boolean =>
    (target.type === 'Model' && Object.values(PROPERTY_NAMES).includes(property)) ||
    models[take.attributes.get(property)?.bone ?? -1]?.object === target;
  for (const shared of listNodes(draft, layer)) {
    if (isPlaying && listDriven(draft, shared).every(isInClip)) continue;
    const node = ownNode(draft, shared, layer);
    const subject = `${JSON.stringify(node.name)} in take ${JSON.stringify(take.stack.name)}`;
    for (const { source, property } of draft.sources(node, 'AnimationCurve')) {
      const curve = curves.read(source, subject, allowance);
      if (!curve) continue;
      const baked = bakeNumber(writing, [{ layer: BASE_LAYER, axes: [curve, 0, 0] }], 0, take.span, subject);
      const onClipClock: Keys = { ...baked, times: baked.times.map((time) => time - take.origin) };
      const keys = retimes.reduce((soFar, retime) => retimeKeys(soFar, 1, retime), onClipClock);
      setCurve(draft, node, property, encodeCurve('', keys, clock));
    }
  }
}
