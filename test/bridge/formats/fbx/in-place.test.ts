import { readFbx } from '../../../../bridge/formats/fbx/read.js';
import { toEuler } from '../../../../bridge/formats/fbx/write/euler.js';
import { eulerToRotation } from '../../../../bridge/formats/fbx/models.js';
import * as quat from '../../../../core/math/quat.js';
import { measureGap, measureIkGap, measureOthersGap, listPoses, playInSdk } from '../peers/sdk.js';
import { refusalOf } from '../scenes.js';
import { custom, list, TICKS_PER_SECOND } from './builder.js';
import { keyed, mannequin, parked, repaired, ZEROS } from './parked.js';

const onIk = (values) => ({ properties: (name) => (name.startsWith('ik_') ? values : {}) });
const FLAT = { X: keyed(() => 3), Y: keyed(() => 4), Z: keyed(() => 5) };

/** Each case has parked IK bones, in a file that is awkward in one way. */
const CASES = {
  'no curves': () => parked().fbx,
  'empty curve nodes'() {
    const { fbx, ids, layer } = parked();
    fbx.animate(layer, ids.ik_foot_l, 'Lcl Translation', {}, ZEROS);
    fbx.animate(layer, ids.ik_foot_l, 'Lcl Rotation', {});
    return fbx;
  },
  'constant curves, in a file with 64-bit sizes'() {
    const { fbx, ids, layer } = parked({ version: 7700 });
    for (const name of ['Lcl Translation', 'Lcl Rotation'])
      fbx.animate(layer, ids.ik_hand_gun, name, FLAT, ZEROS);
    return fbx;
  },
  'pre- and post-rotations, pivots and another rotation order': () =>
    parked(
      onIk({
        PreRotation: [20, -70, 35],
        PostRotation: [-15, 40, 100],
        RotationOrder: 4,
        RotationPivot: [3, -2, 5],
        RotationOffset: [1, 7, -4],
        ScalingPivot: [-6, 2, 1],
        ScalingOffset: [2, 2, -3],
      }),
    ).fbx,
  'a pre-rotation that is switched off': () =>
    parked(onIk({ PreRotation: [20, -70, 35], RotationActive: 0 })).fbx,
  // The SDK's converter misplaces the children of a compensated bone, so only the feet are.
  'other inherit types under a scaled parent': () =>
    parked({
      properties: (name) =>
        /^ik_.*root/.test(name)
          ? { 'Lcl Scaling': [2, 2, 2] }
          : { InheritType: name.includes('foot') ? 2 : 0 },
    }).fbx,
  'Z up, in metres': () =>
    parked({ settings: { UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1, UnitScaleFactor: 100 } }).fbx,
  'left-handed axes': () => parked({ settings: { FrontAxisSign: -1 } }).fbx,
  'a foot that passes through gimbal lock'() {
    const { fbx, ids } = mannequin();
    const curves = {
      X: keyed(() => 20),
      Y: keyed((frame) => 60 + 5 * frame),
      Z: keyed((frame) => 2 * frame),
    };
    fbx.animate(fbx.take('Kick', [0, 0.4]), ids.foot_l, 'Lcl Rotation', curves, ZEROS);
    return fbx;
  },
  'sparse cubic keys'() {
    const { fbx, ids } = mannequin();
    const X = { times: [0, 0.2, 0.4], values: [0, 70, -20], flags: 0x408, data: [90, -40, 0, 0] };
    fbx.animate(fbx.take('Kick', [0, 0.4]), ids.thigh_l, 'Lcl Rotation', { X }, ZEROS);
    return fbx;
  },
  'reduced keys that are nearly straight'() {
    const { fbx, ids } = mannequin();
    const layer = fbx.take('Sway', [0, 0.4]);
    const X = { times: [0, 0.2, 0.4], values: [10, 10.1, 10], flags: 0x2108 };
    for (const name of ['pelvis', 'thigh_l', 'foot_l'])
      fbx.animate(layer, ids[name], 'Lcl Rotation', { X }, ZEROS);
    return fbx;
  },
  'a layer that moves a driver and an IK bone'() {
    const { fbx, ids, layer } = parked();
    const upper = fbx.layer(layer.stack, { Weight: 50 });
    for (const bone of [ids.pelvis, ids.ik_foot_l])
      fbx.animate(upper, bone, 'Lcl Translation', { X: keyed((f) => f) }, ZEROS);
    return fbx;
  },
  'keys beyond both ends of the take'() {
    const { fbx, move } = mannequin();
    move(fbx.take('Middle', [0.1, 11 / 30]));
    return fbx;
  },
  'a take that is longer than its keys'() {
    const { fbx, move } = mannequin();
    move(fbx.take('Long', [-0.2, 2]));
    return fbx;
  },
  'an override layer at half weight'() {
    const { fbx, ids, layer } = parked();
    fbx.animate(
      fbx.layer(layer.stack, { Weight: 50, BlendMode: 1 }),
      ids.root,
      'Lcl Translation',
      FLAT,
      ZEROS,
    );
    fbx.animate(
      fbx.layer(layer.stack, { Weight: 50, BlendMode: 1 }),
      ids.foot_l,
      'Lcl Translation',
      FLAT,
      ZEROS,
    );
    return fbx;
  },
  'a curve that an IK bone shares with its driver'() {
    const { fbx, ids, layer } = parked();
    const X = fbx.curve(keyed((frame) => 4 * frame));
    for (const bone of [ids.foot_l, ids.ik_foot_l]) fbx.animate(layer, bone, 'Lcl Rotation', { X }, ZEROS);
    return fbx;
  },
  'a curve node that an IK bone shares with its driver'() {
    const { fbx, ids, layer } = parked();
    const node = fbx.animate(layer, ids.foot_l, 'Lcl Rotation', { X: keyed((frame) => 4 * frame) }, ZEROS);
    fbx.connect(node, ids.ik_foot_l, 'Lcl Rotation');
    return fbx;
  },
  'two takes'() {
    const { fbx, move } = parked();
    move(fbx.take('Other', [0, 0.4]), 2);
    return fbx;
  },
  'two takes on one layer'() {
    const { fbx, move } = mannequin();
    const layer = move(fbx.take('First', [0, 0.2]));
    const span = { LocalStart: 0.2 * TICKS_PER_SECOND, LocalStop: 0.4 * TICKS_PER_SECOND };
    fbx.connect(layer.id, fbx.object('AnimationStack', 'Second', '', span));
    return fbx;
  },
};

describe.each(['binary', 'ascii'])('a parked FBX in %s', (encoding) => {
  test.each(Object.keys(CASES))('with %s is repaired for the FBX SDK, once', (name) => {
    const bytes = CASES[name]()[encoding]();
    const result = repaired(bytes);
    const [before, after] = [playInSdk(bytes), playInSdk(result)];
    expect(measureIkGap(before).degrees).toBeGreaterThan(5);
    const gap = measureIkGap(after);
    expect(gap.cm).toBeLessThan(name.includes('metres') ? 0.05 : 0.005);
    expect(gap.degrees).toBeLessThan(0.005);
    expect(measureOthersGap(before, after)).toEqual({ cm: 0, degrees: expect.closeTo(0, 9) });
    expect(repaired(result).equals(result)).toBe(true);
  });

  test.each(['two takes', 'two takes on one layer'])('with %s keeps the one that was not chosen', (name) => {
    const bytes = CASES[name]()[encoding]();
    const [before, after] = [bytes, repaired(bytes, [0])].map((file) => playInSdk(file));
    expect(measureIkGap({ ...after, clips: [after.clips[0]] }).cm).toBeLessThan(0.005);
    const [was, is] = [before, after].map(({ clips }) =>
      listPoses(clips[1]).map((pose) => pose.get('ik_foot_l')),
    );
    expect(measureGap(was.map((joint, frame) => [joint, is[frame]])).cm).toBe(0);
  });

  test('keeps every record but the curves of the baked bones, and the counts', () => {
    const { fbx, ids, layer } = parked({ properties: () => ({ Mood: custom(0.5) }) });
    fbx.animate(layer, ids.ik_foot_l, 'Mood', { Mood: keyed((frame) => frame) }, { Mood: 0 });
    fbx.object('Video', 'skin "é"', 'Clip', {}, [
      ['Content', ['x'.repeat(100_000)]],
      ['Odd', [list('d', [0.1, 1e-30])], [['Deep', [1n]]]],
    ]);
    const old = fbx.curve(keyed(() => 7));
    fbx.animate(layer, ids.ik_foot_r, 'Lcl Translation', { X: old }, ZEROS);
    // A record's bytes without the offset at its start, and then its children's.
    const listRecords = (bytes) => {
      const describe = (record) => [
        bytes.toString('latin1', record.start + (encoding === 'binary' ? 4 : 0), record.bodyStart),
        record.children().map(describe),
      ];
      const sections = readFbx(bytes).document.file.records.filter(({ name }) => name !== 'Definitions');
      return new Map(
        sections.flatMap((section) =>
          section.children().map((record) => [JSON.stringify(describe(record)), record]),
        ),
      );
    };
    const bytes = fbx[encoding]();
    const [before, after] = [listRecords(bytes), listRecords(repaired(bytes))];
    const only = (a, b) => [...a].filter(([text]) => !b.has(text)).map(([, record]) => record);
    expect(only(before, after).map(({ values }) => values[0])).toEqual([old]);
    expect(new Set(only(after, before).map(({ name }) => name))).toEqual(
      new Set(['AnimationCurve', 'AnimationCurveNode', 'C']),
    );
  });
});

test('new lines of an ASCII file end as its own do, and its comments stay', () => {
  const text = `${parked().fbx.ascii().toString().replace('Connections:', '; a remark\nConnections:')}`;
  const result = repaired(Buffer.from(text.replaceAll('\n', '\r\n'))).toString();
  expect(result).toContain('; a remark\r\n');
  expect(result).not.toMatch(/[^\r]\n/);
  expect(measureIkGap(playInSdk(Buffer.from(result))).cm).toBeLessThan(0.005);
});

test('Euler curves take the short way between frames', () => {
  const { fbx, ids } = mannequin();
  fbx.animate(fbx.take('Spin'), ids.hand_r, 'Lcl Rotation', {
    X: keyed(() => 10),
    Y: keyed((frame) => 40 * frame),
  });
  const { document } = readFbx(repaired(fbx.binary()));
  const model = document.models.find(({ object }) => object.name === 'ik_hand_gun');
  const node = model.object.sources.find(({ property }) => property === 'Lcl Rotation').source;
  const curves = node.sources.map(({ source }) =>
    source.record
      .children()
      .find(({ name }) => name === 'KeyValueFloat')
      .values[0].read(),
  );
  const steps = curves.flatMap((values) =>
    [...values.subarray(1)].map((value, key) => Math.abs(value - values[key])),
  );
  expect(Math.max(...steps)).toBeCloseTo(40, 2);
  expect(Math.max(...curves.flatMap((values) => [...values].map(Math.abs)))).toBeCloseTo(480, 2);
});

test.each(['012', '021', '102', '120', '201', '210'])(
  'angles in the order %s go through gimbal lock without a jump',
  (digits) => {
    const order = [...digits].map(Number);
    let previous: any = [0, 0, 0].with(order[0], 25).with(order[1], 80).with(order[2], -40);
    for (let middle = 80; middle <= 460; middle += 5) {
      const meant: any = previous.with(order[1], middle);
      const rotation: any = [...Float32Array.from(eulerToRotation(order, meant))];
      previous = toEuler(order, quat.normalize(rotation), previous);
      expect(previous).toEqual(meant.map((degrees) => expect.closeTo(degrees, 2)));
    }
  },
);

test.each([
  [
    'a limit that the motion passes',
    () => parked(onIk({ RotationMaxX: 1, RotationMax: [5, 0, 0] })).fbx.binary(),
    /"ik_\w+" has a limit of 5 on its X rotation/,
  ],
  ['UTF-16 text', () => Buffer.from(`\ufeff${parked().fbx.ascii()}`, 'utf16le'), /UTF-16.*Save it as UTF-8/],
  [
    'a muted base layer',
    () => {
      const { fbx, move } = mannequin();
      const stack = fbx.object('AnimationStack', 'Run', '');
      fbx.layer(stack, { Mute: 1 });
      move(fbx.layer(stack));
      return fbx.binary();
    },
    /base layer of take "Run" is muted/,
  ],
])('a file with %s is refused with the cause', (_, build, message) => {
  expect(refusalOf(() => repaired(build()))).toMatchObject({
    code: 'fbx-unwritable',
    message: expect.stringMatching(message),
  });
});

test('the curves of bones that a tool does not need stay packed', () => {
  const { fbx, ids, layer } = parked();
  fbx.animate(layer, fbx.model('hair', ids.pelvis), 'Lcl Rotation', { X: keyed(() => NaN) });
  const { clips, skeleton } = readFbx(repaired(fbx.binary()));
  const hair = clips[0].tracks.find(({ bone }) => skeleton[bone].name === 'hair');
  expect(refusalOf(() => hair.values).message).toMatch(/X rotation of "hair".* is NaN/);
});
