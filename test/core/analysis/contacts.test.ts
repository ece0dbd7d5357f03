import { thinned, withTravelScaled } from '../../../bench/foot-lock/faults.js';
import { describeBody } from '../../../core/humanoid/describe.js';
import * as vec3 from '../../../core/math/vec3.js';
import { Analysis } from '../../../core/analysis/analysis.js';
import { measureSlide } from '../../../core/analysis/contacts/slide.js';
import { mapKeys } from '../../support/clips.js';
import { rise } from '../../support/geometry.js';
import { describeWithData } from '../../support/shared.js';
import { aheadOf, HOSTS } from '../../support/spaces.js';
import { realTakes, runner, standing } from '../../support/takes.js';

function analyse(take) {
  const { contacts, groundVelocity, gait, legCm } = new Analysis(take);
  const slide = measureSlide(gait.clip, contacts, gait, legCm);
  return { contacts, groundVelocity, slide, loops: gait.period !== undefined };
}

const balls = ({ contacts }) => contacts.filter(({ part }) => part === 'ball');
const secondsOf = (contacts) => contacts.reduce((sum, { start, end }) => sum + end - start, 0);

describe.each(HOSTS)('in %s', (_, convert) => {
  test('a run in place gives its speed, and contacts for as long as its feet are down', () => {
    const take = convert(runner());
    const found = analyse(take);
    const backward = vec3.scale(aheadOf(take), -260);
    expect(vec3.distance(vec3.scale(found.groundVelocity, take.space.cmPerUnit), backward)).toBeLessThan(5);
    expect(found.loops).toBe(true);
    expect(secondsOf(balls(found)) / 0.8 / 2).toBeCloseTo(0.34, 1);
  });

  test('a run that slides has the contacts of one that does not, and a slide of its error', () => {
    const take = convert(runner({ rootMotion: true }));
    const body = describeBody(take);
    const [good, bad] = [analyse(take), analyse(withTravelScaled(take, body, 1.2))];
    expect(balls(bad)).toEqual(balls(good));
    expect(bad.groundVelocity).toEqual([0, 0, 0]);
    expect(Math.abs(bad.slide.cmPerSecond - 52)).toBeLessThan(5);
    expect(good.slide.cmPerSecond).toBeLessThan(5);
  });
});

test('a cycle loops with or without its last frame, and part of one does not', () => {
  for (const rootMotion of [false, true]) {
    const loops = [24, 23, 17].map((frames) => analyse(runner({ seconds: frames / 30, rootMotion })).loops);
    expect(loops).toEqual([true, true, false]);
  }
});

test('an idle is planted throughout, and one in the air is not', () => {
  expect(analyse(standing(1)).contacts.map(({ start, end }) => [start, end])).toEqual(Array(4).fill([0, 1]));
  expect(analyse(standing(1, { root: () => ({ translation: [0, 0.3, 0] }) })).contacts).toEqual([]);
});

test("the take's own contacts are trusted", () => {
  const contacts = [{ side: 'left', part: 'ball', start: 0.5, end: 1 }];
  expect(analyse({ ...standing(2), contacts }).contacts).toEqual(contacts);
});

describe('a still foot', () => {
  test('is planted on a stair, where the body passes over it', () => {
    const upstairs = mapKeys(runner({ rootMotion: true }), 'root', 'translation', ([x, , z]) => [x, 0.5, z]);
    expect(balls(analyse(upstairs))).toEqual(balls(analyse(runner({ rootMotion: true }))));
  });

  test('is not planted under a body that lies on the floor', () => {
    const onItsBack = { rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2], translation: [0, 0.05, 0] };
    expect(analyse(standing(1, { root: () => onItsBack })).contacts).toEqual([]);
  });

  test('stays planted through a short skid of both feet', () => {
    const skid = standing(2, { root: (time) => ({ translation: [0.1 * rise(time, 0.9, 1.1), 0, 0] }) });
    expect(analyse(skid).contacts.map(({ start, end }) => [start, end])).toEqual(Array(4).fill([0, 2]));
  });

  test('keeps its contacts through the jitter of a capture at 120 frames a second', () => {
    const clean = runner({ rootMotion: true, frameRate: 120 });
    const noisy = mapKeys(clean, 'root', 'translation', ([x, y, z], time) => [
      x + 0.005 * (Math.round(time * 120) % 2),
      y,
      z,
    ]);
    // The next landing is on the clip's last frame, and may begin a frame early.
    const [wanted, found] = [clean, noisy].map((take) =>
      balls(analyse(take)).filter(({ start }) => start < 0.75),
    );
    const near = (time) => expect.closeTo(time, 1);
    expect(wanted).toHaveLength(2);
    expect(found).toEqual(
      wanted.map((contact) => ({ ...contact, start: near(contact.start), end: near(contact.end) })),
    );
  });
});

describeWithData('real clips', () => {
  test.each([
    ['parked/library.glb', 'Swim_Idle_Loop'],
    ['parked/library.glb', 'Swim_Fwd_Loop'],
    ['parked/library.glb', 'Jump_Loop'],
    ['rigs/kaykit-knight.glb', 'Lie_Idle'],
    ['rigs/kaykit-knight.glb', 'Sit_Chair_Idle'],
    ['rigs/kaykit-knight.glb', 'T-Pose'],
  ])('%s: %s has no contact', async (file, clip) => {
    expect(analyse((await realTakes(file, clip))[0]).contacts).toEqual([]);
  });

  test('only the walks and runs of a library are in place, and each loops', async () => {
    const moving = (await realTakes('parked/library.glb')).filter(
      (take) => vec3.length(analyse(take).groundVelocity) > 0,
    );
    expect(moving.map(({ clip }) => clip.name)).toEqual([
      'Crouch_Fwd_Loop',
      'Jog_Fwd_Loop',
      'Push_Loop',
      'Sprint_Loop',
      'Walk_Formal_Loop',
      'Walk_Loop',
    ]);
    expect(moving.map((take) => analyse(take).loops)).not.toContain(false);
  });

  test('a walk has the same steps at 120 and at 30 frames a second', async () => {
    const [take] = await realTakes('mocap/cmu/02_01_walk.bvh');
    const [fast, slow] = [1, 4].map((nth) =>
      balls(analyse(thinned(take, nth, 1))).filter(({ start, end }) => end - start > 0.3),
    );
    expect(fast.map(({ side }) => side)).toEqual(['left', 'right', 'left', 'right', 'left']);
    fast.forEach(({ start, end }, i) =>
      expect(Math.abs(slow[i].start - start) + Math.abs(slow[i].end - end)).toBeLessThan(0.1),
    );
  });

  test('uneven ground has contacts at several heights', async () => {
    const heights = analyse((await realTakes('mocap/cmu/03_01_uneven_walk.bvh'))[0]).slide.contacts.map(
      ({ heightCm }) => heightCm,
    );
    expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(20);
  });
});
