import { measureTake } from '../../../bridge/review/page/analysis/metrics.js';
import { standing } from '../../core/solvers/takes.js';
import { rotationAbout } from '../../support/geometry.js';
import { reviewed } from './folders.js';

test('a foot and its toes that sink on one frame each have their own depth on the timeline', () => {
  const dip = (time) => Math.max(0, 1 - 4 * Math.abs(time - 1));
  const { metrics } = measureTake(
    reviewed(
      standing(2, {
        pelvis: (time) => ({ translation: [0, 0.97 - 0.85 * (1 - Math.cos(0.3)) - 0.1 * dip(time), 0] }),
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
