import { boneNamed } from '../../../bridge/demo/figure.js';
import { fixture, found, findings, SPACES } from '../../support/checks.js';
import { rise, rotationAbout } from '../../support/geometry.js';
import { describeWithData } from '../../support/shared.js';
import { locked, realTakes, runner, standing } from '../../support/takes.js';

const rootAt = (seconds, translationAt) =>
  standing(seconds, { root: (time) => ({ translation: translationAt(time) }) });
const raised = (take, metres) => fixture(take).shifted(boneNamed('pelvis'), () => [0, metres, 0]);

function travelling(take, factor) {
  const walker = fixture(take);
  const root = walker.body.root!;
  return walker.shifted(root, (frame): any =>
    walker.position(root, frame).map((at, axis) => (at - walker.position(root, 0)[axis]) * (factor - 1)),
  );
}

describe.each(SPACES)('in %s', (_, hosted) => {
  test('a clean run, in place or travelling, and a clean stand have no finding', () => {
    for (const take of [
      runner(),
      runner({ rootMotion: true }),
      runner({ frameRate: 120, seconds: 2.4 }),
      standing(1),
    ])
      expect(findings(hosted(take))).toEqual([]);
  });

  test.each([0.85, 1.15, 1.3])(
    'travel times %s is a wrong scale and a slide, and Foot Lock removes both',
    (factor) => {
      const take = hosted(travelling(runner({ rootMotion: true, seconds: 1.6 }), factor));
      const [scale] = found(take, 'root-scale');
      expect(scale).toMatchObject({ bone: 'root', repair: 'foot-lock', measured: { unit: 'ratio' } });
      expect(scale.measured.value).toBeCloseTo(factor, 1);
      expect(new Set(found(take, 'foot-slide').map(({ bone, repair }) => `${bone} ${repair}`))).toEqual(
        new Set(['foot_l foot-lock', 'foot_r foot-lock']),
      );
      expect([...found(locked(take), 'foot-slide'), ...found(locked(take), 'root-scale')]).toEqual([]);
    },
  );

  test.each([0.01, 100])('travel times %s is a wrong unit, which is beyond Foot Lock', (factor) => {
    const [scale] = found(hosted(travelling(runner({ rootMotion: true }), factor)), 'root-scale');
    expect(scale.measured.value / factor).toBeCloseTo(1, 1);
    expect(scale.repair).toBe('root-motion');
  });

  test('a slide in a long stand has its own frames', () => {
    const slides = found(
      hosted(rootAt(4, (time) => [0.08 * (rise(time, 1, 1.5) - rise(time, 1.5, 2)), 0, 0])),
      'foot-slide',
    );
    expect(slides.map(({ bone }) => bone)).toEqual(['foot_l', 'foot_r']);
    expect(slides[0]).toMatchObject({
      frames: { first: 30, last: 60, worst: 45 },
      measured: { value: 8, unit: 'cm' },
    });
  });

  test.each([0.05, 0.3, -0.05, -0.3])('a stand and a run that are %s m off the ground say so', (metres) => {
    for (const take of [standing(1), runner()]) {
      const code = metres > 0 ? 'foot-float' : 'foot-sink';
      expect(new Set(findings(hosted(raised(take, metres))))).toEqual(
        new Set([`${code} foot_l`, `${code} foot_r`]),
      );
      expect(
        Math.abs(found(hosted(raised(take, metres)), code)[0].measured.value - 100 * Math.abs(metres)),
      ).toBeLessThan(1);
    }
  });
});

test('a jump does not float, and a pivot on the ball does not slide', () => {
  expect(
    findings(rootAt(2, (time) => [0, Math.max(0.3 - 4.9 * (time - 1) ** 2, 0), 0])).filter((each) =>
      each.startsWith('foot'),
    ),
  ).toEqual([]);
  const pivot = standing(2, {
    root: (time) => {
      const angle = rise(time, 0.5, 1.5);
      const [x, z] = [
        0.1 * Math.cos(angle) + 0.14 * Math.sin(angle),
        0.14 * Math.cos(angle) - 0.1 * Math.sin(angle),
      ];
      return {
        rotation: rotationAbout([0, 1, 0], (angle * 180) / Math.PI),
        translation: [0.1 - x, 0, 0.14 - z],
      };
    },
  });
  expect(found(pivot, 'foot-slide').map(({ bone }) => bone)).toEqual(['foot_r']);
});

test('Foot Lock is named for a slide exactly where it removes it', () => {
  for (const metres of [0.06, 0.2, 1.5]) {
    const take = rootAt(2, (time) => [
      metres * Math.sin(Math.PI * rise(time, 0, 2) * (metres > 1 ? 0.25 : 1)),
      0,
      0,
    ]);
    const slides = found(take, 'foot-slide');
    expect(slides).not.toEqual([]);
    expect(slides.every(({ repair }) => repair === 'foot-lock')).toBe(
      found(locked(take), 'foot-slide').length === 0,
    );
  }
});

describeWithData('real motion capture', () => {
  test.each(['mocap-walk', 'mocap-run'])(
    '%s is clean, slides with its travel scaled, and is clean once locked',
    async (name) => {
      const [take] = await realTakes(`parked/${name}.glb`);
      expect(findings(take)).toEqual([]);
      for (const factor of [0.85, 1.15]) {
        const sliding = travelling(take, factor);
        expect(found(sliding, 'root-scale')).toHaveLength(1);
        expect(found(sliding, 'foot-slide')).not.toEqual([]);
        expect(found(locked(sliding), 'foot-slide')).toEqual([]);
      }
    },
  );
});

test("a float's worst frame lies within its frames, though the plant outlasts it", () => {
  // The root climbs past feet that stay 10 cm up, and settle a little.
  const climb = (time) => 0.3 * Math.min(Math.max(time - 1, 0), 1);
  const take = fixture(rootAt(2, (time) => [0, climb(time), 0])).shifted(boneNamed('pelvis'), (frame) => [
    0,
    0.1 - climb(frame / 30) - frame * 2e-4,
    0,
  ]);
  const spans = found(take, 'foot-float').map(({ frames }) => frames);
  expect(spans.length).toBeGreaterThan(0);
  expect(spans.filter(({ first, last, worst }) => worst < first || worst > last)).toEqual([]);
});
