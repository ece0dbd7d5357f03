import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { Euler, Quaternion } from 'three';
import { readBvh } from '../../../../bridge/formats/bvh/read.js';
import * as quat from '../../../../core/math/quat.js';
import { near } from '../../../support/matchers.js';
import { describeWithData, sharedData } from '../../../support/shared.js';
import { jointsAt, refusalOf } from '../scenes.js';

const ARM = `HIERARCHY
ROOT Hips
{
  OFFSET 0 90 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Left Ärm
  {
    OFFSET 10.5 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 20 0 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.0333333
0 90 0 0 0 0 0 0 0
1.5 91 2 90 0 0 0 0 0
3 92 4 200 0 0 -20 0 0
`;
const read = (text) => readBvh(Buffer.from(text), 'Wave');

describe('a BVH', () => {
  test('gives a skeleton with its End Sites, and one clip on shared times', () => {
    const scene = read(ARM);
    expect(scene.skeleton.map(({ name, parent, rest }) => [name, parent, rest.translation])).toEqual([
      ['Hips', -1, [0, 90, 0]],
      ['Left Ärm', 0, [10.5, 0, 0]],
      ['Left Ärm_end', 1, [20, 0, 0]],
    ]);
    const [clip] = scene.clips;
    expect(clip).toMatchObject({ name: 'Wave', frameRate: 30 });
    expect([...new Set(clip.tracks.map(({ times }) => times))]).toEqual([Float32Array.of(0, 1 / 30, 2 / 30)]);
    expect(jointsAt(scene, clip, 1 / 30)['Left Ärm_end']).toEqual(near([1.5, 121.5, 2]));
  });

  test('passes over the three numbers that some exporters add to each OFFSET', () => {
    expect(read(ARM.replace(/OFFSET.*/g, '$& -90 .5 0'))).toEqual(read(ARM));
    expect(() => read(ARM.replace('10.5 0 0', '10.5 0 0 1'))).toThrow(/a number of the OFFSET/);
  });

  test('keeps the sign of its rotations where an angle wraps round', () => {
    const { values } = read(ARM.replace('200', '-160')).clips[0].tracks[1];
    expect(quat.dot(values.subarray(4, 8), values.subarray(8))).toBeCloseTo(Math.cos((55 * Math.PI) / 180));
  });

  test('turns as three.js does, with its channels in any order', () => {
    const channels = ['Xposition', 'Yposition', 'Zposition', 'Xrotation', 'Yrotation', 'Zrotation'];
    const numbers = fc.array(fc.double({ min: -400, max: 400, noNaN: true }), { minLength: 6, maxLength: 6 });
    const property = fc.property(fc.shuffledSubarray(channels, { minLength: 6 }), numbers, (order, row) => {
      const { tracks } = read(
        `HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 6 ${order.join(' ')} } MOTION Frame Time: 1\n${row.join(' ')}`,
      ).clips[0];
      const valuesOf = (wanted) => [...tracks.find(({ channel }) => channel === wanted).values];
      const [x, y, z, ...degrees] = channels.map((name) => row[order.indexOf(name)]);
      const turns = order.filter((name) => name.endsWith('rotation')).map(([axis]) => axis);
      const expected = new Quaternion().setFromEuler(
        new Euler(...degrees.map((angle) => (angle * Math.PI) / 180), turns.join('')),
      );
      expect(valuesOf('translation')).toEqual(near([x, y, z]));
      expect(quat.angle(valuesOf('rotation'), expected.toArray())).toBeLessThan(1e-6);
    });
    fc.assert(property, { seed: 1 });
  });

  test.each([
    ['in place of the offset', 10.5],
    ['on top of the offset', 0],
  ])("takes an inner joint's position channel %s", (_, position) => {
    const text = ARM.replace('CHANNELS 3', 'CHANNELS 4 Xposition').replace(
      / (\S+ 0 0)$/gm,
      (all, angles, at) => (at > ARM.indexOf('MOTION') ? ` ${position} ${angles}` : all),
    );
    expect([...read(text).clips[0].tracks[2].values.subarray(0, 3)]).toEqual([10.5, 0, 0]);
  });

  test.each([
    ['tabs and CRLF', ARM.replaceAll('  ', '\t').replaceAll(' 0', '\t0').replaceAll('\n', '\r\n')],
    ['old Mac line ends', ARM.replaceAll('\n', '\r')],
    ['blank lines and no last line end', ARM.replaceAll('\n', ' \n\n').trim()],
    ['a byte-order mark', `\ufeff${ARM}`],
    ['UTF-16', Buffer.from(`\ufeff${ARM}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${ARM}`, 'utf16le').swap16()],
    ['ANSI', Buffer.from(ARM, 'latin1')],
    [
      'other letter case',
      ARM.replace(/[A-Z]{4,}|End Site/g, (word) => word.toLowerCase()).replaceAll('rotation', 'ROTATION'),
    ],
    ['braces on the line before', ARM.replace(/\n *\{/g, '{')],
    ['a decimal comma', ARM.replaceAll('.', ',')],
    ['exponents and plus signs', ARM.replace('1.5 91', '+15E-1 9.1e+01')],
    ['comments', `# exported\n${ARM.replace('MOTION', '// the take\nMOTION')}`],
    ['a wrapped frame', ARM.replace('91 2 ', '91 2\n')],
    ['too low a frame count', ARM.replace('Frames: 3', 'Frames: 2')],
    ['a frame count of billions', ARM.replace('Frames: 3', 'Frames:9000000000')],
    ['no frame count', ARM.replace('Frames: 3\n', '')],
  ])('reads the same with %s', (_, text) => {
    expect(read(text)).toEqual(read(ARM));
  });

  test.each([
    ['0.008333', 120],
    ['0.033367', 30000 / 1001],
    ['0.03', 100 / 3],
  ])('with a Frame Time of %s runs at %d frames a second', (seconds, rate) => {
    expect(read(ARM.replace('0.0333333', seconds)).clips[0].frameRate).toBeCloseTo(rate, 9);
  });

  test.each(['MOTION', '0 90 0 0'])('that ends before %j has bones and no clip', (end) => {
    expect(read(ARM.slice(0, ARM.indexOf(end)))).toMatchObject({ skeleton: { length: 3 }, clips: [] });
  });

  test.each([
    ['no text', '', /is empty/],
    ['another format', '{"asset":{}}', /^line 1: a BVH file starts with HIERARCHY/],
    ['an unknown channel', ARM.replace('3 Zrotation', '3 Wrotation'), /^line 9: .*"Wrotation"/],
    ['a no-break space', ARM.replace('CHANNELS 3', 'CHANNELS\u00a03'), /^line 9: .*CHANNELS<unusual space>3/],
    ['too few channels', ARM.replace('CHANNELS 3', 'CHANNELS 4'), /^line 10: expected 4 channels/],
    ['a missing brace', ARM.replace('}\nMOTION', 'MOTION'), /^line 15: .*closes "Hips"/],
    ['a NaN', ARM.replace('91', 'NaN'), /^line 20: expected a number but found "NaN"/],
    ["Windows' NaN", ARM.replace('91', '-1.#IND00'), /^line 20: .*"-1.#IND00"/],
    ['a number past all range', ARM.replace('91', '1e99'), /^line 20: .*"1e99"/],
    ['a lost number', ARM.replace('91 ', ''), /^line 20: the frame has 8 numbers, but .* 9/],
    ['an extra number', ARM.replace('91', '91 5'), /^line 20: the frame has 10 numbers/],
    ['a cut in a frame', ARM.slice(0, -6), /^line 21: .*cut short/],
    ['a cut in the hierarchy', ARM.slice(0, ARM.indexOf('NT Left')), /^line 6: .*cut short/],
    ['time that runs backwards', ARM.replace('0.0333333', '-0.03'), /^line 18: the Frame Time is -0.03/],
    ['a billion seconds', ARM.replace('0.0333333', '5e8'), /1000000000 seconds, past the limit/],
    ['endless nesting', `HIERARCHY ROOT a {${' JOINT b {'.repeat(1e5)}`, /1001 levels/],
    [
      'millions of frames',
      `HIERARCHY ROOT a { CHANNELS 1 Xrotation } MOTION Frame Time: .001\n${'0\n'.repeat(2e6 + 1)}`,
      /2000001 keys/,
    ],
  ])('is refused for %s', (_, text, message) => {
    expect(refusalOf(() => read(text)).message).toMatch(message);
  });
});

describe("a BVH's space", () => {
  /** A figure 176 cm tall with its arms spread, pitched forward by `degrees` with its hips at `hipsCm`. */
  function figure({ cmPerUnit = 1, up = 'y', degrees = 0, hipsCm = 96 }) {
    const point = (side, high, ahead) =>
      (up === 'y' ? [side, high, ahead] : [side, -ahead, high]).map((cm) => cm / cmPerUnit).join(' ');
    const limb = (start, end) =>
      `JOINT limb { OFFSET ${point(...start)} End Site { OFFSET ${point(...end)} } }`;
    const sides = [1, -1].map(
      (x) => limb([10 * x, -8, 0], [0, -88, 0]) + limb([18 * x, 48, 0], [72 * x, 0, 0]),
    );
    const root = 'ROOT hips { CHANNELS 4 Xposition Yposition Zposition Xrotation';
    return read(
      `HIERARCHY ${root} ${sides.join(' ')} ${limb([0, 55, 0], [0, 25, 0])} } MOTION Frame Time: 1\n${point(0, hipsCm, 0)} ${degrees}`,
    ).space;
  }

  test.each([1, 100, 2.54, 0.1])('has %d cm to the unit when that makes a human size', (cmPerUnit) => {
    expect(figure({ cmPerUnit }).cmPerUnit).toBe(cmPerUnit);
  });

  test('in no known unit makes the body about human size', () => {
    expect(figure({ cmPerUnit: 0.4 }).cmPerUnit).toBeCloseTo(0.4, 1);
  });

  test.each(['y', 'z'])('is %s-up whether the figure stands, lies or floats at the origin', (up) => {
    const poses = [{}, { hipsCm: 0 }];
    expect(poses.map((pose) => figure({ up, ...pose }).up)).toEqual([up, up]);
    expect(figure({ up, degrees: 80, hipsCm: 17 }).up).toBe(up);
  });
});

describeWithData('real BVH files', () => {
  const spaceOf = (name) => readBvh(readFileSync(sharedData(`mocap/${name}`)), name).space;

  test("are in CMU's unit, in centimetres, or Z-up, as their sources say", () => {
    for (const name of readdirSync(sharedData('mocap/cmu'))) {
      expect(spaceOf(`cmu/${name}`)).toMatchObject({ up: 'y', cmPerUnit: expect.closeTo(5.644) });
    }
    expect(spaceOf('bvh/rokoko_jesse_dance.bvh')).toMatchObject({ up: 'y', cmPerUnit: 1 });
    expect(spaceOf('bvh/fair_zombie.bvh').up).toBe('z');
  });
});
