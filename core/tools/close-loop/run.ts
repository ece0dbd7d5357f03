import type { CloseLoopReport, SeamFigures } from '../../../schemas/generated/close-loop-report.js';
import { onJoinedRig } from '../../analysis/joined-run.js';
import type { Analysis } from '../../analysis/analysis.js';
import { measureSlide, type Slide } from '../../analysis/contacts/slide.js';
import { LEAST_FRAMES } from '../../analysis/loop.js';
import { withTracks, type Track } from '../../animation/clip.js';
import type { Take } from '../../animation/take.js';
import { replacing, type ClipEdit, type Transaction } from '../../animation/transaction.js';
import { round } from '../../math/scalar.js';
import * as vec3 from '../../math/vec3.js';
import { notes, table, text, type Block } from '../../pipeline/blocks.js';
import { resyncIk, resyncIkBones } from '../../solvers/follow/resync.js';
import { footLock } from '../../solvers/foot-lock/foot-lock.js';
import { readChannels, type LoopChannel } from './channel.js';
import { liftFeet, replantFeet } from './feet.js';
import { chooseRange, type Options } from './range.js';
import { closeSeam, fadeGap, isOpen, measureKink } from './seam.js';

const LABEL = 'Close Loop';
/** In leg lengths and seconds. Planted feet that go this much faster or further than they did have a new slide. */
const NEW_SLIDE = { speed: 0.01, distance: 0.015 };
const MOST_LOCKS = 3;
/** In degrees. Ends that differ by more were hardly meant to meet. */
const LARGE_GAP = 45;
/** A large gap is one of phase. Carried back into an earlier step, where the knee is straight, it would bend that backward. */
const BLEND_SECONDS = { usual: 1, largeGap: 0.3 };

export const run = onJoinedRig(closeLoop);

function closeLoop(take: Take, options: Options, analysis: Analysis): Transaction<CloseLoopReport, ClipEdit> {
  const { clip, fingerprint } = take;
  const skipped = explainSkip(analysis, options);
  if (skipped) {
    const seam = measureSeam(analysis);
    return {
      label: LABEL,
      fingerprint,
      report: { clip: clip.name, status: 'skipped', before: seam, after: seam, notes: [skipped] },
      edits: [],
    };
  }
  const range = chooseRange(analysis, options);
  const cycle = analysis.after(range.edits).stating({ loop: 'yes', referenceFrame: 'no' });
  const before = measureSeam(cycle);
  const blend = options.blend ?? (before.degrees > LARGE_GAP ? BLEND_SECONDS.largeGap : BLEND_SECONDS.usual);
  const closed = closeCycle(cycle, blend, options);
  const edits = [...range.edits, ...replacing(closed.tracks)];
  const report: CloseLoopReport = {
    clip: clip.name,
    status: edits.length > 0 ? 'closed' : 'unchanged',
    ...(range.cycle && { cycle: range.cycle }),
    before,
    after: closed.tracks.length > 0 ? measureSeam(cycle.after(replacing(closed.tracks))) : before,
    notes: [
      ...range.notes,
      ...(before.degrees > LARGE_GAP && !options.find
        ? [
            'Its ends were far apart, so the motion has changed a lot. If it is a longer capture, --find picks a cycle out of it.',
          ]
        : []),
      ...closed.notes,
    ],
  };
  return { label: LABEL, fingerprint, report, edits };
}

function explainSkip({ grid, loop }: Analysis, { find }: Options): string | undefined {
  if (grid.frameCount < LEAST_FRAMES) return 'It has too few frames to be a cycle.';
  return !find && !loop.loops && loop.source !== 'guess'
    ? 'It is stated not to loop. --loop yes overrides that.'
    : undefined;
}

/** The body is closed, its feet are held, and then the IK bones follow. */
function closeCycle(
  cycle: Analysis,
  blend: number,
  { holdFeet, rules }: Options,
): { tracks: readonly Track[]; notes: string[] } {
  const { take, humanoid: body } = cycle;
  const ikBones = resyncIkBones(take.skeleton, { body, rules }).writes;
  let [now, tracks]: [Analysis, readonly Track[]] = [cycle, []];
  const write = (more: readonly Track[]): void => {
    if (more.length > 0) now.release();
    now = now.after(replacing(more));
    ({ tracks } = withTracks({ ...take.clip, tracks }, more));
  };
  const writeChannels = (edit: (channel: LoopChannel) => boolean): void =>
    write(Array.from(readChannels(now), (channel) => (edit(channel) ? [channel.toTrack()] : [])).flat());
  const closeBody = (): void =>
    writeChannels((channel) => !ikBones.includes(channel.track.bone) && closeSeam(channel, blend));

  const said: string[] = [];
  closeBody();
  if (body && holdFeet && tracks.length > 0) {
    write(replantFeet(cycle, now));
    write(liftFeet(cycle, now));
    closeBody();
    // Rounding the seam moves the legs again, by less each time.
    for (let pass = 0; pass < MOST_LOCKS && slidesMore(cycle, now); pass++) {
      cycle.release();
      write(footLock(now.take, { syncIk: false }, now).edits.flatMap((edit) => edit.tracks));
      closeBody();
      if (pass === 0) said.push('Closing it moved a planted foot, so the feet were locked.');
    }
  }
  if (body && slidesMore(cycle, now)) said.push('A planted foot slides more than it did.');
  // An IK bone that is keyed off its driver and has no seam keeps its keys: it did not share the driver's fault.
  const kept = Array.from(readChannels(now), (channel) =>
    ikBones.includes(channel.track.bone) && !isOpen(channel) ? [{ ...channel.track }] : [],
  ).flat();
  const synced = resyncIk(
    take,
    { ...now.take, clip: withTracks(now.take.clip, tracks.length > 0 ? kept : []) },
    { body, rules },
  );
  write(synced.tracks);
  // An IK bone that is off its driver has a seam of its own.
  writeChannels((channel) => {
    const wasOpen = ikBones.includes(channel.track.bone) && isOpen(channel);
    if (wasOpen) fadeGap(channel, blend);
    return wasOpen;
  });
  // That has carried the IK bones below it along. Those that were in sync go back; an old offset would reopen the seam.
  if (tracks.length > 0) write(resyncIk(take, now.take, { body, rules, isRetimed: true }).tracks);
  return { tracks, notes: tracks.length > 0 ? [...said, ...synced.notes] : [] };
}

function slidesMore(before: Analysis, after: Analysis): boolean {
  const slide = ({ paths }: Analysis, { contacts, gait }: Analysis): Slide =>
    measureSlide(paths, contacts, gait, 1);
  const furthest = ({ contacts }: Slide): number =>
    contacts.reduce((most, { driftCm }) => Math.max(most, driftCm), 0);
  // Its contacts may now be found a frame longer or shorter, and a cycle that walks in place may fit another speed.
  const [was, onOldGround, is] = [slide(before, before), slide(after, before), slide(after, after)];
  const isFaster = ({ cmPerSecond }: Slide): boolean => cmPerSecond > was.cmPerSecond + NEW_SLIDE.speed;
  return (
    (isFaster(onOldGround) && (isFaster(is) || is.contacts.length === 0)) ||
    furthest(is) > furthest(was) + NEW_SLIDE.distance
  );
}

function measureSeam(analysis: Analysis): SeamFigures {
  let [degrees, cm, degreesPerSecond] = [0, 0, 0];
  for (const channel of readChannels(analysis)) {
    const gap = vec3.length(channel.gap()) * channel.unit;
    if (channel.track.channel === 'translation') cm = Math.max(cm, gap);
    if (channel.track.channel !== 'rotation') continue;
    degrees = Math.max(degrees, gap);
    degreesPerSecond = Math.max(degreesPerSecond, measureKink(channel));
  }
  return { degrees: round(degrees, 2), cm: round(cm, 3), degreesPerSecond: round(degreesPerSecond, 0) };
}

export function describe({ status, cycle, before, after, notes: said }: CloseLoopReport): Block[] {
  const row = (when: string, { degrees, cm, degreesPerSecond }: SeamFigures): string[] => [
    when,
    `${degrees.toFixed(2)}°`,
    `${cm.toFixed(2)} cm`,
    `${degreesPerSecond}°/s`,
  ];
  return [
    ...(cycle
      ? [text(`The best cycle is frames ${cycle.first}-${cycle.last}, ${cycle.seconds.toFixed(2)} s.`)]
      : []),
    ...table(
      ['seam', 'rotation', 'position', 'velocity'],
      status === 'closed' ? [row('before', before), row('after', after)] : [],
      1,
    ),
    ...notes(said),
  ];
}
