// Small, sound inputs that use as much of each format as its reader knows. All have parked IK bones.
import { NodeIO } from '@gltf-transform/core';
import { FIGURE } from '../../bridge/demo/figure.js';
import { runCycle } from '../../bridge/demo/run-cycle.js';
import { runnerGlb } from '../../bridge/demo/runner.js';
import { tracksToWire } from '../../bridge/wire/edits.js';
import { custom, FbxBuilder, list } from '../bridge/formats/fbx/builder.js';

const SHORT = { seconds: 0.1, frameRate: 30, rootMotion: true };
const inCm = ({ translation }) => translation.map((metres) => Math.round(metres * 100));

/** The runner's JSON and buffer, with its mesh cut down and a second clip of every kind of sampler. */
export async function gltfSample() {
  const io = new NodeIO();
  const document = await io.readBinary(await runnerGlb(SHORT));
  const root = document.getRoot();
  const [surface] = root.listMeshes()[0].listPrimitives();
  for (const attribute of surface.listAttributes())
    attribute.setArray(attribute.getArray().slice(0, 3 * attribute.getElementSize()));
  surface.getIndices().setArray(Uint16Array.of(0, 1, 2));

  const accessor = (type, array) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(root.listBuffers()[0]);
  const times = accessor('SCALAR', Float32Array.of(0.1, 0.3));
  const odd = document.createAnimation('Odd');
  for (const [name, path, interpolation, output] of [
    [
      'pelvis',
      'translation',
      'CUBICSPLINE',
      accessor(
        'VEC3',
        new Float32Array(18).map((_, at) => at / 9),
      ),
    ],
    [
      'thigh_l',
      'rotation',
      'LINEAR',
      accessor('VEC4', Int16Array.of(0, 0, 0, 32767, 23170, 0, 0, 23170)).setNormalized(true),
    ],
    ['calf_l', 'scale', 'STEP', accessor('VEC3', Float32Array.of(1, 1, 1, 1, 2, 1))],
    [
      'ik_foot_l',
      'translation',
      'LINEAR',
      accessor('VEC3', Float32Array.of(0, 0, 0, 0, 0.1, 0)).setSparse(true),
    ],
  ]) {
    const sampler = document
      .createAnimationSampler()
      .setInput(times)
      .setOutput(output)
      .setInterpolation(interpolation);
    const node = root.listNodes().find((each) => each.getName() === name);
    odd
      .addSampler(sampler)
      .addChannel(
        document.createAnimationChannel().setSampler(sampler).setTargetNode(node).setTargetPath(path),
      );
  }
  const { json, resources } = await io.writeJSON(document);
  const head = json.nodes.findIndex(({ name }) => name === 'head');
  json.nodes[head].children = [
    json.nodes.push({ name: 'hat', matrix: [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0.2, 0, 1] }) - 1,
  ];
  json.extensionsUsed = ['VRMC_vrm'];
  json.extensions = { VRMC_vrm: { humanoid: { humanBones: { head: { node: head } } } } };
  delete json.buffers[0].uri;
  return { json, binary: Buffer.from(Object.values(resources)[0]) };
}

export function fbxSample(version) {
  const fbx = new FbxBuilder(
    { UpAxis: 1, FrontAxis: 2, FrontAxisSign: 1, UnitScaleFactor: 1, TimeMode: 6 },
    version,
  );
  const ids = {};
  for (const { name, parent, rest } of FIGURE) {
    const placement = { 'Lcl Translation': inCm(rest), InheritType: parent % 3 };
    const extras = name === 'thigh_l' && {
      PreRotation: [0, 9, 0],
      RotationPivot: [1, 0, 2],
      RotationOrder: 4,
      Lock: custom(0),
      'Lcl Scaling': [1, 2, 1],
    };
    ids[name] = fbx.model(name, ids[FIGURE[parent]?.name], { ...placement, ...extras });
  }
  const matrix = list('d', [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 95, 0, 1]);
  const mesh = fbx.object('Geometry', '', 'Mesh', {}, [
    ['Vertices', [list('d', [0, 0, 0, 0, 0, 5, 30, 10, 5])]],
    ['PolygonVertexIndex', [list('i', [0, 1, ~2])]],
  ]);
  const cluster = fbx.object('Deformer', '', 'Cluster', {}, [
    ['Indexes', [list('i', [0, 2])]],
    ['Weights', [list('d', [1, 0.5])]],
    ['Transform', [matrix]],
    ['TransformLink', [matrix]],
  ]);
  const skin = fbx.connect(
    fbx.object('Deformer', '', 'Skin'),
    fbx.connect(mesh, fbx.model('body', 0n, {}, 'Mesh')),
  );
  fbx.connect(ids.pelvis, fbx.connect(cluster, skin));
  const curve = (flags, fields = []) => ({
    times: [0, 0.1, 0.25],
    values: [1, 3, 2],
    flags,
    data: [2, -1, 0, 0],
    fields,
  });
  const repeating = [
    [
      'Post-Extrapolation',
      [],
      [
        ['Type', ['M']],
        ['Repetition', [2]],
      ],
    ],
  ];
  const base = fbx.take('Run', [0, 0.2]);
  fbx.animate(base, ids.pelvis, 'Lcl Translation', { X: curve(0x4, repeating), Z: curve(0x6108) });
  fbx.animate(base, ids.thigh_l, 'Lcl Rotation', { X: curve(0x3000408), Y: curve(0x208) });
  fbx.animate(fbx.layer(base.stack, { Weight: 50, BlendMode: 2 }), ids.calf_l, 'Lcl Scaling', {
    Y: curve(0x2),
  });
  fbx.animate(base, ids.thigh_l, 'Lock', { Lock: curve(0x2) });
  fbx.animate(base, ids.ik_foot_l, 'Lcl Translation', { X: curve(0x4) }, { X: 0, Y: 0, Z: 0 });
  fbx.animate(fbx.take('Nod'), ids.head, 'Lcl Rotation', { X: curve(0x108) });
  return fbx;
}

export function bvhSample() {
  const joint = (bone) => {
    const { name, parent, rest } = FIGURE[bone];
    const children = FIGURE.flatMap((each, index) => (each.parent === bone ? joint(index) : []));
    const channels = parent < 0 ? '6 Xposition Yposition Zposition' : '3';
    return [
      `${parent < 0 ? 'ROOT' : 'JOINT'} ${name}\n{\nOFFSET ${inCm(rest).join(' ')}`,
      `CHANNELS ${channels} Zrotation Xrotation Yrotation`,
      children.join('\n') || 'End Site\n{\nOFFSET 0 0 5.5\n}',
      '}',
    ].join('\n');
  };
  const frame = (time) =>
    Array.from({ length: 3 * FIGURE.length + 3 }, (_, column) =>
      (20 * Math.sin(time + column)).toFixed(1),
    ).join(' ');
  return `HIERARCHY\n${joint(0)}\nMOTION\nFrames: 3\nFrame Time: 0.033333\n${[0, 1, 2].map(frame).join('\n')}\n`;
}

/** A sound body for each route that takes one. */
export function requestSamples() {
  const space = { up: 'y', handedness: 'right', cmPerUnit: 100, scaling: 'per-axis' };
  const clip = runCycle(SHORT);
  const { times } = clip.tracks[0];
  const tracks = tracksToWire(
    { space, skeleton: FIGURE, clip },
    clip.tracks.map(({ bone }) => bone),
    times,
  );
  const skeleton = FIGURE.map(({ name, parent, rest }) => ({ name, parent, ...rest }));
  const wireClip = {
    name: 'Run',
    frameRate: SHORT.frameRate,
    keyCount: times.length,
    tracks,
    earlierPieces: [],
  };
  const take = {
    fingerprint: 'f',
    space,
    keyPrecision: { cm: 0.01, degrees: 0.01 },
    skeleton,
    clip: wireClip,
  };
  const rules = [{ bone: 'ik_foot_l', driver: 'foot_l', follow: 'position', keepOffset: true }];
  const samples = [
    ['/v1/sync-ik', { take, options: { includeHands: true, onlyParked: true } }],
    ['/v1/sync-ik', { take, options: { rules } }],
    ['/v1/sync-ik/bones', { skeleton, options: { rules } }],
    ['/v1/verify', { take, expected: tracks.slice(0, 2) }],
    ['/v1/foot-lock', { take, options: { stretch: true } }],
    ['/v1/foot-lock/bones', { space, skeleton }],
    [
      '/v1/retarget',
      { take, target: { name: 'Twin', skeleton }, frameRate: 24, options: { rootMotion: 'extract' } },
    ],
    ['/v1/check', { take, options: { ignore: [] } }],
    ['/v1/parse', { format: 'follow-rules', base64: btoa(JSON.stringify(rules)) }],
    ['/v1/pieces', { tracks: tracks.slice(0, 2) }],
  ];
  // Through JSON, so that no two parts of a body are one object.
  return JSON.parse(JSON.stringify(samples));
}
