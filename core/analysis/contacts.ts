import { Playback } from '../animation/playback.js';
import type { Contact, Take } from '../animation/take.js';
import type { Body } from '../humanoid/body.js';
import type { Vec3 } from '../math/vec3.js';
import { listContacts, analyseGait } from './contacts/gait.js';
import { inComponentSpace, inPathSpace, tracePaths } from './contacts/paths.js';
import { measureGaitSlide, type Slide } from './contacts/slide.js';
import { legTimes } from './leg-bones.js';

export type { ContactSlide, Slide } from './contacts/slide.js';

type Motion = Omit<Take, 'fingerprint'>;

/** How a clip's feet meet the ground. */
export interface Footing {
  /** In order of time. One that spans a loop's seam is listed at both ends of the clip. */
  readonly contacts: readonly Contact[];
  /** In component-space units a second. Zero unless the clip walks in place, and then against the way it walks. */
  readonly groundVelocity: Vec3;
  /** The legs end as they began, or one frame short of that, apart from the cycle's travel and turn. */
  readonly loops: boolean;
}

/** Finds when each heel and ball is planted, even where they slide. The take's own `contacts` are trusted. */
export function findContacts(take: Motion, body: Body): Footing & { readonly slide: Slide } {
  const gait = analyseGait(Playback.of(take, legTimes(take, body)), body, take.contacts);
  const contacts = listContacts(gait);
  return {
    contacts,
    groundVelocity: inComponentSpace(body, gait.groundVelocity),
    loops: gait.period !== undefined,
    slide: measureGaitSlide(gait.clip, contacts, gait.groundVelocity, body.legLength * take.space.cmPerUnit),
  };
}

/** How much a take's feet slide over the given contacts, which may have been found on another take. */
export function measureSlide(take: Motion, body: Body, footing: Omit<Footing, 'loops'>): Slide {
  const paths = tracePaths(Playback.of(take, legTimes(take, body)), body);
  const legCm = body.legLength * take.space.cmPerUnit;
  return measureGaitSlide(paths, footing.contacts, inPathSpace(body, footing.groundVelocity), legCm);
}
