import { withTracks } from '../../../core/animation/clip.js';
import { buildMotion, transformAt } from '../../../core/animation/motion.js';
import { Playback } from '../../../core/animation/playback.js';
import { keyTimes } from '../../../core/animation/timeline.js';
import * as quat from '../../../core/math/quat.js';
import * as vec3 from '../../../core/math/vec3.js';
import { placeBones } from '../../../core/solvers/place-bones.js';
import { boneOf } from '../../support/clips.js';
import { rotationAbout } from '../../support/geometry.js';
import { runner } from '../../support/takes.js';

test('a bone that is placed in one window of a long take keeps its motion in the others', () => {
  const take = runner({ seconds: 80, frameRate: 120 });
  const playback = Playback.of(take, keyTimes(take.clip.tracks));
  const foot = boneOf(take, 'foot_l');
  const wanted = (frame) => {
    const own = transformAt(playback.component(foot), frame);
    if (frame < 5000 || frame > 5100) return own;
    const rotation = quat.multiply(rotationAbout(vec3.X, 30), own.rotation);
    return { ...own, rotation, translation: vec3.add(own.translation, [0, 0.1, 0]) };
  };
  const tracks = placeBones(
    playback,
    ({ times }, first) => new Map([[foot, buildMotion(times.length, (frame) => wanted(first + frame))]]),
  );

  expect(playback.isLong).toBe(true);
  const placed = Playback.of({ ...take, clip: withTracks(take.clip, tracks) }, playback.times).component(
    foot,
  );
  for (const frame of [0, 2047, 4999, 5000, 5100, 5101, 9600]) {
    const [is, should] = [transformAt(placed, frame), wanted(frame)];
    expect(vec3.distance(is.translation, should.translation)).toBeLessThan(1e-6);
    expect(quat.angle(is.rotation, should.rotation)).toBeLessThan(1e-6);
  }
  const { values }: any = tracks.find(({ channel }) => channel === 'rotation');
  const flips = playback.times.filter(
    (_, key) => key > 0 && quat.dot(quat.keyAt(values, 4 * key), quat.keyAt(values, 4 * key - 4)) < 0,
  );
  expect(flips).toHaveLength(0);
});
