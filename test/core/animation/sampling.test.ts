import { sampleKeys } from '../../../core/animation/sampling.js';
import { track } from '../../support/clips.js';

const alongX = (times, xs, interpolation = 'linear') =>
  track(
    0,
    'translation',
    times,
    xs.flatMap((x) => [x, 0, 0]),
    interpolation,
  );
const xsAt = (keys, times) => [
  ...sampleKeys(keys, 3, Float64Array.from(times)).filter((_, at) => at % 3 === 0),
];

test.each([
  ['on its keys', alongX([0, 1, 2], [5, 6, 9]), [1, 2], [6, 9]],
  ['between them, and past both ends', alongX([0, 1, 2], [5, 6, 9]), [-1, 0.5, 1.25, 3], [5, 5.5, 6.75, 9]],
  ['with two equal keys', alongX([0, 2], [4, 4]), [0, 1, 3], [4, 4, 4]],
  ['with two that differ', alongX([0, 2], [4, 8]), [0, 1, 3], [4, 6, 8]],
  ['on a jump at the last time', alongX([0, 1, 1], [5, 6, 9]), [0, 1], [5, 9]],
  ['just before a step', alongX([0, 1, 2], [5, 6, 9], 'step'), [2 - 2 ** -52, 2], [6, 9]],
])('a track is sampled %s', (_, keys, times, xs) => {
  expect(xsAt(keys, times)).toEqual(xs);
});

test('lists that are sampled one after another share no numbers', () => {
  const lists = Array.from({ length: 3000 }, (_, x) =>
    sampleKeys(alongX([0], [x]), 3, Float64Array.of(0, 1, 2)),
  );
  expect(lists.filter((list, x) => list.join() !== [x, 0, 0, x, 0, 0, x, 0, 0].join())).toEqual([]);
});
