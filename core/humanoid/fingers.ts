import { isWithin, lineage, type Skeleton } from '../animation/skeleton.js';
import { says, type Label } from './names.js';
import { FINGERS, type Finger } from './roles.js';

const PHALANGES = 3;

/** In the order tried: `RingPinky` is a little finger. */
const WORDS: [Finger, ...string[]][] = [
  ['Little', 'pinky', 'pinkie', 'little', 'small'],
  ['Thumb', 'thumb'],
  ['Index', 'index', 'pointer'],
  ['Middle', 'middle', 'mid'],
  ['Ring', 'ring'],
];

/** The bending bones of each finger of a hand. Metacarpals are left out, save the thumb's. */
export function findFingers(
  skeleton: Skeleton,
  labels: readonly Label[],
  hand: number,
): Map<Finger, number[]> {
  const bones = skeleton
    .map((_, bone) => bone)
    .filter((bone) => bone !== hand && isWithin(skeleton, bone, hand))
    .filter((bone) => !labels[bone].isHelper && !labels[bone].isEnd);
  const named = new Map(
    bones.map((bone) => [bone, WORDS.find(([, ...words]) => says(labels[bone], ...words))?.[0]]),
  );
  numberedFingers(
    skeleton,
    labels,
    bones.filter((bone) => !named.get(bone)),
  ).forEach((finger, bone) => named.set(bone, finger));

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

/** `Finger0`, `Finger01`, `finger2-1`: the first digit counts the fingers, and the lowest is the thumb. */
function numberedFingers(skeleton: Skeleton, labels: readonly Label[], bones: number[]): Map<number, Finger> {
  const digits = new Map<number, number>();
  for (const bone of bones) {
    const { words } = labels[bone];
    const digit = words.includes('finger') ? parseInt(words[words.indexOf('finger') + 1]?.[0]) : NaN;
    if (digit >= 0) digits.set(bone, digits.get(skeleton[bone].parent) ?? digit);
  }
  const hasNamedThumb = labels.some((label) => says(label, 'thumb'));
  const thumbDigit = Math.min(...digits.values()) - (hasNamedThumb ? 1 : 0);
  return new Map([...digits].map(([bone, digit]) => [bone, FINGERS[digit - thumbDigit]]));
}
