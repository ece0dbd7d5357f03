import { isWithin, lineage, type Skeleton } from '../animation/skeleton.js';
import type { Rig } from '../animation/take.js';
import { guessFingers } from './guess-roles.js';
import { labelBones, says, type Label } from './names.js';
import { FINGERS, PHALANGES, type Finger } from './roles.js';

/** In the order tried: `RingPinky` is a little finger. */
const WORDS: [Finger, ...string[]][] = [
  ['Little', 'pinky', 'pinkie', 'little', 'small'],
  ['Thumb', 'thumb'],
  ['Index', 'index', 'pointer', 'fore'],
  ['Middle', 'middle', 'mid'],
  ['Ring', 'ring', 'third'],
];

/** The bending bones of each finger of a hand. Metacarpals are left out, save the thumb's. */
export function findFingers(rig: Rig, hand: number): Map<Finger, number[]> {
  const { skeleton } = rig;
  const labels = labelBones(skeleton);
  const bones = skeleton
    .map((_, bone) => bone)
    .filter((bone) => bone !== hand && isWithin(skeleton, bone, hand))
    .filter((bone) => !labels[bone].isHelper && !labels[bone].isEnd);
  const named = new Map(
    bones.map((bone) => [bone, WORDS.find(([, ...words]) => says(labels[bone], ...words))?.[0]]),
  );
  // CAT numbers its digits in the order in which they were made, so any of them may be the thumb.
  const guessed = bones.some((bone) => named.get(bone) || says(labels[bone], 'finger'))
    ? undefined
    : guessFingers(rig, hand);
  if (guessed) return guessed;
  numberedFingers(skeleton, labels, named).forEach((finger, bone) => named.set(bone, finger));

  const fingers = new Map<Finger, number[]>();
  for (const finger of FINGERS) {
    const isPhalanx = (bone: number): boolean =>
      named.get(bone) === finger &&
      (finger === 'Thumb' || !says(labels[bone], 'metacarpal', 'meta', 'carpal', 'palm', 'in'));
    const chain = bones
      .filter(isPhalanx)
      .map((bone) => lineage(skeleton, bone).filter(isPhalanx).reverse())
      .reduce((longest, next) => (next.length > longest.length ? next : longest), []);
    const startsInPalm =
      chain.length > PHALANGES && finger !== 'Thumb' && Number(labels[chain[0]].words.at(-1)) === 0;
    fingers.set(finger, chain.slice(startsInPalm ? 1 : 0).slice(0, PHALANGES));
  }
  return fingers;
}

/**
 * `Finger0`, `Finger01`, `finger2-1`, `Digit11`: the first digit counts the fingers, from the first that has no name of
 * its own. Synty's one `Finger` chain, beside a thumb and an index, is therefore the middle finger.
 */
function numberedFingers(
  skeleton: Skeleton,
  labels: readonly Label[],
  named: ReadonlyMap<number, Finger | undefined>,
): Map<number, Finger> {
  const digits = new Map<number, number>();
  for (const [bone, finger] of named) {
    const { words } = labels[bone];
    const at = finger ? -1 : words.findIndex((word) => word === 'finger' || word === 'digit');
    const digit = at < 0 ? NaN : parseInt(words[at + 1]?.[0]);
    if (digit >= 0) digits.set(bone, digits.get(skeleton[bone].parent) ?? digit);
  }
  const free = FINGERS.filter((finger) => ![...named.values()].includes(finger));
  const first = Math.min(...digits.values());
  return new Map([...digits].map(([bone, digit]) => [bone, free[digit - first]]));
}
