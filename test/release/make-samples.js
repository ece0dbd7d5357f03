// Writes samples/: generated inputs, and what a release stores when it is run on them.
// Usage: node test/release/make-samples.js <built checkout of the release>
import { Document, NodeIO } from '@gltf-transform/core';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findPython } from '../../scripts/python.js';

const release = resolve(process.argv[2]);
const here = fileURLToPath(new URL('.', import.meta.url));
const RATE = 30;
const TIMES = Array.from({ length: RATE + 1 }, (_, frame) => frame / RATE);
const round = (value) => Number(value.toFixed(5));

/** Centimetres, Y up, facing +Z. The columns are the mannequin's name, Mixamo's, the parent and the offset. */
const BODY = [
  ['root', 'Root', null, [0, 0, 0]],
  ['pelvis', 'Hips', 'root', [0, 96, 0]],
  ['spine_01', 'Spine', 'pelvis', [0, 12, 0]],
  ['spine_02', 'Spine1', 'spine_01', [0, 20, 0]],
  ['neck_01', 'Neck', 'spine_02', [0, 24, 0]],
  ['head', 'Head', 'neck_01', [0, 10, 0]],
  ...[
    ['l', 'Left', 1],
    ['r', 'Right', -1],
  ].flatMap(([s, side, x]) => [
    [`clavicle_${s}`, `${side}Shoulder`, 'spine_02', [4 * x, 18, 0]],
    [`upperarm_${s}`, `${side}Arm`, `clavicle_${s}`, [14 * x, 0, 0]],
    [`lowerarm_${s}`, `${side}ForeArm`, `upperarm_${s}`, [18 * x, -22, -1]],
    [`hand_${s}`, `${side}Hand`, `lowerarm_${s}`, [16 * x, -20, 3]],
    [`thigh_${s}`, `${side}UpLeg`, 'pelvis', [10 * x, -4, 0]],
    [`calf_${s}`, `${side}Leg`, `thigh_${s}`, [0, -42, 2]],
    [`foot_${s}`, `${side}Foot`, `calf_${s}`, [0, -42, -2]],
    [`ball_${s}`, `${side}ToeBase`, `foot_${s}`, [0, -6, 14]],
  ]),
];
const IK_BONES = [
  ['ik_foot_root', '', 'root', [0, 0, 0]],
  ['ik_foot_l', '', 'ik_foot_root', [10, 8, 0]],
  ['ik_foot_r', '', 'ik_foot_root', [-10, 8, 0]],
  ['ik_hand_root', '', 'root', [0, 0, 0]],
  ['ik_hand_gun', '', 'ik_hand_root', [-52, 104, 2]],
  ['ik_hand_l', '', 'ik_hand_gun', [104, 0, 0]],
  ['ik_hand_r', '', 'ik_hand_gun', [0, 0, 0]],
];

/** One cycle a second. Rotations are radians about X. Planted feet are still when the root goes 100 cm/s. */
function walkAt(time, { speed = 100, frozenLegs = false } = {}) {
  const [translations, angles] = [{ root: [0, 0, speed * time], pelvis: [0, 88, 0] }, {}];
  for (const [side, delay] of Object.entries({ l: 0, r: 0.5 })) {
    const phase = (time + delay + 0.1) % 1;
    const swing = Math.max(0, (phase - 0.6) / 0.4);
    const ahead = 30 - 100 * phase + 100 * swing ** 2 * (3 - 2 * swing);
    const down = 76 - 14 * Math.sin(Math.PI * swing) ** 2;
    const lean = Math.atan2(ahead, down);
    const bend = Math.acos(Math.hypot(ahead, down) / (2 * Math.hypot(42, 2))) - Math.atan2(2, 42);
    angles[`upperarm_${side}`] = ahead / 100;
    if (frozenLegs) continue;
    angles[`thigh_${side}`] = -lean - bend;
    angles[`calf_${side}`] = 2 * bend;
    angles[`foot_${side}`] = lean - bend;
  }
  return { translations, angles };
}

async function glb(bones, { rename = ([name]) => name, size = 1, ...walk } = {}) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, values, Type = Float32Array) =>
    document.createAccessor().setType(type).setArray(Type.from(values.flat())).setBuffer(buffer);
  const metres = (vector) => vector.map((cm) => (size * cm) / 100);
  const [scene, skin, clip] = [
    document.createScene(),
    document.createSkin(),
    document.createAnimation('Walk'),
  ];
  const [nodes, positions, poses] = [{}, {}, TIMES.map((time) => walkAt(time, walk))];
  const times = accessor('SCALAR', TIMES);
  const key = (node, path, output) => {
    const sampler = document.createAnimationSampler().setInput(times).setOutput(output);
    const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path);
    clip.addSampler(sampler).addChannel(channel.setSampler(sampler));
  };
  for (const bone of bones) {
    const [name, , parent, offset] = bone;
    const node = (nodes[name] = document.createNode(rename(bone)).setTranslation(metres(offset)));
    positions[name] = metres(offset).map((value, axis) => value + (positions[parent]?.[axis] ?? 0));
    (nodes[parent] ?? scene).addChild(node);
    skin.addJoint(node);
    if (name in poses[0].translations)
      key(
        node,
        'translation',
        accessor(
          'VEC3',
          poses.map((pose) => metres(pose.translations[name])),
        ),
      );
    if (name in poses[0].angles) {
      const halves = poses.map((pose) => pose.angles[name] / 2);
      key(
        node,
        'rotation',
        accessor(
          'VEC4',
          halves.map((half) => [Math.sin(half), 0, 0, Math.cos(half)]),
        ),
      );
    }
  }
  const inverses = Object.values(positions).map(([x, y, z]) => [
    1,
    0,
    0,
    0,
    0,
    1,
    0,
    0,
    0,
    0,
    1,
    0,
    -x,
    -y,
    -z,
    1,
  ]);
  skin.setInverseBindMatrices(accessor('MAT4', inverses));
  const triangle = document
    .createPrimitive()
    .setAttribute(
      'POSITION',
      accessor(
        'VEC3',
        [
          [-20, 0, 0],
          [20, 0, 0],
          [0, 175, 0],
        ].map(metres),
      ),
    )
    .setAttribute('JOINTS_0', accessor('VEC4', Array(3).fill([1, 0, 0, 0]), Uint8Array))
    .setAttribute('WEIGHTS_0', accessor('VEC4', Array(3).fill([1, 0, 0, 0])));
  scene.addChild(
    document.createNode('Body').setSkin(skin).setMesh(document.createMesh().addPrimitive(triangle)),
  );
  document.getRoot().setDefaultScene(scene);
  return new NodeIO().writeBinary(document);
}

/** Its zero pose sits with its legs out, so that the rig has no standing pose of its own. */
function bvh(walk) {
  const zeroPose = { thigh: -1.6, calf: -1.6, foot: -0.6, ball: -0.6 };
  const zeroAngle = (name) => zeroPose[name?.split('_')[0]] ?? 0;
  const order = [];
  const joint = ([name, , parent, [x, y, z]]) => {
    order.push([name, parent]);
    const [cos, sin] = [Math.cos(zeroAngle(parent)), Math.sin(zeroAngle(parent))];
    const children = BODY.filter((bone) => bone[2] === name).flatMap(joint);
    const endSite = [0, -5 * Math.sin(zeroAngle(name)), 5 * Math.cos(zeroAngle(name))];
    const moves = name in walkAt(0).translations;
    return [
      `${parent ? 'JOINT' : 'ROOT'} ${name}`,
      '{',
      `OFFSET ${[x, y * cos - z * sin, y * sin + z * cos].map(round).join(' ')}`,
      `CHANNELS ${moves ? '6 Xposition Yposition Zposition' : '3'} Zrotation Xrotation Yrotation`,
      ...(children.length > 0 ? children : ['End Site', '{', `OFFSET ${endSite.map(round).join(' ')}`, '}']),
      '}',
    ];
  };
  const hierarchy = joint(BODY[0]);
  const frames = TIMES.map((time) => walkAt(time, walk)).map(({ translations, angles }) =>
    order.flatMap(([name, parent]) => {
      // Frozen feet are on tiptoe, so that only a controls file's `stance` can say how the rig stands.
      const pointed = (walk?.frozenLegs && { foot: 0.3, ball: -0.3 }[name.split('_')[0]]) || 0;
      const angle = (angles[name] ?? pointed) + zeroAngle(parent) - zeroAngle(name);
      return [...(translations[name] ?? []), 0, (angle * 180) / Math.PI, 0].map(round);
    }),
  );
  const motion = [`Frames: ${TIMES.length}`, `Frame Time: ${(1 / RATE).toFixed(7)}`];
  return ['HIERARCHY', ...hierarchy, 'MOTION', ...motion, ...frames.map((frame) => frame.join(' ')), ''].join(
    '\n',
  );
}

function fbx(bones, walk) {
  const SECOND = 46186158000;
  const poses = TIMES.map((time) => walkAt(time, walk));
  const array = (name, values) => `\t\t${name}: *${values.length} {\n\t\t\ta: ${values.join(',')}\n\t\t}\n`;
  const properties = (...rows) =>
    `\t\tProperties70:  {\n${rows.map((row) => `\t\t\tP: ${row}\n`).join('')}\t\t}\n`;
  const [objects, links, ids] = [[], [], {}];
  const add = (kind, label, body, parent, property) => {
    const id = 1000 + objects.length;
    objects.push(`\t${kind}: ${id}, ${label} {\n${body}\t}\n`);
    if (parent !== undefined) link(id, parent, property);
    return id;
  };
  const link = (id, parent, property) =>
    links.push(property ? `\tC: "OP",${id},${parent}, "${property}"\n` : `\tC: "OO",${id},${parent}\n`);
  const stack = add(
    'AnimationStack',
    '"AnimStack::Walk", ""',
    properties(`"LocalStop", "KTime", "Time", "",${SECOND}`),
  );
  const layer = add('AnimationLayer', '"AnimLayer::Base", ""', '', stack);
  const key = (bone, property, vectors) => {
    const node = add('AnimationCurveNode', `"AnimCurveNode::${property[4]}", ""`, '', layer);
    link(node, bone, property);
    [...'XYZ'].forEach((letter, axis) => {
      const body =
        array(
          'KeyTime',
          TIMES.map((time) => Math.round(time * SECOND)),
        ) +
        array(
          'KeyValueFloat',
          vectors.map((vector) => round(vector[axis])),
        ) +
        array('KeyAttrFlags', [4]) +
        array('KeyAttrDataFloat', [0, 0, 0, 0]) +
        array('KeyAttrRefCount', [TIMES.length]);
      add('AnimationCurve', '"AnimCurve::", ""', `\t\tKeyVer: 4009\n${body}`, node, `d|${letter}`);
    });
  };
  for (const [name, , parent, offset] of bones) {
    const body = properties(`"Lcl Translation", "Lcl Translation", "", "A",${offset}`);
    const id = (ids[name] = add('Model', `"Model::${name}", "LimbNode"`, body, ids[parent] ?? 0));
    add('NodeAttribute', '"NodeAttribute::", "LimbNode"', '\t\tTypeFlags: "Skeleton"\n', id);
    if (name in poses[0].translations)
      key(
        id,
        'Lcl Translation',
        poses.map((pose) => pose.translations[name]),
      );
    if (name in poses[0].angles)
      key(
        id,
        'Lcl Rotation',
        poses.map((pose) => [(pose.angles[name] * 180) / Math.PI, 0, 0]),
      );
  }
  const settings = properties(
    '"UpAxis", "int", "Integer", "",1',
    '"UnitScaleFactor", "double", "Number", "",1',
    '"TimeMode", "enum", "", "",6',
  );
  return (
    '; FBX 7.4.0 project file\nFBXHeaderExtension:  {\n\tFBXHeaderVersion: 1003\n\tFBXVersion: 7400\n}\n' +
    `GlobalSettings:  {\n${settings}}\nObjects:  {\n${objects.join('')}}\nConnections:  {\n${links.join('')}}\n`
  );
}

/** The walk as the bridge takes it. */
function take(bones, walk) {
  const poses = TIMES.map((time) => walkAt(time, walk));
  const rest = { rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  const indexOf = (name) => bones.findIndex((bone) => bone[0] === name);
  const tracks = bones
    .filter(([name]) => name in poses[0].angles || name in poses[0].translations)
    .map(([bone, , , offset]) => ({
      bone,
      translation: poses.flatMap((pose) => (pose.translations[bone] ?? offset).map(round)),
      rotation: poses
        .map((pose) => (pose.angles[bone] ?? 0) / 2)
        .flatMap((half) => [Math.sin(half), 0, 0, Math.cos(half)]),
      scale: poses.flatMap(() => rest.scale),
    }));
  return JSON.stringify({
    fingerprint: 'walk-1',
    space: { up: 'y', handedness: 'right', cmPerUnit: 1, scaling: 'matrix' },
    skeleton: bones.map(([name, , parent, translation]) => ({
      name,
      parent: indexOf(parent),
      translation,
      ...rest,
    })),
    clip: { name: 'Walk', frameRate: RATE, keyCount: TIMES.length, tracks },
  });
}

const MANNEQUIN = [...BODY, ...IK_BONES];
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const inputs = {
  'walk.glb': await glb(MANNEQUIN),
  'slide.glb': await glb(MANNEQUIN, { speed: 110 }),
  'frozen.glb': await glb(MANNEQUIN, { frozenLegs: true }),
  'hero.glb': await glb(BODY, { rename: (bone) => bone[1], size: 1.1 }),
  'numbered.glb': await glb(BODY, { rename: (bone) => `j${BODY.indexOf(bone)}` }),
  'capture.bvh': bvh(),
  'frozen-capture.bvh': bvh({ frozenLegs: true }),
  'export.fbx': fbx(MANNEQUIN, { speed: 110 }),
  'take.json': take(MANNEQUIN, { speed: 110 }),
};
/** The formats that people write by hand, with each field and the liberties that the release allows. */
const handWritten = {
  'rules.json': json({
    version: 1,
    rules: [
      { bone: 'ik_foot_l', driver: 'foot_r' },
      { bone: 'ik_foot_r', driver: 'ball_r', keepOffset: true },
      { bone: 'ik_hand_gun', driver: 'head', follow: 'position' },
    ],
  }),
  'rules-utf16.json': Buffer.from(
    '\ufeff// A bare list\r\n[{ "Bone": "ik_foot_l", "DRIVER": "foot_r", },]\r\n',
    'utf16le',
  ),
  'map.json': json({
    version: 1,
    bones: {
      ...{ root: 'j0', hips: 'j1', spine: ['j2', 'j3'], neck: ['j4'], head: 'j5', leftThumb: [] },
      ...Object.fromEntries(
        ['left', 'right'].flatMap((side, half) =>
          ['Clavicle', 'UpperArm', 'LowerArm', 'Hand', 'UpperLeg', 'LowerLeg', 'Foot', 'Toes'].map(
            (role, index) => [side + role, `j${6 + 8 * half + index}`],
          ),
        ),
      ),
      leftClavicle: null,
    },
  }),
  'legs-by-hand.json': json({
    version: 1,
    clip: 'Walk',
    pelvis: { offset: [0, -4, 0] },
    left: { roll: 20, twist: 10, pivots: { ball: [0, -8, 14] } },
    right: {
      offset: {
        interpolation: 'smooth',
        keys: [
          [0, [0, 0, 0]],
          [0.5, [0, 12, 5]],
          [1, [0, 0, 0]],
        ],
      },
    },
  }),
};

const work = mkdtempSync(join(tmpdir(), 'takeforge-samples-'));
const env = { ...process.env, TAKEFORGE_HOME: join(work, 'home'), TAKEFORGE_NODE: process.execPath };
const takeforge = (line) =>
  execFileSync(process.execPath, [join(release, 'dist/takeforge.js'), ...line.split(' ')], {
    cwd: work,
    env,
  });
const stored = join(here, 'samples', 'stored');
for (const [folder, files] of Object.entries({ inputs, stored: handWritten })) {
  rmSync(join(here, 'samples', folder), { recursive: true, force: true });
  mkdirSync(join(here, 'samples', folder), { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(here, 'samples', folder, name), content);
    writeFileSync(join(work, name), content);
  }
}

takeforge('retarget walk.glb --to hero.glb --name Stroll --out provenance.glb --save-map saved-map.json');
takeforge('add-ik-bones hero.glb --out driver-marks.glb');
takeforge('leg extract walk.glb --out legs.json');
takeforge('leg extract capture.bvh --out legs-with-stance.json');
takeforge('leg bake walk.glb --controls legs-by-hand.json --out legs-by-hand-baked.glb');
// Two writes over one file, so that the store holds a chain of copies.
cpSync(join(work, 'walk.glb'), join(work, 'written-twice.glb'));
takeforge('sync-ik written-twice.glb --no-hands');
takeforge('sync-ik written-twice.glb');
for (const name of readdirSync(work).filter((name) => !(name in inputs || name in handWritten)))
  cpSync(join(work, name), join(stored, name), { recursive: true });
rmSync(work, { recursive: true });

const SAVE_PANELS = `
import shutil, sys, stage, support
test = support.EditorTest()
test.setUp()
test.walk()
tall = stage.add_skeleton("/Game/SK_Tall", support.mannequin_bones(1.2))
for tool, answers in {
    "Sync IK Bones": [{"include_hands": False, "only_parked": True, "preview": True}, support.NO],
    "Foot Lock": [{"stretch": True}],
    "Retarget": [{"target_skeleton": tall, "foot_lock": False, "sync_ik_bones": False}],
}.items():
    stage.click(stage.MAIN, f"Review > {tool}", ["/Game/Takes/Walk"], answers)
shutil.copy(test.project / "Saved/Config/TakeForge.json", sys.argv[1])
test.doCleanups()
`;
execFileSync(findPython(), ['-B', '-c', SAVE_PANELS, join(stored, 'panel-settings.json')], {
  cwd: join(release, 'test/ue_plugin'),
  env,
});

/** Each schema's field names and enumerated values, without its wording. */
const vocabulary = (node) =>
  typeof node !== 'object' || node === null
    ? []
    : [
        ...Object.keys(node.properties ?? {}),
        ...(node.enum ?? []),
        ...Object.values(node).flatMap(vocabulary),
      ];
const schemas = readdirSync(join(release, 'schemas'))
  .filter((name) => name.endsWith('.schema.json'))
  .map((name) => [
    name,
    [...new Set(vocabulary(JSON.parse(readFileSync(join(release, 'schemas', name)))))].join(' '),
  ]);
writeFileSync(join(here, 'samples', 'schemas.json'), json(Object.fromEntries(schemas)));
