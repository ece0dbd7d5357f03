import fc from 'fast-check';
import { applyEdits } from '../../../core/animation/transaction.js';
import { syncIk, syncIkBones } from '../../../core/solvers/follow/sync-ik.js';
import { between, evenScales, rotations, transforms, vectors } from '../../support/arbitraries.js';
import { degreesBetween, loadOracle } from '../../support/oracle.js';
import {
  aboutZ,
  DRIVERS,
  expectOnDrivers,
  keys,
  SMALL_RIG,
  SWAY,
  takeOf,
  worstGap,
  writeTake,
} from '../../support/rigs.js';
import { synced } from '../../support/takes.js';

const tracksOf = (take, options?) => syncIk(take, options).edits.flatMap((edit) => edit.tracks);
const written = (take, options?) => [
  ...new Set(tracksOf(take, options).map(({ bone }) => take.skeleton[bone].name)),
];
const reportOn = (take, name, options?) =>
  syncIk(take, options).report.bones.find(({ bone }) => bone === name);
const without = (...names) => SMALL_RIG.filter(([name]) => !names.some((each) => name.startsWith(each)));
const renamed = (rename, rig = SMALL_RIG) =>
  rig.map(([name, parent, rest]) => [rename(name), parent && rename(parent), rest]);
const slide = (bone, to) => keys(bone, 'translation', [0, 1], [[0, 0, 0], to]);

describe('on random rigs', () => {
  const keyTimes = fc
    .uniqueArray(fc.integer({ min: 0, max: 400 }), { minLength: 1, maxLength: 4 })
    .map((steps) => steps.sort((a, b) => a - b).map((step) => step / 997));
  const VALUES = { translation: vectors(-1, 1), rotation: rotations, scale: evenScales };
  const tracks = fc
    .tuple(
      fc.nat(SMALL_RIG.length - 1),
      fc.constantFrom(...Object.keys(VALUES)),
      keyTimes,
      fc.constantFrom('linear', 'step', 'cubic'),
      between(-0.5, 0.5),
    )
    .chain(([bone, channel, times, interpolation, slope]) =>
      fc.array(VALUES[channel], { minLength: times.length, maxLength: times.length }).map((values: any[]) => {
        const withTangents = values.map((value) =>
          [value.map(() => slope), value, value.map(() => -slope)].flat(),
        );
        const isCubic = interpolation === 'cubic' && times.length > 1;
        return keys(
          bone,
          channel,
          times,
          isCubic ? withTangents : values,
          interpolation === 'cubic' && !isCubic ? 'linear' : interpolation,
        );
      }),
    );
  // The limbs hang from random earlier bones of the body.
  const rigs = fc
    .tuple(
      fc.array(transforms(), { minLength: 13, maxLength: 13 }),
      fc.array(fc.nat(), { minLength: 6, maxLength: 6 }),
    )
    .map(([rests, picks]) =>
      SMALL_RIG.map(([name, parent], i) => [
        name,
        i > 1 && i < 6 ? SMALL_RIG[picks[i] % i][0] : parent,
        rests[i],
      ]),
    );
  const takes = fc
    .tuple(
      rigs,
      fc.uniqueArray(tracks, {
        minLength: 1,
        maxLength: 14,
        size: 'max',
        selector: (track) => `${track.bone} ${track.channel}`,
      }),
    )
    .map(([rig, chosen]) => takeOf(rig, chosen));

  test('three.js finds each IK bone on its driver, travelling as far', () =>
    fc.assert(
      fc.asyncProperty(takes, async (take) => {
        await expectOnDrivers(await writeTake(synced(take)));
        for (const { travelCm } of syncIk(take).report.bones)
          expect(travelCm.after).toBeCloseTo(travelCm.driver, 1);
      }),
      { seed: 1, numRuns: 60 },
    ));

  test('rotations are unit length and never flip sign, and a second run has nothing to do', () =>
    fc.assert(
      fc.property(takes, fc.boolean(), (take, onlyParked) => {
        for (const { values } of tracksOf(take, { onlyParked }).filter(
          ({ channel }) => channel === 'rotation',
        )) {
          const quats = Array.from({ length: values.length / 4 }, (_, key) => [
            ...values.subarray(4 * key, 4 * key + 4),
          ]);
          expect(quats.every((q) => Math.abs(Math.hypot(...q) - 1) < 1e-6)).toBe(true);
          expect(
            quats
              .slice(1)
              .every((q, key) => q.reduce((sum, value, i) => sum + value * quats[key][i], 0) >= 0),
          ).toBe(true);
        }
        expect(syncIk(synced(take, { onlyParked }), { onlyParked }).edits).toEqual([]);
      }),
      { seed: 2, numRuns: 150 },
    ));
});

describe('the rule', () => {
  test('writes the five bones, and ik_hand_r comes out at identity', () => {
    const take = takeOf(SMALL_RIG, [...SWAY, slide('ik_foot_root', [1, 0, 0]), slide('root', [0, 0, 3])]);
    expect(written(take)).toEqual(Object.keys(DRIVERS));
    const [translation, rotation] = tracksOf(take).filter(({ bone }) => bone === 12);
    expect(Math.max(...translation.values.map(Math.abs))).toBeLessThan(1e-6);
    expect(Math.min(...rotation.values.filter((_, i) => i % 4 === 3))).toBeCloseTo(1, 6);
  });

  test('takes the hierarchy from the rig', async () => {
    const rig = [
      ...without('ik_hand_'),
      ['ik_hand_l', 'ik_foot_l', {}],
      ['ik_hand_gun', 'ik_hand_l', {}],
      ['ik_hand_r', 'root', {}],
    ];
    await expectOnDrivers(await writeTake(synced(takeOf(rig, SWAY))));
  });

  test('feet only leaves the hands, even with their drivers missing', () => {
    expect(written(takeOf(without('hand_'), SWAY), { includeHands: false })).toEqual([
      'ik_foot_l',
      'ik_foot_r',
    ]);
  });

  test('a rig gets the IK bones that it has, and is told when it has none', () => {
    expect(written(takeOf(SMALL_RIG.slice(0, 8), SWAY))).toEqual(['ik_foot_l']);
    expect(syncIk(takeOf(without('ik_'), SWAY))).toMatchObject({
      edits: [],
      report: { status: 'no-ik-bones', notes: [expect.stringContaining('nothing to drive')] },
    });
  });

  test('a missing driver is refused by name', () => {
    expect(() => syncIk(takeOf(without('foot_l', 'hand_l'), SWAY))).toThrow(
      /not following the mannequin's naming: ik_foot_l needs foot_l, ik_hand_l needs hand_l/,
    );
  });

  test('names match in any case and behind a namespace', () => {
    const take = takeOf(
      renamed((name) => `Hero:${name.toUpperCase()}`),
      [{ ...SWAY[0], bone: 1 }],
    );
    expect(reportOn(take, 'Hero:IK_FOOT_L')).toMatchObject({ driver: 'Hero:FOOT_L', action: 'baked' });
  });

  test('a one-key pose is baked as one key', async () => {
    const take = takeOf(SMALL_RIG, [keys('pelvis', 'rotation', [0], [aboutZ(30)])]);
    expect(tracksOf(take).map(({ times }) => times.length)).toEqual(Array(15).fill(1));
    await expectOnDrivers(await writeTake(synced(take)));
  });

  test('a take longer than one window is right throughout', async () => {
    const times = Array.from({ length: 8300 }, (_, frame) => frame / 30);
    const take = takeOf(SMALL_RIG, [
      keys(
        'pelvis',
        'rotation',
        times,
        times.map((time) => aboutZ(100 * time)),
      ),
    ]);
    await expectOnDrivers(await writeTake(synced(take)));
    const chord = 2 * Math.hypot(10, 90) * Math.sin(((100 / 30) * Math.PI) / 360);
    expect(reportOn(take, 'ik_foot_l').travelCm.after).toBeCloseTo(8299 * chord, 0);
  });

  test('the host is told to export only the chains involved', () => {
    expect(syncIkBones(takeOf(SMALL_RIG, []).skeleton, { includeHands: false })).toEqual({
      reads: [0, 1, 2, 3, 6, 7, 8],
      writes: [7, 8],
    });
  });
});

describe('scale', () => {
  const scaled = (bone, scale) =>
    takeOf(
      SMALL_RIG.map((entry) => (entry[0] === bone ? [bone, entry[1], { ...entry[2], scale }] : entry)),
      SWAY,
    );

  test.each([
    ['root', [0, 0, 0]],
    ['ik_foot_root', [0, 0, 0]],
    ['ik_hand_root', [1, 0, 1]],
    ['pelvis', [0, 0, 0]],
  ])('%s at %j gives no NaN, and settles', (bone, scale) => {
    const take = scaled(bone, scale);
    expect(tracksOf(take).every(({ values }) => values.every(Number.isFinite))).toBe(true);
    expect(syncIk(synced(take)).edits).toEqual([]);
  });

  test.each([[[1, 2, 3]], [[-1, 1, 1]], [[0.01, 0.01, 0.01]]])(
    'a root at %j cancels exactly',
    async (scale) => {
      await expectOnDrivers(await writeTake(synced(scaled('root', scale))));
    },
  );

  test.each(['ik_foot_root', 'ik_hand_root', 'pelvis'])(
    'an uneven %s keeps the position and the nearest rotation',
    async (bone) => {
      const take = scaled(bone, [1, 1.5, 0.8]);
      expect((await worstGap(await writeTake(synced(take)))).cm).toBeLessThan(0.01);
      for (const { gapDegrees } of syncIk(take).report.bones) expect(gapDegrees.after).toBeLessThan(0.01);
      expect(syncIk(synced(take)).edits).toEqual([]);
    },
  );

  test("in Unreal's space scale divides axis by axis", () => {
    const take = scaled('ik_foot_root', [2, 4, 1]);
    const [translation, , scale] = tracksOf({ ...take, space: { ...take.space, scaling: 'per-axis' } });
    expect([...translation.values.subarray(0, 3)]).toEqual(
      [0.05, 0.025, 0].map((value) => expect.closeTo(value, 6)),
    );
    expect([...scale.values.slice(-3)]).toEqual([0.5, 0.25, 1]);
  });
});

describe('interpolation', () => {
  const stepped = { ...SWAY[0], interpolation: 'step' };
  const still = (interpolation) =>
    keys(
      'foot_l',
      'scale',
      [0, 1],
      [
        [1, 1, 1],
        [1, 1, 1],
      ],
      interpolation,
    );
  test.each([
    ['step when every moving channel is', [stepped, still('linear')], 'step'],
    ['linear when only constant channels are stepped', [SWAY[0], still('step')], 'linear'],
    ['linear when a moving channel is', [stepped, slide('foot_l', [0, 1, 0])], 'linear'],
  ])('is %s', (_, tracks, expected) => {
    expect(tracksOf(takeOf(SMALL_RIG, tracks))[0].interpolation).toBe(expected);
  });
});

describe('states', () => {
  test('under root motion a parked bone travels far, and is still parked', () => {
    const report = reportOn(
      takeOf(SMALL_RIG, [slide('root', [0, 0, 3]), keys('pelvis', 'translation', [0], [[0, 0.75, 0]])]),
      'ik_foot_l',
    );
    expect(report).toMatchObject({
      state: 'parked',
      replacedMotion: false,
      travelCm: { before: 300, after: 300, driver: 300 },
      gapCm: { before: 25, after: 0 },
    });
  });

  test('a bone that never leaves its driver is in sync', () => {
    expect(syncIk(takeOf(SMALL_RIG, [slide('root', [0, 0, 3])]))).toMatchObject({
      edits: [],
      report: { status: 'in-sync' },
    });
  });

  test('a moving track is replaced with a note, or kept on request', () => {
    const take = takeOf(SMALL_RIG, [...SWAY, slide('ik_foot_l', [1, 0, 0])]);
    expect(reportOn(take, 'ik_foot_l')).toMatchObject({
      state: 'drifting',
      action: 'baked',
      replacedMotion: true,
    });
    expect(syncIk(take).report.notes).toEqual([
      expect.stringContaining('A moving track was replaced on ik_foot_l'),
    ]);
    expect(reportOn(take, 'ik_foot_l', { onlyParked: true })).toMatchObject({
      action: 'kept',
      replacedMotion: false,
    });
    expect(written(take, { onlyParked: true })).not.toContain('ik_foot_l');
  });

  test('a kept bone keeps its component-space motion under a baked parent', async () => {
    const take = takeOf(SMALL_RIG, [...SWAY, slide('ik_hand_l', [1, 1, 0])]);
    expect(reportOn(take, 'ik_hand_l', { onlyParked: true }).action).toBe('re-expressed');
    const [before, after] = await Promise.all(
      [take, synced(take, { onlyParked: true })].map(async (each) =>
        (await loadOracle(await writeTake(each))).clip(0),
      ),
    );
    for (const time of after.times()) {
      const [was, is] = [before.pose(time)('ik_hand_l'), after.pose(time)('ik_hand_l')];
      expect(is.position.distanceTo(was.position)).toBeLessThan(1e-5);
      expect(degreesBetween(is.rotation, was.rotation)).toBeLessThan(1e-3);
    }
  });

  test('a kept offset from the hand survives a second run, though it then stands still under the gun', () => {
    const tracks = [
      keys(
        'hand_r',
        'translation',
        [0, 1],
        [
          [-0.7, 0.4, 0],
          [-0.7, 1.4, 0],
        ],
      ),
      keys(
        'ik_hand_r',
        'translation',
        [0, 1],
        [
          [0.2, 0, 0],
          [0.2, 1, 0],
        ],
      ),
    ];
    const once = synced(takeOf(SMALL_RIG, tracks), { onlyParked: true });
    expect(reportOn(once, 'ik_hand_r', { onlyParked: true })).toMatchObject({
      action: 'kept',
      gapCm: { after: 20 },
    });
  });

  test("a host's loss on the gun, levered out to ik_hand_l, is no reason to write again", () => {
    const take = synced(
      takeOf(SMALL_RIG, [
        keys(
          'pelvis',
          'translation',
          [0, 1],
          [
            [0, 1, 0],
            [0, 1, 1],
          ],
        ),
      ]),
    );
    const tilted = (degrees) =>
      applyEdits(take, [
        {
          kind: 'replace-tracks',
          tracks: takeOf(SMALL_RIG, [keys('ik_hand_gun', 'rotation', [0], [aboutZ(degrees)])]).clip.tracks,
        },
      ]);
    const keyPrecision = { cm: 0.02, degrees: 0.25 };
    expect(written({ ...tilted(0.1), keyPrecision })).toEqual([]);
    expect(written({ ...tilted(1), keyPrecision })).toContain('ik_hand_gun');
    expect(written(tilted(0.1))).toContain('ik_hand_gun');
  });
});

describe('several characters', () => {
  const swayOf = (pelvis, degrees) => keys(pelvis, 'rotation', [0, 1], [aboutZ(0), aboutZ(degrees)]);
  const pairsFrom = (first) =>
    [
      [7, 2],
      [8, 3],
      [10, 5],
      [11, 4],
      [12, 5],
    ].map((pair) => pair.map((bone) => first + bone));

  test.each([
    ['the same names', [...SMALL_RIG, ...SMALL_RIG]],
    ['namespaces', ['A', 'B'].flatMap((space) => renamed((name) => `${space}:${name}`))],
  ])('with %s each follow their own drivers', async (_, rig) => {
    const take = takeOf(rig, [swayOf(1, 30), swayOf(14, -50)]);
    await expectOnDrivers(await writeTake(synced(take)), [...pairsFrom(0), ...pairsFrom(13)]);
    expect(new Set(syncIk(take).report.bones.map(({ character }) => character)).size).toBe(2);
  });

  test("one never borrows another's driver", () => {
    expect(() => syncIk(takeOf([...without('ik_'), ...without('foot_l')], []))).toThrow(
      /ik_foot_l needs foot_l/,
    );
  });

  test("one's clip gains no tracks on the other", () => {
    const offRest = SMALL_RIG.map(([name, parent]) => [name, parent, { translation: [0, 0.1, 0.2] }]);
    const bones = tracksOf(takeOf([...SMALL_RIG, ...offRest], [swayOf(1, 30)])).map(({ bone }) => bone);
    expect(Math.max(...bones)).toBe(12);
  });
});

describe('rules', () => {
  const rig = [
    ...SMALL_RIG,
    ['control', 'root', { translation: [0, 2, 0] }],
    ['prop', 'root', { translation: [0, 2.5, 0], rotation: aboutZ(10) }],
  ];
  const take = takeOf(rig, [
    keys('control', 'rotation', [0, 1], [aboutZ(0), aboutZ(90)]),
    keys(
      'control',
      'translation',
      [0, 1],
      [
        [0, 2, 0],
        [1, 2, 0],
      ],
    ),
  ]);
  const rulesOf = (...pairs) => ({ rules: pairs.map(([bone, driver]) => ({ bone, driver })) });

  test.each([
    ['transform', false, [1, 2, 0], 90],
    ['transform', true, [0.5, 2, 0], 100],
    ['position', false, [1, 2, 0], 10],
    ['position', true, [1, 2.5, 0], 10],
  ])('following the %s, offset kept: %s', async (follow, keepOffset, position, degrees) => {
    const options = { rules: [{ bone: 'prop', driver: 'control', follow, keepOffset }] };
    const end = (await loadOracle(await writeTake(synced(take, options)))).clip(0).pose(1)('prop');
    expect([...end.position, ...end.rotation]).toEqual(
      [...position, ...aboutZ(degrees)].map((value) => expect.closeTo(value, 5)),
    );
    expect(reportOn(take, 'prop', options).gapCm.after).toBe(0);
    expect(syncIk(synced(take, options), options).edits).toEqual([]);
  });

  test('a chain is solved in dependency order, and each link is reported', async () => {
    const options = rulesOf(['foot_l', 'ik_foot_l'], ['ik_foot_l', 'control']);
    expect(syncIk(take, options).report.bones.map(({ bone, action }) => [bone, action])).toEqual([
      ['ik_foot_l', 'baked'],
      ['foot_l', 'baked'],
    ]);
    await expectOnDrivers(await writeTake(synced(take, options)), [['foot_l', 'control']]);
  });

  test.each([
    [
      [
        ['prop', 'control'],
        ['control', 'prop'],
      ],
      /cycle: prop follows control, control follows prop/,
    ],
    [
      [
        ['pelvis', 'prop'],
        ['prop', 'foot_l'],
      ],
      /cycle: pelvis follows prop, prop follows foot_l/,
    ],
    [[['prop', 'prop']], /prop cannot follow itself/],
    [[['pelvis', 'foot_l']], /"pelvis follows foot_l" is reversed/],
    [[['foot_l', 'ik_foot_l']], /"foot_l follows ik_foot_l" is reversed/],
    [
      [
        ['prop', 'control'],
        ['PROP', 'pelvis'],
      ],
      /prop has more than one rule/,
    ],
    [[['prop', 'contrl']], /prop needs contrl/],
  ])('%j is refused by name', (pairs, message) => {
    expect(() => syncIk(take, rulesOf(...pairs))).toThrow(message);
  });

  test('a rule for a bone that the rig lacks is pointed out', () => {
    expect(syncIk(take, rulesOf(['prop', 'control'], ['porp', 'control'])).report.notes).toEqual([
      'The rules name bones that the rig lacks: porp.',
    ]);
  });
});
