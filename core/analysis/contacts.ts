import type { Contact, Take } from '../animation/take.js';
import type { Body } from '../humanoid/body.js';
import type { Vec3 } from '../math/vec3.js';
import { Analysis } from './analysis.js';
import { measureSlide, type Slide } from './contacts/slide.js';

/** `Analysis.contacts` and `groundVelocity`, for a caller that has a body and no analysis. */
export function findContacts(
  take: Omit<Take, 'fingerprint'>,
  body: Body,
): { contacts: readonly Contact[]; groundVelocity: Vec3; loops: boolean; slide: Slide } {
  const { contacts, groundVelocity, gait, legCm } = new Analysis({ fingerprint: '', ...take }, {}, body);
  return {
    contacts,
    groundVelocity,
    loops: gait.period !== undefined,
    slide: measureSlide(gait.clip, contacts, gait, legCm),
  };
}
