import { Ajv } from 'ajv';
import { readFileSync } from 'node:fs';
import { clipRecordSchema } from '../../../../schemas/generated/clip-record.js';
import { curve, track, trimming } from '../../../support/clips.js';
import { buildFace, open, patch } from './files.js';

const CURVES = [
  curve('FootLock_L', [0, 0.1, 1 / 3], [0, 1, 1e-9], 'step'),
  curve('Distance "</script>', [0, 1], [0, 0.25, 3, -2, 1234.5678, 0], 'cubic'),
];
const MARKERS = [
  { name: 'L', seconds: 0.1 },
  { name: 'R', seconds: 2 / 3 },
];
const SET = [
  { kind: 'set-curves', clip: 0, curves: CURVES },
  { kind: 'set-markers', clip: 0, markers: MARKERS },
];
const withExtras = (extras) => buildFace('face.glb', (json) => (json.animations[0].extras = extras));

test.each(['face.glb', 'face.gltf'])('curves and markers come back exactly from %s', async (name) => {
  const { path, json } = await patch(buildFace(name), SET);
  expect((await open(path)).clips[0]).toMatchObject({ curves: CURVES, markers: MARKERS });
  const record = json.animations[0].extras.takeforgeClip;
  expect(new Ajv().validate(clipRecordSchema, record)).toBe(true);
  expect(Object.keys(record)).toEqual(['version', 'curves', 'markers']);
  expect(record.curves[0].times).toEqual([0, 0.1, 0.33333334]);
});

test('the record lies beside other extras, and goes when it is empty', async () => {
  const extras = { takeforge: { version: 1, tool: 'retarget' }, studio: 7 };
  const path = withExtras(extras);
  const original = readFileSync(path);
  expect((await patch(path, SET)).json.animations[0].extras).toMatchObject(extras);
  expect((await open(path)).clips[0].extras).toEqual(extras);
  await patch(path, [
    { kind: 'set-curves', clip: 0, curves: [], remove: CURVES.map(({ name }) => name) },
    { kind: 'set-markers', clip: 0, markers: [] },
  ]);
  expect(readFileSync(path).equals(original)).toBe(true);
});

test('an edit of tracks keeps the record to the letter', async () => {
  const { path, text } = await patch(buildFace(), SET);
  const next = await patch(path, [
    { kind: 'replace-tracks', clip: 0, tracks: [track(1, 'scale', [0], [1, 2, 3])] },
  ]);
  expect(next.text).toContain(/"takeforgeClip":.*"R"/.exec(text)[0]);
});

test('a rate, a range and settings are stored only where the keys do not show them', async () => {
  const tracks = [track(0, 'translation', [0, 1 / 24, 2 / 24], Array(9).fill(0))];
  const plain = { name: 'Plain', tracks, frameRate: 24, range: { start: 0, end: 2 / 24 }, settings: {} };
  const stated = {
    name: 'Stated',
    tracks,
    frameRate: 48,
    range: { start: 0, end: 3 },
    settings: { loops: false },
  };
  const { path, json } = await patch(
    buildFace(),
    [plain, stated].map((clip) => ({ kind: 'add-clip', clip })),
  );
  expect(json.animations[1].extras).toBeUndefined();
  expect((await open(path)).clips[2]).toMatchObject(stated);
});

const sound = { name: 'A', interpolation: 'linear', times: [0, 1], values: [0, 1] };

test.each<[string, any, RegExp]>([
  ['a newer version', { version: 2, curves: [sound] }, /newer TakeForge \(version 2\)/],
  ['no version', { curves: [sound] }, /is damaged/],
  ['text', 'curves', /is damaged/],
  ['an unknown field', { version: 1, events: [] }, /is damaged/],
  ['too few values', { version: 1, curves: [{ ...sound, interpolation: 'cubic' }] }, /is damaged/],
  ['falling times', { version: 1, curves: [{ ...sound, times: [1, 0] }] }, /is damaged/],
  ['a null value', { version: 1, curves: [{ ...sound, values: [0, null] }] }, /is damaged/],
  ['one name twice', { version: 1, curves: [sound, sound] }, /is damaged/],
  ['a rate of 0', { version: 1, frameRate: 0 }, /is damaged/],
  ['a range that runs backwards', { version: 1, range: { start: 1, end: 0 } }, /is damaged/],
])(
  'a record with %s is not read, is kept, and blocks the edits that would rewrite it',
  async (_, record, cause) => {
    const path = withExtras({ takeforgeClip: record });
    const { clips, notes } = await open(path);
    expect([clips[0].curves, clips[0].frameRate]).toEqual([undefined, undefined]);
    expect(notes).toEqual([expect.stringMatching(cause)]);
    for (const change of [...SET, trimming(0, 1)]) await expect(patch(path, [change])).rejects.toThrow(cause);
    const { json } = await patch(path, [
      { kind: 'replace-tracks', clip: 0, tracks: [track(1, 'scale', [0], [1, 2, 3])] },
    ]);
    expect(json.animations[0].extras).toEqual({ takeforgeClip: record });
  },
);

test('extras that are not an object are never replaced', async () => {
  await expect(patch(withExtras('a note'), SET)).rejects.toThrow(
    /extras of clip "Talk" are not a JSON object/,
  );
});

test('a curve that JSON cannot hold is refused', async () => {
  const change = { kind: 'set-curves', clip: 0, curves: [curve('A', [0], [NaN])] };
  await expect(patch(buildFace(), [change])).rejects.toThrow(/not finite/);
});
