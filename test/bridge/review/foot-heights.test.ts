import { measureTake } from '../../../bridge/review/page/analysis/metrics.js';
import { rotationAbout } from '../../support/geometry.js';
import { standing } from '../../support/takes.js';
import { reviewed } from './folders.js';

const dip = (time) => Math.max(0, 1 - 4 * Math.abs(time - 1));
/** The standing figure's hips, 10 cm lower on frame 30. */
const sinking = (time) => ({ translation: [0, 0.97 - 0.85 * (1 - Math.cos(0.3)) - 0.1 * dip(time), 0] });

test('a foot and its toes that sink on one frame each have their own depth on the timeline', () => {
  const { metrics } = measureTake(
    reviewed(
      standing(2, {
        pelvis: sinking,
        ball_l: (time) => ({ rotation: rotationAbout([1, 0, 0], 70 * dip(time)) }),
      }),
    ),
  );
  const [foot, toes] = ['foot_l', 'ball_l'].map((name) =>
    metrics.findings.find(({ code, bone }) => code.endsWith('-sink') && bone === name),
  );
  expect([foot.frames.worst, toes.frames.worst]).toEqual([30, 30]);
  expect(metrics.heights.left[30]).toBeCloseTo(-foot.measured.value, 1);
  expect(metrics.tips.left[30]).toBeCloseTo(-toes.measured.value, 1);
  expect(toes.measured.value - foot.measured.value).toBeGreaterThan(2);
  expect(Object.keys(metrics.tips)).toEqual(['left']);
});

test('where the game puts a raised root back on the floor, a sunken foot is plotted from that level', () => {
  const take = standing(2, { root: () => ({ translation: [0, 0.2, 0] }), pelvis: sinking });
  const { metrics } = measureTake(
    reviewed({ ...take, clip: { ...take.clip, settings: { rootMotion: true } } }),
  );
  const { frames, measured } = metrics.findings.find(
    ({ code, bone }) => code === 'foot-sink' && bone === 'foot_l',
  );
  expect(measured.value).toBeCloseTo(10, 0);
  expect(metrics.heights.left[frames.worst]).toBeCloseTo(-measured.value, 1);
});

test('a root that dips far while the feet stay on the floor does not take the floor along', () => {
  const root = (time) => ({ translation: [0, -0.5 * dip(time), 0] });
  const pelvis = (time) => ({ translation: [0, sinking(0).translation[1] + 0.5 * dip(time), 0] });
  const { heights } = measureTake(reviewed(standing(2, { root, pelvis }))).metrics;
  expect(heights.left[30]).toBeCloseTo(heights.left[0], 1);
});
