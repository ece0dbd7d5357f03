import { validate } from '../../../bridge/validate.js';
import { LIMITS } from '../../../core/limits.js';
import { bonesReplySchema } from '../../../schemas/generated/bones-reply.js';
import { errorReplySchema } from '../../../schemas/generated/error-reply.js';
import { serveGreetingSchema } from '../../../schemas/generated/serve-greeting.js';
import { syncIkReplySchema } from '../../../schemas/generated/sync-ik-reply.js';
import { verifyReplySchema } from '../../../schemas/generated/verify-reply.js';
import { versionReplySchema } from '../../../schemas/generated/version-reply.js';
import { spawnBridge } from '../../support/bridge.js';
import { SMALL_RIG, takeOf } from '../../support/rigs.js';

const SKELETON = takeOf(SMALL_RIG, []).skeleton.map(({ name, parent, rest }) => ({ name, parent, ...rest }));

/** The pelvis at each of these heights in turn, so `foot_l` stands 0.9 lower. */
const pelvisAt = (heights) => ({
  bone: 'pelvis',
  translation: heights.flatMap((height) => [0, height, 0]),
  rotation: heights.flatMap(() => [0, 0, 0, 1]),
  scale: heights.flatMap(() => [1, 1, 1]),
});

const takeWith = (heights): any => ({
  fingerprint: heights.join(),
  space: { up: 'y', handedness: 'right', cmPerUnit: 100, scaling: 'per-axis' },
  skeleton: structuredClone(SKELETON),
  clip: { name: 'Bob', frameRate: 30, keyCount: heights.length, tracks: [pelvisAt(heights)] },
});

const footHeights = (reply) => reply.edits[0].tracks[0].translation.filter((_, i) => i % 3 === 1);
const below = (heights) => heights.map((height) => expect.closeTo(height - 0.9, 3));

const FAULTS: [string, (request: any) => unknown][] = [
  ['take', (request) => delete request.take],
  ['options.includeHands', (request) => (request.options = { includeHands: 'no' })],
  ['options.hands', (request) => (request.options = { hands: false })],
  ['take.space.up', ({ take }) => (take.space.up = 'w')],
  ['take.skeleton[1].parent', ({ take }) => (take.skeleton[1].parent = 5)],
  ['take.skeleton[2].name', ({ take }) => (take.skeleton[2].name = 'root')],
  ['take.clip.tracks[0].bone', ({ take }) => (take.clip.tracks[0].bone = 'tail')],
  ['take.clip.tracks[0].rotation', ({ take }) => take.clip.tracks[0].rotation.pop()],
  ['take.clip.tracks[0].scale[1]', ({ take }) => (take.clip.tracks[0].scale[1] = NaN)],
  ['take.clip.tracks[0].scale', ({ take }) => (take.clip.tracks[0].scale[1] = 1e300)],
  ['take.clip.earlierPieces[0]', ({ take }) => (take.clip.earlierPieces = ['unknown'])],
];

function faulty(spoil) {
  const request = { take: takeWith([1, 2]) };
  spoil(request);
  return request;
}

let bridge;
// The small heap makes a leak across requests fatal.
beforeAll(async () => (bridge = await spawnBridge(['--max-old-space-size=48'])));
afterAll(() => bridge.stop());

test('it greets with a loopback address and a token of its own, and stops when its input closes', async () => {
  const other = await spawnBridge();
  expect(validate(serveGreetingSchema, other.greeting).url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(other.greeting.token).not.toBe(bridge.greeting.token);
  expect(validate(versionReplySchema, (await other.call('/v1/version')).json).version).toBe(
    other.greeting.version,
  );
  expect(await other.stop()).toBe(0);
});

test('it names the bones to export, and returns a transaction with a key for each frame', async () => {
  const options = { includeHands: false };
  const bones = await bridge.call('/v1/sync-ik/bones', { skeleton: SKELETON, options });
  expect(validate(bonesReplySchema, bones.json).writes).toEqual(['ik_foot_l', 'ik_foot_r']);
  const { json } = await bridge.call('/v1/sync-ik', { take: takeWith([1, 2, 3]), options });
  expect(validate(syncIkReplySchema, json).fingerprint).toBe('1,2,3');
  expect(footHeights(json)).toEqual(below([1, 2, 3]));
});

test('a take sent in pieces gives the same edits, and a piece is used once', async () => {
  const pieces = await Promise.all(
    [[1, 2], [3]].map((heights) => bridge.call('/v1/pieces', { tracks: [pelvisAt(heights)] })),
  );
  const take = takeWith([4]);
  Object.assign(take.clip, { keyCount: 4, earlierPieces: pieces.map(({ json }) => json.piece) });
  expect(footHeights((await bridge.call('/v1/sync-ik', { take })).json)).toEqual(below([1, 2, 3, 4]));
  expect((await bridge.call('/v1/sync-ik', { take })).status).toBe(400);
});

test.each([
  [2.0001, true, 0.01],
  [2.01, false, 1],
])('a key read back as %d verifies as %s', async (height, ok, gapCm) => {
  const take = { ...takeWith([1, height]), keyPrecision: { cm: 0.02, degrees: 0.25 } };
  const { json } = await bridge.call('/v1/verify', { take, expected: [pelvisAt([1, 2])] });
  expect(validate(verifyReplySchema, json)).toMatchObject({
    ok,
    bones: [{ bone: 'pelvis', gapCm: expect.closeTo(gapCm, 3) }],
  });
});

test.each(FAULTS)('a fault in %s is named', async (field, spoil) => {
  const { status, json } = await bridge.call('/v1/sync-ik', faulty(spoil));
  expect([status, validate(errorReplySchema, json).error.field]).toEqual([400, field]);
  expect(json.error.message).toContain(field);
});

test.each<[string, number, string, any, any]>([
  ['no token', 401, '/v1/version', undefined, { authorization: undefined }],
  ['a wrong token', 401, '/v1/version', undefined, { authorization: 'Bearer é' }],
  ['a foreign Host', 403, '/v1/version', undefined, { host: 'site.invalid' }],
  ['a foreign Origin', 403, '/v1/version', undefined, { origin: 'http://site.invalid' }],
  ['an unversioned route', 404, '/sync-ik', {}, {}],
  ['broken JSON', 400, '/v1/sync-ik', '{"take":', {}],
  ['a form', 415, '/v1/sync-ik', 'a=1', { 'content-type': 'text/plain' }],
  ['a billion keys', 413, '/v1/sync-ik', faulty(({ take }) => (take.clip.keyCount = 1e9)), {}],
  ['a misnamed rig', 422, '/v1/sync-ik', faulty(({ take }) => (take.skeleton[2].name = 'LeftFoot')), {}],
])('%s gets %d', async (_, status, path, body, headers) => {
  expect(await bridge.call(path, body, headers)).toMatchObject({
    status,
    json: { error: { message: expect.any(String) } },
  });
});

test('a body past the limit is pointed to pieces', async () => {
  const { status, json } = await bridge.call('/v1/sync-ik', ' '.repeat(LIMITS.requestBytes + 1));
  expect([status, json.error.message]).toEqual([413, expect.stringContaining('/v1/pieces')]);
});

test('1,000 good and bad requests, 16 at a time, each get their own answer in steady memory', async () => {
  let next = 0;
  const client = async () => {
    for (let index = next++; index < 1000; index = next++) {
      if (index % 2 === 0) {
        const heights = Array.from({ length: 300 }, (_, key) => index / 100 + key / 50);
        expect(footHeights((await bridge.call('/v1/sync-ik', { take: takeWith(heights) })).json)).toEqual(
          below(heights),
        );
      } else {
        const [field, spoil] = FAULTS[index % FAULTS.length];
        expect((await bridge.call('/v1/sync-ik', faulty(spoil))).json.error.field).toBe(field);
      }
    }
  };
  await Promise.all(Array.from({ length: 16 }, client));
});
