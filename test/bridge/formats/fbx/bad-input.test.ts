import { deflateSync } from 'node:zlib';
import { readFbx } from '../../../../bridge/formats/fbx/read.js';
import { LIMITS } from '../../../../core/limits.js';
import { refusalOf } from '../scenes.js';
import { FbxBuilder, list } from './builder.js';

/** Curves are unpacked on first use, so this uses them all. */
function readWhole(bytes) {
  const { space, skeleton, clips } = readFbx(bytes);
  return structuredClone({ space, skeleton, clips });
}

function withCurve(X, settings = {}, version = 7400) {
  const fbx = new FbxBuilder(settings, version);
  fbx.animate(fbx.take('Run'), fbx.model('Hüfte'), 'Lcl Translation', { X });
  return fbx;
}
const SOUND = { times: [0, 1], values: [0.5, 1.5] };
const keysWith = (lies) => [
  ['KeyTime', [list('l', [0n, 1n], lies)]],
  ['KeyValueFloat', [list('f', [0, 1], lies)]],
];

describe.each(['ascii', 'binary'])('a bad FBX in %s', (encoding) => {
  const refusal = (fbx) => refusalOf(() => readWhole(fbx[encoding]()));

  test.each([
    [
      'times that run backwards',
      { times: [0, 2, 1], values: [1, 2, 3] },
      /X translation of "Hüfte" in take "Run" run backwards at key 3/,
    ],
    [
      'a NaN key',
      { times: [0, 1], values: [0, NaN] },
      /key 2 of the X translation .* is NaN|line \d+: .*"NaN"/,
    ],
    ['fewer values than times', { times: [0, 1], values: [0] }, /2 key times but 1 values/],
    ['a list shorter than it claims', keysWith({ claimed: 3 }), /claims/],
    ['a claim of billions of keys', keysWith({ claimed: 4e9 }), /4000000000 keys, past the limit/],
    ['a take of many days', { times: [0, 1e6], values: [0, 1] }, /"Run" has 1000000 seconds, past the limit/],
  ])('is refused for %s', (_, curve, message) => {
    expect(refusal(withCurve(curve)).message).toMatch(message);
  });

  test('is refused before a few keys are baked into millions', () => {
    const sparse = { times: [0, 14_000], values: [0, 1], flags: 0x408 };
    expect(refusal(withCurve(sparse, { TimeMode: 12 })).code).toBe('limit');
  });

  test('names a node of a cycle, not one that only hangs from it', () => {
    const fbx = new FbxBuilder();
    const [leaf, loop] = ['Leaf', 'Loop'].map((name) => fbx.object('Model', name, 'Null'));
    fbx.connect(leaf, loop);
    fbx.connect(loop, fbx.model('Link', loop));
    expect(refusal(fbx).message).toMatch(/cycle: "Loop"/);
  });

  test('is refused for too deep a hierarchy', () => {
    const fbx = new FbxBuilder();
    for (let depth = 0, parent = 0n; depth <= LIMITS.depth; depth++) parent = fbx.model('link', parent);
    expect(refusal(fbx).message).toMatch(/1001 levels/);
  });

  test('names a property that is no number', () => {
    const fbx = new FbxBuilder();
    fbx.model('Hips', 0n, { 'Lcl Rotation': [0, NaN, 0] });
    expect(refusal(fbx).message).toMatch(/Lcl Rotation of "Hips" is NaN/);
  });

  test('of version 6 is told how to convert', () => {
    expect(refusal(withCurve(SOUND, {}, 6100)).message).toMatch(/FBX 6\.1.*FBX Converter/);
  });

  test('is told that it is cut short, wherever the cut falls', () => {
    const whole = withCurve(SOUND)[encoding]();
    for (let length = 5; length < whole.length - 1; length++) {
      expect(refusalOf(() => readFbx(whole.subarray(0, length))).message).toMatch(/cut short/);
    }
  });
});

test('a list that inflates past its length is refused', () => {
  const bomb = withCurve(keysWith({ stored: deflateSync(Buffer.alloc(2 ** 24)) }));
  expect(refusalOf(() => readFbx(bomb.binary())).message).toMatch(/does not hold the 2 numbers/);
});

test('records nested without end are passed over', () => {
  const nest = `Deep: ${'{ a: '.repeat(100_000)}${'}'.repeat(100_000)}\n`;
  expect(readFbx(Buffer.concat([withCurve(SOUND).ascii(), Buffer.from(nest)])).clips).toHaveLength(1);
});

test.each([
  ['', /is empty/],
  ['version https://example.com/spec/v1\noid sha256:00\n', /neither binary nor ASCII FBX/],
])('%j is no FBX', (text, message) => {
  expect(refusalOf(() => readFbx(Buffer.from(text))).message).toMatch(message);
});

test.each([
  ['CRLF and a byte-order mark', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['ANSI', (text) => Buffer.from(text, 'latin1')],
  [
    'wrapped lists and comments',
    (text) => Buffer.from(text.replace('0.5,1.5', '0.5\n,1.5 ; a } in a comment')),
  ],
])('ASCII FBX reads the same with %s', (_, save) => {
  const plain = withCurve(SOUND).ascii();
  expect(readWhole(save(plain.toString()))).toEqual(readWhole(plain));
});
