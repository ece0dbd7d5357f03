import { boneNamed } from '../../../bridge/demo/figure.js';
import { faults, fixture, found, SPACES } from '../../support/checks.js';
import { withClip } from '../../support/clips.js';
import { rotationAbout } from '../../support/geometry.js';
import { runner, standing } from '../../support/takes.js';

const [ROOT, PELVIS] = ['root', 'pelvis'].map(boneNamed);
const stating = (take, settings, name = take.clip.name) => withClip(take, { settings, name });

describe.each(SPACES)('in %s', (_, hosted) => {
  test('a tilted root is found, and one that only turns is not', () => {
    const turned = (axis) => hosted(standing(1, { root: () => ({ rotation: rotationAbout(axis, 20) }) }));
    expect(found(turned([1, 0, 0]), 'root-tilt')).toMatchObject([
      { bone: 'root', severity: 'warning', measured: { value: 20, unit: 'degrees' } },
    ]);
    expect(faults(turned([0, 1, 0]))).toEqual([]);
  });

  test('a root in the air is found, with the body on the floor or up there with it', () => {
    const lifted = fixture(standing(1)).shifted(ROOT, () => [0, 0.3, 0]);
    const alone = fixture(lifted).shifted(PELVIS, () => [0, -0.3, 0]);
    for (const take of [lifted, alone])
      expect(found(hosted(take), 'root-height')).toMatchObject([
        { severity: 'warning', measured: { value: 30 } },
      ]);
    expect(faults(hosted(alone))).toEqual(['root-height root']);
  });

  test('a root far from the origin is a warning only where the game would draw it there', () => {
    const far = (take) => hosted(fixture(take).shifted(ROOT, () => [3, 0, 4]));
    expect(found(far(standing(1)), 'root-offset')).toMatchObject([
      { severity: 'warning', measured: { value: 500 } },
    ]);
    for (const take of [stating(standing(1), { rootLocked: true }), runner({ rootMotion: true })])
      expect(found(far(take), 'root-offset')).toMatchObject([{ severity: 'note' }]);
  });

  test("a root that carries the hips' sway is found, and hips that sway over it are not", () => {
    const take = fixture(runner({ rootMotion: true, seconds: 2.4 }));
    const sway = (frame): any => [0.04 * Math.sin((2 * Math.PI * frame) / 24), 0, 0];
    expect(found(hosted(take.shifted(ROOT, sway)), 'root-sway')).toHaveLength(1);
    expect(found(hosted(take.shifted(PELVIS, sway)), 'root-sway')).toEqual([]);
  });

  test.each([
    [true, { rootMotion: false }, ['root-motion-setting root']],
    [true, { rootMotion: false, rootLocked: true }, []],
    [true, { rootMotion: true }, []],
    [true, undefined, []],
    [false, { rootMotion: true }, ['root-motion-setting root']],
    [false, { rootMotion: false }, []],
  ])('travel %s with %j gives %j', (rootMotion, settings, expected) => {
    expect(faults(hosted(stating(runner({ rootMotion }), settings)))).toEqual(expected);
  });
});
