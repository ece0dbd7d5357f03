import { bakeTimes, findFrameRate } from '../../../core/animation/timeline.js';
import { evenTimes } from '../../support/geometry.js';
import { keys, SMALL_RIG, takeOf } from '../../support/rigs.js';

const clipKeyedAt = (...lists) =>
  takeOf(
    SMALL_RIG,
    lists.map((times, bone) =>
      keys(
        bone,
        'translation',
        times,
        times.map((time) => [time, 0, 0]),
      ),
    ),
  ).clip;

test.each([
  ['dense keys', [evenTimes(25, 24)], 24],
  ['a start after zero', [evenTimes(20, 24, 1 / 24), [1 / 24, 20 / 24]], 24],
  ['an odd rate', [evenTimes(18, 17 / 0.6)], 17 / 0.6],
  ['NTSC', [evenTimes(3000, 30000 / 1001)], 30000 / 1001],
  ['an hour at 120', [evenTimes(432_001, 120)], 120],
  ['sparse keys on a grid', [[0, 5 / 24, 11 / 24, 1]], 24],
  ['two poses', [[0, 1]], 30],
  ['no grid', [[0, 0.3137, 0.7711]], 30],
  ['two keys that nearly coincide', [[0, 0.5, 0.5001, 1]], 30],
  ['one key', [[0]], 30],
])('the frame rate of %s', (_, lists, rate) => {
  expect(findFrameRate(clipKeyedAt(...lists))).toBeCloseTo(rate, 3);
});

test('dense keys are kept as they are', () => {
  const clip = clipKeyedAt(evenTimes(25, 24));
  expect(bakeTimes(clip)).toBe(clip.tracks[0].times);
});

test("sparse keys are filled with the frames of the clip's other tracks", () => {
  const clip = clipKeyedAt([0, 1], evenTimes(25, 24));
  expect([...bakeTimes(clip, [clip.tracks[0]])]).toEqual(evenTimes(25, 24).map(Math.fround));
});

test('keys off the grid stay, and filling again adds nothing', () => {
  const given = [0, 0.3137, 0.7711];
  const times = [...bakeTimes(clipKeyedAt(given))];
  expect(times).toEqual([...evenTimes(24, 30), 0.3137, 0.7711].map(Math.fround).sort((a, b) => a - b));
  expect([...bakeTimes(clipKeyedAt(given, times))]).toEqual(times);
});

test('a repeated time is baked once', () => {
  expect([...bakeTimes(clipKeyedAt([0, 1 / 30, 1 / 30, 2 / 30]))]).toEqual(evenTimes(3, 30).map(Math.fround));
});

test('a clip of a billion seconds is refused', () => {
  expect(() => bakeTimes(clipKeyedAt([0, 1e9]))).toThrow(/1000000000 seconds, past the limit/);
});
