import { statSync } from 'node:fs';
import { timeRange } from '../../../../core/animation/timeline.js';
import { IDENTITY } from '../../../../core/math/transform.js';
import { curve, track, trimming } from '../../../support/clips.js';
import { readGltfFile } from '../../../support/gltf-file.js';
import { near } from '../../../support/matchers.js';
import { degreesBetween, loadOracle } from '../../../support/oracle.js';
import { scratchCopy } from '../../../support/cli.js';
import { describeWithData, sharedData } from '../../../support/shared.js';
import { animation, build, buildFace, numbersAt, open, patch, pointer } from './files.js';

const keysAt = (file, channel) => {
  const { channels, samplers } = file.json.animations[0];
  const { input, output } = samplers[channels[channel].sampler];
  return [numbersAt(file, input), numbersAt(file, output)];
};

/** No accessor, buffer view or byte is left that nothing uses. */
function expectNoDeadData({ json, text }) {
  const referred = [...text.matchAll(/"(?:input|output|inverseBindMatrices|indices|[A-Z]+(?:_\d)?)":(\d+)/g)];
  expect(new Set(referred.map(([, index]) => index)).size).toBe(json.accessors.length);
  expect(new Set(json.accessors.map(({ bufferView }) => bufferView)).size).toBe(json.bufferViews.length);
  const lengths = new Map<number, number>(json.bufferViews.map((view) => [view.byteOffset, view.byteLength]));
  expect(json.buffers[0].byteLength).toBeLessThan([...lengths.values()].reduce((a, b) => a + b) + 4);
}

describe('a retime', () => {
  test("the clip's range takes in morph weights and pointer channels", async () => {
    const { clips, otherContent } = await open(buildFace());
    expect(timeRange(clips[0])).toEqual({ start: 0, end: 2 });
    expect(otherContent()).toEqual([
      '1 mesh',
      '1 material',
      '1 morph weight track',
      '1 other animated property',
    ]);
  });

  test('cuts every channel, curve and marker alike', async () => {
    const file = await patch(buildFace(), [
      { kind: 'set-curves', clip: 0, curves: [curve('Jaw', [0, 2], [0, 8])] },
      { kind: 'set-markers', clip: 0, markers: [0.25, 1].map((seconds) => ({ name: 'M', seconds })) },
      trimming(0.5, 1.5),
    ]);
    expect(keysAt(file, 0)).toEqual([
      [0, 0.5, 1],
      [0, 0, 2, 0, 0, 4, 0, 0, 4],
    ]);
    expect(keysAt(file, 1)).toEqual([
      [0, 0.5, 1],
      [0.5, 0.5, 1, 0, 0.5, 0.25],
    ]);
    expect(keysAt(file, 2)[1]).toEqual([0.5, 0.5, 0.5, 1, 1, 1, 1, 1, 1, 0.5, 0.5, 1]);
    const [clip] = (await open(file.path)).clips;
    expect(clip).toMatchObject({
      curves: [curve('Jaw', [0, 1], [2, 6])],
      markers: [{ name: 'M', seconds: 0.5 }],
    });
    expectNoDeadData(file);
  });

  test('follows an earlier retime, and resamples morph weights', async () => {
    const file = await patch(buildFace(), [trimming(1, 2), trimming(0, 1, { frameRate: 2, resample: true })]);
    expect(keysAt(file, 1)).toEqual([
      [0, 0.5, 1],
      [1, 0, 0.5, 0.25, 0, 0.5],
    ]);
    expect((await open(file.path)).clips[0].frameRate).toBe(2);
    expectNoDeadData(file);
  });

  test('keeps a flag a stepped byte, and decodes quantised and cubic weights', async () => {
    const path = buildFace('face.glb', (json, add) => {
      const times = add('SCALAR', [0, 1]);
      json.nodes[2].extensions = { KHR_node_visibility: { visible: true } };
      json.extensionsUsed.push('KHR_node_visibility');
      const weights = add('SCALAR', Uint8Array.of(0, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 0), {
        normalized: true,
      });
      json.animations = [
        animation('Blink', [
          [
            pointer('/nodes/2/extensions/KHR_node_visibility/visible'),
            times,
            add('SCALAR', Uint8Array.of(1, 0)),
            'STEP',
          ],
          [{ node: 2, path: 'weights' }, times, weights, 'CUBICSPLINE'],
        ]),
      ];
    });
    const file = await patch(path, [trimming(0, 1, { frameRate: 4, resample: true })]);
    expect(keysAt(file, 0)[1]).toEqual([1, 1, 1, 1, 0]);
    expect(file.json.accessors[file.json.animations[0].samplers[0].output].componentType).toBe(5121);
    const smooth = [0, 0.15625, 0.5, 0.84375, 1];
    expect(keysAt(file, 1)[1]).toEqual(
      near(
        smooth.flatMap((weight) => [weight, 1 - weight]),
        5,
      ),
    );
  });

  test('keeps the shape of cubic and stepped tracks, by three.js', async () => {
    const path = build((add) => {
      const times = add('SCALAR', [0, 1, 2]);
      const cubic = add(
        'VEC3',
        [0, 0, 0, 0, 0, 0, 5, 0, 0, -3, 1, 0, 1, 1, 0, 2, -4, 0, 0, 0, 1, 0, 2, 0, 0, 0, 0],
      );
      return {
        scenes: [{ nodes: [0, 1] }],
        nodes: [{}, {}],
        animations: [
          animation('Shapes', [
            [{ node: 0, path: 'translation' }, times, cubic, 'CUBICSPLINE'],
            [{ node: 1, path: 'translation' }, times, add('VEC3', [1, 0, 0, 2, 0, 0, 3, 0, 0]), 'STEP'],
          ]),
        ],
      };
    });
    const before = (await loadOracle(path)).clip(0);
    const after = (await loadOracle((await patch(path, [trimming(0.4, 1.7)])).path)).clip(0);
    for (const time of [0, 0.2, 0.59, 0.61, 1, 1.3])
      for (const node of [0, 1])
        expect(
          after
            .pose(time)(node)
            .position.distanceTo(before.pose(time + 0.4)(node).position),
        ).toBeLessThan(1e-5);
  });

  test.each<[string, any, RegExp]>([
    [
      'an unknown channel',
      (clip) => (clip.channels[2].target = { path: 'volume' }),
      /"Talk" has a channel of the unknown kind "volume"/,
    ],
    [
      'an unknown extension',
      (clip) => (clip.extensions = { STUDIO_events: { at: 0.5 } }),
      /unknown extension STUDIO_events/,
    ],
    ['a broken channel', (clip) => (clip.samplers[2].input = 99), /baseColorFactor refers to accessor 99/],
  ])('is refused by name for %s, which other edits keep', async (_, edit, message) => {
    const path = buildFace('face.glb', (json) => edit(json.animations[0]));
    await expect(patch(path, [trimming(0, 1)])).rejects.toThrow(message);
    const before = readGltfFile(path).json.animations;
    const { json } = await patch(path, [
      { kind: 'set-markers', clip: 0, markers: [{ name: 'M', seconds: 0 }] },
    ]);
    expect(json.animations).toMatchObject(before);
  });

  test.each(['face.glb', 'face.gltf'])('done over and over does not grow %s', async (name) => {
    const path = buildFace(name);
    const sizes = [];
    for (let run = 0; run < 5; run++)
      sizes.push(statSync((await patch(path, [trimming(0, 1, { resample: true })])).path).size);
    expect(new Set(sizes.slice(1)).size).toBe(1);
  });
});

test('a removed track takes its sampler and its bytes along', async () => {
  const file = await patch(buildFace(), [
    { kind: 'remove-tracks', clip: 0, tracks: [{ bone: 0, channel: 'translation' }] },
  ]);
  expect((await open(file.path)).clips[0].tracks).toEqual([]);
  expect(file.json.animations[0].samplers).toHaveLength(2);
  expect(keysAt(file, 0)).toEqual([
    [0, 1, 2],
    [0, 1, 1, 0, 0, 0.5],
  ]);
  expectNoDeadData(file);
});

test('a clip of curves alone holds a bone at rest, since glTF needs a channel', async () => {
  const clip = { name: 'Curves', tracks: [], curves: [curve('A', [0, 3], [0, 1])] };
  const { path, notes } = await patch(buildFace(), [{ kind: 'add-clip', clip }]);
  expect(notes).toEqual([expect.stringContaining('holds "root" at rest')]);
  expect((await open(path)).clips[1]).toMatchObject({
    curves: clip.curves,
    tracks: [track(0, 'rotation', [0, 3], [0, 0, 0, 1, 0, 0, 0, 1])],
  });
});

test('changes apply in order, to clips and bones that earlier ones added, and only the last keys are stored', async () => {
  const bone = (name, parent) => ({
    kind: 'add-bones',
    bones: [{ name, parent, skin: 0, rest: { ...IDENTITY, translation: [1, 0, 0] } }],
  });
  const file = await patch(buildFace(), [
    bone('a', 1),
    {
      kind: 'add-clip',
      clip: { name: 'New', tracks: [track(3, 'translation', [0, 2], [9, 9, 9, 9, 9, 9])] },
    },
    bone('b', 3),
    { kind: 'replace-tracks', clip: 1, tracks: [track(4, 'translation', [0, 2], [0, 0, 0, 0, 2, 0])] },
    { kind: 'remove-tracks', clip: 1, tracks: [{ bone: 3, channel: 'translation' }] },
    trimming(1, 2, { clip: 1 }),
  ]);
  expect((await loadOracle(file.path)).clip('New').pose(0.5)('b').position.toArray()).toEqual(
    near([1, 2.5, 0], 5),
  );
  // The head is bound 0.5 higher than it rests, and takes the new bones along.
  expect((await open(file.path)).skeleton.find(({ name }) => name === 'b').bind.translation).toEqual(
    near([2, 1.5, 0], 5),
  );
  expectNoDeadData(file);
});

test('keys that glTF forbids are made to fit: equal times, a lone cubic key, and times before 0', async () => {
  const tracks = [
    track(0, 'translation', [-1, 0, 0, 1], [0, 0, 0, 1, 0, 0, 5, 0, 0, 6, 0, 0]),
    track(1, 'scale', [0], [0, 0, 0, 2, 2, 2, 0, 0, 0], 'cubic'),
  ];
  const clip = { name: 'Odd', tracks, markers: [{ name: 'M', seconds: 0 }] };
  const { path, notes } = await patch(buildFace(), [{ kind: 'add-clip', clip }]);
  const played = (await loadOracle(path)).clip('Odd');
  expect([0.5, 1.5].map((time) => played.pose(time)('root').position.x)).toEqual(near([0.5, 5.5], 5));
  expect(played.pose(0)('head').scale.x).toBe(2);
  expect((await open(path)).clips[1].markers[0].seconds).toBe(1);
  expect(notes).toEqual([expect.stringContaining('moved 1 s later')]);
});

describe('data that an unknown extension may use is never changed', () => {
  const replace = {
    kind: 'replace-tracks',
    clip: 0,
    tracks: [track(0, 'translation', [0, 3], [7, 7, 7, 8, 8, 8])],
  };
  const remove = { kind: 'remove-tracks', clip: 0, tracks: [{ bone: 0, channel: 'translation' }] };
  const holders = {
    'the root': (json, output) => (json.extensions = { STUDIO_x: { path: output } }),
    'a node, in a list': (json, output) =>
      (json.nodes[1].extensions = { STUDIO_x: { deep: [{ list: [output] }] } }),
    'a JSON pointer': (json, output) => (json.extensions = { STUDIO_x: { at: `/accessors/${output}` } }),
    extras: (json, output) => (json.nodes[1].extras = { trailAccessor: output }),
  };

  test.each(Object.keys(holders))('in %s', async (holder) => {
    for (const [changes, options] of [
      [[replace], {}],
      [[remove], {}],
      [[], { mesh: false, ownClips: false }],
    ] as any) {
      let output;
      const path = buildFace('face.glb', (json) => {
        json.extensionsUsed.push('STUDIO_x');
        holders[holder](json, (output = json.animations[0].samplers[0].output));
      });
      expect(numbersAt(await patch(path, changes, options), output)).toEqual([0, 0, 0, 0, 0, 4]);
    }
  });

  test("nor is a sampler that the animation's extension may use", async () => {
    const path = buildFace(
      'face.glb',
      (json) => (json.animations[0].extensions = { STUDIO_x: { sampler: 0 } }),
    );
    const file = await patch(path, [replace]);
    expect(numbersAt(file, file.json.animations[0].samplers[0].output)).toEqual([0, 0, 0, 0, 0, 4]);
    expect(keysAt(file, 0)[1]).toEqual([7, 7, 7, 8, 8, 8]);
  });

  test('nor are bytes that it addresses without a buffer view', async () => {
    const path = buildFace(
      'face.glb',
      (json) => (json.extensions = { STUDIO_x: { buffer: 0, byteOffset: 300 } }),
    );
    const [before] = readGltfFile(path).buffers;
    expect((await patch(path, [replace])).buffers[0].subarray(0, before.length).equals(before)).toBe(true);
  });
});

describeWithData('real files', () => {
  test.each(['RobotExpressive', 'mannequiny-meshopt'])(
    'a trimmed clip of %s plays as it did',
    async (name) => {
      const path = scratchCopy(sharedData(`rigs/${name}.glb`));
      const before = await loadOracle(path);
      const after = await loadOracle((await patch(path, [trimming(0.1, 0.3)])).path);
      for (const [clip, offset] of [
        [0, 0.1],
        [1, 0],
      ]) {
        const [was, is] = [before.clip(clip).pose(0.13 + offset), after.clip(clip).pose(0.13)];
        for (const node of before.names.keys())
          expect(degreesBetween(was(node).rotation, is(node).rotation)).toBeLessThan(0.02);
      }
    },
  );
});
