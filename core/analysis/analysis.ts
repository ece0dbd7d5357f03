import type { Numbers } from '../animation/clip.js';
import { Playback } from '../animation/playback.js';
import type { Contact, Take } from '../animation/take.js';
import {
  findFrameGrid,
  frameTimes,
  removeTimeRounding,
  timeRange,
  type FrameGrid,
} from '../animation/timeline.js';
import { applyEdits, type ClipEdit } from '../animation/transaction.js';
import { TakeForgeError } from '../errors.js';
import type { Axes, Body } from '../humanoid/body.js';
import { describeBody } from '../humanoid/describe.js';
import { explainUpAxis } from '../humanoid/up-axis.js';
import type { Vec3 } from '../math/vec3.js';
import { resolveNumbers } from '../options.js';
import { analyseGait, listContacts, type Gait } from './contacts/gait.js';
import { inComponentSpace, tracePaths, type Paths } from './contacts/paths.js';
import { buildTimeline, type Timeline } from './contacts/timeline.js';
import { estimateFloor, type Floor } from './floor.js';
import { legTimes } from './leg-bones.js';
import { detectLoop, type Loop } from './loop.js';
import { readStated, type AnalysisOverrides } from './options.js';
import { detectReferenceFrame, type ReferenceFrame } from './reference-frame.js';
import { declaredAxes, measureSizeCm } from './rig.js';
import { traceRoot, type TracedRoot } from './root.js';
import { THRESHOLDS, type Thresholds } from './thresholds.js';

export type { AnalysisOverrides } from './options.js';

type Derive = (analysis: Analysis) => Analysis;

/** What has been worked out so far. */
interface Answers {
  body?: Body | TakeForgeError;
  sizeCm?: number;
  playback?: Playback;
  legPlayback?: Playback;
  /** The last playback of this take, or of one that it was edited from. The next may reuse its bones. */
  played?: Playback;
  paths?: Paths;
  rootPath?: TracedRoot;
  referenceFrame?: ReferenceFrame;
  timeline?: Timeline;
  floor?: Floor;
  loop?: Loop;
  gait?: Gait;
  contacts?: readonly Contact[];
}

/**
 * The one answer to what a take leaves unsaid. Each answer is worked out when it is first asked for. A user's
 * override beats what the clip states, and that beats a guess. Answers about feet throw `not-humanoid`, as `body` does.
 */
export class Analysis {
  readonly thresholds: Thresholds;
  private known: Answers;
  private readonly views = new Map<Derive, Analysis>();

  /** @param body The take's body, where the caller has it already. */
  constructor(
    readonly take: Take,
    readonly overrides: AnalysisOverrides = {},
    body?: Body,
  ) {
    this.thresholds = resolveNumbers(THRESHOLDS, overrides.thresholds);
    this.known = { body };
  }

  /** The roles, the reference pose and the axes. Throws `not-humanoid` for a rig that has none. */
  get body(): Body {
    const body = this.findBody();
    if (body instanceof TakeForgeError) throw body;
    return body;
  }

  /** The body, or undefined for a rig that has none. */
  get humanoid(): Body | undefined {
    const body = this.findBody();
    return body instanceof TakeForgeError ? undefined : body;
  }

  /** Why there is no body. */
  get refusal(): string | undefined {
    const body = this.findBody();
    return body instanceof TakeForgeError ? body.message : undefined;
  }

  /** What was guessed of the body on weak evidence, each with the way to overrule it. */
  get doubts(): string[] {
    const { take, humanoid, overrides } = this;
    if (!humanoid) return [];
    return [
      ...humanoid.notes,
      ...((overrides.up ?? 'auto') === 'auto' ? explainUpAxis(take, humanoid.up) : []),
    ];
  }

  /** The body's own axes, or for any other rig those that its format declares. */
  get axes(): Axes {
    const { left, up, forward } = this.humanoid ?? declaredAxes(this.take.space);
    return { left, up, forward };
  }

  /** What lengths are judged against, on any rig: about the length of an adult's leg at this rig's scale. */
  get sizeCm(): number {
    return (this.known.sizeCm ??= measureSizeCm(this.take, this.humanoid));
  }

  /** The unit of `paths`, `floor` and `gait`. */
  get legCm(): number {
    return this.body.legLength * this.take.space.cmPerUnit;
  }

  get grid(): FrameGrid {
    return findFrameGrid(this.take.clip);
  }

  /** The take on the frames of its grid. */
  get playback(): Playback {
    return (this.known.playback ??= this.play(frameTimes(this.take.clip)));
  }

  /** The take at the times at which its legs are measured and baked. */
  get legPlayback(): Playback {
    return (this.known.legPlayback ??= this.play(legTimes(this.take, this.body)));
  }

  /** The take at any times. As a rule they are its keys, whoever asks, so each bone is evaluated once. */
  play(times: Numbers): Playback {
    return (this.known.played = this.known.played?.at(times) ?? Playback.of(this.take, times));
  }

  /** Where the legs are on each frame of `legPlayback`. */
  get paths(): Paths {
    return (this.known.paths ??= {
      ...tracePaths(this.legPlayback, this.body),
      times: removeTimeRounding(this.legPlayback.times, this.grid),
    });
  }

  /** The root on the same frames. Undefined for a rig that has none. */
  get rootPath(): TracedRoot | undefined {
    return (this.known.rootPath ??= traceRoot(this.legPlayback, this.body));
  }

  /** Whether the first frame is a reference pose. It is never guessed of a stated loop, or of a rig with no body. */
  get referenceFrame(): ReferenceFrame {
    return (this.known.referenceFrame ??= this.findReferenceFrame());
  }

  get floor(): Floor {
    const { floor: cm } = this.overrides;
    return (this.known.floor ??= estimateFloor(this.body, this.paths, {
      statedLevel: cm === undefined ? undefined : cm / this.take.space.cmPerUnit,
      isCycle: this.timeline.period !== undefined,
      thresholds: this.thresholds,
    }));
  }

  get loop(): Loop {
    const { take, humanoid: body, grid, sizeCm, thresholds, statedLoop: stated } = this;
    return (this.known.loop ??= detectLoop({ take, body, grid, sizeCm, thresholds, stated }));
  }

  /** The contacts frame by frame, for solvers and checks. The take's own `contacts` are trusted. */
  get gait(): Gait {
    return (this.known.gait ??= analyseGait(this.paths, this.timeline, {
      floor: this.floor.height,
      knownContacts: this.take.contacts,
      isStatedLoop: this.statedLoop?.loops === true,
      thresholds: this.thresholds,
    }));
  }

  /** In order of time. One that spans a loop's seam is listed at both ends of the clip. */
  get contacts(): readonly Contact[] {
    return (this.known.contacts ??= listContacts(this.gait));
  }

  /** In component-space units a second. Zero unless the clip walks in place, and then against the way it walks. */
  get groundVelocity(): Vec3 {
    return inComponentSpace(this.body, this.gait.groundVelocity);
  }

  /** The analysis of the take after these edits. It keeps the answers that they do not outdate. */
  after(edits: readonly ClipEdit[]): Analysis {
    if (edits.length === 0) return this;
    let take = applyEdits(this.take, edits);
    let { overrides } = this;
    const retime = edits.find((edit) => edit.kind === 'retime');
    if (retime) {
      // Given contacts are on the old clock, and a stated reference frame may have been cut off.
      take = { ...take, contacts: undefined };
      if (retime.from.start > timeRange(this.take.clip).start)
        overrides = { ...overrides, referenceFrame: 'auto' };
    }
    const next = new Analysis(take, overrides);
    const keepsMotion = take.clip.tracks === this.take.clip.tracks && take.clip.tracks.length > 0;
    next.known = keepsMotion ? { ...this.known } : { body: this.known.body, sizeCm: this.known.sizeCm };
    if (edits.every((edit) => edit.kind === 'replace-tracks'))
      next.known.played = this.known.played?.with(edits.flatMap(({ tracks }) => tracks));
    return next;
  }

  /** The analysis of the same take with more stated. */
  stating(overrides: Omit<AnalysisOverrides, 'map' | 'up'>): Analysis {
    const next = new Analysis(this.take, { ...this.overrides, ...overrides });
    const { body, sizeCm, playback, legPlayback, played, paths } = this.known;
    next.known = { body, sizeCm, playback, legPlayback, played, paths };
    return next;
  }

  /** What `derive` makes of this analysis, such as the clip after a repair. It is made once. */
  view(derive: Derive): Analysis {
    if (!this.views.has(derive)) this.views.set(derive, derive(this));
    return this.views.get(derive)!;
  }

  /** Lets go of a long take's paths, which are 135 MB for an hour. They are traced again if they are asked for. */
  release(): void {
    if (!this.known.legPlayback?.isLong) return;
    this.known = {
      ...this.known,
      paths: undefined,
      rootPath: undefined,
      timeline: undefined,
      gait: undefined,
    };
    this.views.clear();
  }

  private get statedLoop(): Pick<Loop, 'loops' | 'source'> | undefined {
    const [byUser, byClip] = [readStated(this.overrides.loop), this.take.clip.settings?.loops];
    if (byUser !== undefined) return { loops: byUser, source: 'user' };
    return byClip === undefined ? undefined : { loops: byClip, source: 'file' };
  }

  private get timeline(): Timeline {
    return (this.known.timeline ??= buildTimeline(this.paths, {
      skipsFirstFrame: this.referenceFrame.isPresent,
      loops: this.statedLoop?.loops,
      thresholds: this.thresholds,
    }));
  }

  private findBody(): Body | TakeForgeError {
    try {
      return (this.known.body ??= describeBody(this.take, this.overrides.map, this.overrides.up));
    } catch (error) {
      if (!(error instanceof TakeForgeError && error.code === 'not-humanoid')) throw error;
      return (this.known.body = error);
    }
  }

  private findReferenceFrame(): ReferenceFrame {
    const stated = readStated(this.overrides.referenceFrame);
    if (stated !== undefined) return { isPresent: stated, source: 'user' };
    const isPresent =
      this.humanoid !== undefined &&
      !this.statedLoop?.loops &&
      detectReferenceFrame(this.playback, this.body, this.thresholds);
    return { isPresent, source: 'guess' };
  }
}
