import type { VerifyReply } from '../../schemas/generated/verify-reply.js';
import type { Track } from './clip.js';
import { agree, largestGap, NO_GAP } from './gaps.js';
import { Playback } from './playback.js';
import type { Take } from './take.js';
import { keyTimes } from './timeline.js';
import { round } from '../math/scalar.js';

/** Compares a take that a host has read back with the tracks that it was asked to write. */
export function verify(readBack: Take, expected: readonly Track[]): VerifyReply {
  const { cmPerUnit } = readBack.space;
  const { cm, degrees } = readBack.keyPrecision ?? { cm: 0.001, degrees: 0.001 };
  const results = [...new Set(expected.map((track) => track.bone))].map((bone) => ({
    bone,
    ok: true,
    gap: NO_GAP,
  }));

  for (const [stored] of Playback.of(readBack, keyTimes(expected)).windows()) {
    const wanted = stored.with(expected);
    for (const result of results) {
      // Keys are stored parent-relative, so that is where the host's precision applies.
      result.ok &&= agree(stored.local(result.bone), wanted.local(result.bone), cm / cmPerUnit, degrees);
      result.gap = largestGap(stored.component(result.bone), wanted.component(result.bone), result.gap);
    }
  }
  const bones = results.map(({ bone, ok, gap }) => ({
    bone: readBack.skeleton[bone].name,
    ok,
    gapCm: round(gap.distance * cmPerUnit, 4),
    gapDegrees: round(gap.degrees, 4),
  }));
  return { ok: bones.every((bone) => bone.ok), bones };
}
