// Every tool gives a rig whose parts hang from the root the motion that it gives the same rig joined.
import { runOnTake } from '../../../bench/run-tool.js';
import { Analysis } from '../../../core/analysis/analysis.js';
import { joinRig } from '../../../core/humanoid/joined-rig.js';
import { extractControls } from '../../../core/solvers/leg/extract.js';
import { TOOLS } from '../../../core/tools/index.js';
import { mapKeys } from '../../support/clips.js';
import { retargeted, runner } from '../../support/takes.js';
import { FAMILIES } from '../humanoid/families.js';
import { about, bothSides, compare, onto, remake, spans, X } from '../humanoid/variants.js';

/** A run that slides, sinks, has a spike in one shin and a seam in its spine, so that each repair has work. */
const FAULTY = [
  ['root', 'translation', ([x, y, z]) => [x, y, 1.12 * z]],
  ['pelvis', 'translation', ([x, y, z]) => [x, y - 0.06, z]],
  ['thigh_l', 'rotation', (key, time) => (Math.abs(time - 0.3) < 0.01 ? about(X, 80).toArray() : key)],
  [
    'upperarm_r',
    'rotation',
    (key, time) =>
      about(X, 15 * time)
        .multiply(about(X, 0).fromArray(key))
        .toArray(),
  ],
].reduce(
  (take, [bone, channel, change]) => mapKeys(take, bone, channel, change),
  runner({ rootMotion: true }),
);

const underRoot = (...parts) => Object.fromEntries(bothSides(...parts).map((name) => [name, 'root']));
const HIERARCHIES = {
  'feet and hands under the root': underRoot('foot', 'hand'),
  'limbs beside the spine': underRoot('thigh', 'clavicle', 'upperarm'),
};
const BODY = [
  'root',
  'pelvis',
  'head',
  ...bothSides('thigh', 'calf', 'foot', 'ball', 'clavicle', 'upperarm', 'hand'),
];

const OPTIONS = {
  'root-motion': { mode: 'remove' },
  'close-loop': { loop: 'yes' },
  'hand-lock': { grip: 'whole-clip' },
  'leg-bake': { controls: { version: 1, pelvis: { offset: [0, -8, 0] }, left: { offset: [5, 5, 0] } } },
  trim: { frames: '3-15' },
  resample: { fps: 60 },
};

describe.each(Object.entries(HIERARCHIES))('%s', (_, parents) => {
  const [whole, loose] = [remake(FAULTY), remake(FAULTY, { parents })];

  test.each(TOOLS.map(({ id }) => id).filter((id) => id !== 'retarget'))('%s', async (id) => {
    const [wanted, made] = await Promise.all([whole, loose].map((take) => runOnTake(id, take, OPTIONS[id])));
    expect(made.isChanged).toBe(wanted.isChanged);
    const listFindings = ({ report }) => report.findings?.map(({ code, bone }) => `${code} ${bone}`).sort();
    expect(listFindings(made)).toEqual(listFindings(wanted));
    const { cm, degrees } = compare(wanted.take, made.take, BODY);
    expect(cm).toBeLessThan(0.05);
    expect(degrees).toBeLessThan(0.2);
  });

  test('retarget, as the source and as the target', () => {
    expect(compare(retargeted(whole, FAMILIES.UE5), retargeted(loose, FAMILIES.UE5)).cm).toBeLessThan(0.05);
    const source = onto(whole, FAMILIES.UE5);
    expect(compare(retargeted(source, whole), retargeted(source, loose), BODY).cm).toBeLessThan(0.05);
  });

  test('leg extract', () => {
    const [wanted, made] = [whole, loose].map((take) => extractControls(take, new Analysis(take).body));
    expect(made.left.pivots).toEqual(wanted.left.pivots);
    expect(Object.keys(made.left).sort()).toEqual(Object.keys(wanted.left).sort());
  });
});

test.each(['Rigify, as Blender exports it', 'Rigify, deforming bones only'])(
  'on %s, the face stays on the head',
  (name) => {
    const made = retargeted(runner({ rootMotion: true }), FAMILIES[name]);
    for (const [from, to] of [
      ['DEF-spine.006', 'DEF-forehead.L'],
      ['DEF-spine', 'DEF-thigh.R'],
      ['DEF-spine.003', 'DEF-shoulder.L'],
    ]) {
      const lengths = spans(made, from, to).map((span) => span.length());
      expect(Math.max(...lengths) - Math.min(...lengths)).toBeLessThan(1e-4);
    }
    expect(joinRig(joinRig(FAMILIES[name]).rig)).toBeUndefined();
  },
);

test('an ordinary hierarchy is left as it is', () => {
  const loose = Object.keys(FAMILIES).filter((name) => joinRig(FAMILIES[name]));
  expect(loose).toEqual([
    'Rigify, as Blender exports it',
    'Rigify, deforming bones only',
    'feet and hands under the root',
    'MikuMikuDance',
  ]);
});
