import {
  CHANNELS,
  isMoving,
  withTracks,
  type Clip,
  type TimeRange,
  type Track,
} from '../../../../core/animation/clip.js';
import { Playback } from '../../../../core/animation/playback.js';
import { lineage } from '../../../../core/animation/skeleton.js';
import { bonesInvolved, linkTimes, type Link } from '../../../../core/solvers/follow/links.js';
import { isOnTarget } from '../../../../core/solvers/follow/measure.js';
import { unlessMisnamed } from '../../../../core/solvers/follow/resync.js';
import { bakeLink } from '../../../../core/solvers/follow/solve.js';
import { syncIkLinks } from '../../../../core/solvers/follow/sync-ik.js';
import { bakeSpan, type BakedTake } from '../bake.js';
import type { Curve } from '../curve.js';
import { foldClip } from '../folding.js';
import { findKeyedSpan, SAME_TIME } from '../key-times.js';
import { listCurves } from '../layers.js';
import { readChannel } from '../takes.js';
import type { Section } from './property-keys.js';
import type { Writing } from './writing.js';

/** Keys further than this from their take are strays, such as a T pose at midnight before a take on time code. */
const FURTHEST_SECONDS = 600;

export interface Surroundings {
  readonly before?: Outside;
  readonly after?: Outside;
  /** From the first key to the last that the bones concerned had, on the clip's clock. */
  readonly keyed: TimeRange;
}

/** The keys on one side of a take's span. */
export interface Outside extends Section {
  /** Whether a rewritten channel has motion there. If not, it holds the take's first or last pose. */
  readonly moves: (track: Pick<Track, 'bone' | 'channel'>) => boolean;
}

/**
 * What the rewritten bones do before and after the take, where the file has keys that the tools never saw: a take may
 * be part of a longer recording, and Unreal keys one frame past the end. Importers can be told to use those keys.
 * So the motion there stays, and an IK bone that the edit leaves on its driver goes on following it.
 * @param edited In the file's axes.
 */
export function readOutside(
  writing: Writing,
  take: BakedTake,
  edited: Clip,
  bones: ReadonlySet<number>,
): Surroundings {
  const { skeleton } = writing.plain;
  const links = unlessMisnamed(
    () => syncIkLinks(skeleton),
    () => [],
  ).filter(({ bone }) => bones.has(bone));
  const involved = new Set([
    ...[...bones].flatMap((bone) => lineage(skeleton, bone)),
    ...bonesInvolved(skeleton, links),
  ]);
  const part = {
    ...take,
    transforms: new Map([...take.transforms].filter(([bone]) => involved.has(bone))),
    attributes: new Map(),
  };
  const moving = findKeyed(writing, part, ({ isFlat }) => !isFlat);
  const own = findKeyed(writing, part, () => true);
  const keyed = own.start <= own.end ? own : findKeyed(writing, take, () => true);

  const { span, origin, stack } = take;
  const [start, end] = [
    Math.max(moving.start, span.start - FURTHEST_SECONDS),
    Math.min(moving.end, span.end + FURTHEST_SECONDS),
  ];
  if (start > moving.start || end < moving.end) {
    writing.notes.push(
      `The rewritten bones lost their keys that lay over ${FURTHEST_SECONDS / 60} minutes outside take ${JSON.stringify(stack.name)}.`,
    );
  }
  const read = (range: TimeRange, edge: number): Outside | undefined => {
    if (!(range.end - range.start > SAME_TIME)) return undefined;
    const atEdge = Playback.of({ ...writing.plain, clip: edited }, Float32Array.of(edge - origin));
    return readSide(
      writing,
      part,
      range,
      links.filter((link) => isOnTarget(atEdge, link, undefined)),
    );
  };
  return {
    before: read({ start, end: span.start }, span.start),
    after: read({ start: span.end, end }, span.end),
    keyed: { start: keyed.start - origin, end: keyed.end - origin },
  };
}

function findKeyed(writing: Writing, take: BakedTake, counts: (curve: Curve) => boolean): TimeRange {
  return [...take.transforms.keys()].reduce((soFar, bone) => {
    const inputs = CHANNELS.flatMap((channel) => readChannel(writing, take, bone, channel));
    return findKeyedSpan(listCurves(inputs).filter(counts), soFar);
  }, findKeyedSpan([]));
}

function readSide(writing: Writing, take: BakedTake, range: TimeRange, links: readonly Link[]): Outside {
  const { models, inFile, plain, allowance } = writing;
  const inFileClip = bakeSpan(writing, take, range, take.origin);
  const old = foldClip(models, inFile, plain.skeleton, inFileClip, allowance);
  const followed: Track[] = [];
  if (links.length > 0) {
    const playback = Playback.of({ ...plain, clip: old }, linkTimes({ ...plain, clip: old }, links));
    links.reduce((now, link) => {
      const tracks = bakeLink(now, link);
      followed.push(...tracks);
      return now.with(tracks);
    }, playback);
  }
  const clip = withTracks(old, followed);
  return {
    clip,
    inFileTracks: inFileClip.tracks,
    moves: ({ bone, channel }) =>
      clip.tracks.some(
        (track) =>
          track.bone === bone && track.channel === channel && (followed.includes(track) || isMoving(track)),
      ),
  };
}
