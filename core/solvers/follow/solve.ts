import { areStepped, CHANNELS, emptyTrack, type Channel, type Track } from '../../animation/clip.js';
import {
  composeMotion,
  frameCount,
  buildMotion,
  holdMotion,
  positionAt,
  relativeMotion,
  storeKeys,
  transformAt,
  type Motion,
} from '../../animation/motion.js';
import { Playback } from '../../animation/playback.js';
import { lineage } from '../../animation/skeleton.js';
import * as affine from '../../math/affine.js';
import * as vec3 from '../../math/vec3.js';
import type { Link } from './links.js';

/** The parent-relative motion that satisfies the link. */
export function solveLocal(playback: Playback, link: Link): Motion {
  const { parent } = playback.rig.skeleton[link.bone];
  if (link.rule.follow === 'position') return solvePosition(playback, link);
  if (!link.rule.keepOffset) return placeAt(playback, parent, playback, link.driver);
  const offset = transformAt(restOffset(playback, link), 0);
  const offsets = holdMotion(playback.times.length, offset);
  return composeMotion(placeAt(playback, parent, playback, link.driver), offsets);
}

/** Tracks that put the bone on its driver at every time of the playback. */
export function bakeLink(playback: Playback, link: Link): Track[] {
  const sources = listSources(playback, link);
  return bake(playback, link.bone, listChannels(link), sources, (window) => solveLocal(window, link));
}

/** Tracks that give the bone, on each frame, the offset from its driver `now` that it had from it `before`. */
export function carryOffset(before: Playback, now: Playback, link: Link): Track[] {
  const sources = [...listSources(now, link), ...now.tracksOn(link.bone)];
  return bake(now, link.bone, listChannels(link), sources, (window, firstFrame) => {
    const was = before.window(firstFrame, window.times.length);
    return composeMotion(
      solveLocal(window, link),
      relativeMotion(solveLocal(was, link), was.local(link.bone)),
    );
  });
}

/** The tracks that move the driver or the bone's parent. */
function listSources(playback: Playback, link: Link): Track[] {
  const { skeleton } = playback.rig;
  const bones = [...lineage(skeleton, link.driver), ...lineage(skeleton, skeleton[link.bone].parent)];
  return playback.tracksOn(...bones);
}

function listChannels({ rule }: Link): readonly Channel[] {
  return rule.follow === 'position' ? ['translation'] : CHANNELS;
}

/** Tracks that give the bone, under its parent as it is `now`, the component-space motion that it had `before`. */
export function reExpress(before: Playback, now: Playback, bone: number): Track[] {
  const { skeleton } = now.rig;
  const inputs = [before, now].flatMap((playback) => playback.tracksOn(...lineage(skeleton, bone)));
  return bake(now, bone, CHANNELS, inputs, (window, firstFrame) =>
    placeAt(window, skeleton[bone].parent, before.window(firstFrame, window.times.length), bone),
  );
}

/** The local motion of a child of `parent` that coincides with `target` as `source` plays it. */
function placeAt(playback: Playback, parent: number, source: Playback, target: number): Motion {
  if (!source.shearsChildren(target)) return playback.relativeTo(parent, source.component(target));
  // Both sides keep their shear here, so that shear which they share cancels exactly.
  const [above, wanted] = [playback.matrix(parent), source.matrix(target)];
  return buildMotion(above.length, (frame) => affine.fitChild(above[frame], wanted[frame]));
}

/** The bone as its driver sees it at rest. */
function restOffset({ rig }: Playback, link: Link): Motion {
  const rest = Playback.atRest(rig);
  return placeAt(rest, link.driver, rest, link.bone);
}

/** A kept offset lies in the parent's space: it rotates with the character, and not with the driver. */
function solvePosition(playback: Playback, link: Link): Motion {
  const { parent, rest } = playback.rig.skeleton[link.bone];
  const driverIn = (view: Playback): Motion => view.relativeTo(parent, view.component(link.driver));
  const offset = link.rule.keepOffset
    ? vec3.subtract(rest.translation, positionAt(driverIn(Playback.atRest(playback.rig)), 0))
    : vec3.ZERO;
  const [own, driver] = [playback.local(link.bone), driverIn(playback)];
  return buildMotion(frameCount(own), (frame) => ({
    ...transformAt(own, frame),
    translation: vec3.add(positionAt(driver, frame), offset),
  }));
}

function bake(
  playback: Playback,
  bone: number,
  channels: readonly Channel[],
  sources: readonly Track[],
  localIn: (window: Playback, firstFrame: number) => Motion,
): Track[] {
  const { times } = playback;
  const interpolation: Track['interpolation'] = areStepped(sources) ? 'step' : 'linear';
  const tracks = channels.map((channel) => ({ ...emptyTrack(bone, channel, times), interpolation }));
  for (const [window, firstFrame] of playback.windows()) {
    const local = localIn(window, firstFrame);
    for (const { values, channel } of tracks) storeKeys(values, firstFrame, local, channel);
  }
  return tracks;
}
