// Rifle and pistol clips are retargeted onto other builds, and each result's grips are compared with its source's.
import { Analysis } from '../core/analysis/analysis.js';
import { findGrips } from '../core/analysis/grips.js';
import { compareOffsets, findArms, measureOffset, traceArms, type ArmPoses } from '../core/analysis/hands.js';
import { Playback } from '../core/animation/playback.js';
import type { Rig, Take } from '../core/animation/take.js';
import { check } from '../core/checks/check.js';
import { SIDES } from '../core/humanoid/body.js';
import { median } from '../core/math/scalar.js';
import * as vec3 from '../core/math/vec3.js';
import { retarget } from '../core/tools/retarget/retarget.js';
import { listWarnings, sampleTakes } from './repairs.js';
import type { Row } from './row.js';
import { Tally } from './tally.js';

const ARMED = /^(?!.*_AO_).*(rifle|pistol|shotgun)[^\\/]*$/i;
const UNARMED = /(unarmed|A_Als_(Walk|Run|Turn|Jump|Land))[^\\/]*$/i;
/** What the shoulders' width and the arms' length are multiplied by. */
const BUILDS = [
  { shoulders: 1.6, arms: 1.2 },
  { shoulders: 0.6, arms: 1 },
  { shoulders: 1.2, arms: 0.8 },
];

export async function run(folder?: string): Promise<Row[]> {
  if (folder === undefined)
    return [{ measure: 'hand-lock', value: 'skipped: give a folder of rifle and pistol clips' }];
  return measure(await sampleTakes(folder, 60, ARMED), await sampleTakes(folder, 40, UNARMED));
}

function measure(armed: readonly Take[], unarmed: readonly Take[]): Row[] {
  const [tally, looseCm] = [new Tally(), [] as number[]];
  for (const take of unarmed)
    tally.add(
      'unarmed clips with no grip found',
      findGrips(new Analysis(take)).grips.length === 0,
      take.clip.name,
    );
  for (const take of armed) {
    const { name } = take.clip;
    const source = new Analysis(take);
    const holds = findGrips(source).grips.filter(({ kind }) => kind === 'hold');
    tally.add('armed clips with a hold found', holds.length > 0, name);
    tally.add(
      'armed clips that check does not flag',
      !check(take).findings.some(({ code }) => code === 'grip-drift'),
      name,
    );
    if (holds.length === 0) continue;
    const frames = holds.flatMap(({ first, end }) =>
      Array.from({ length: end - first }, (_, at) => first + at),
    );
    const trace = (made: Take): ArmPoses[] => {
      const { body } = new Analysis(made);
      return traceArms(Playback.of(made, source.playback.times), body, findArms(body)!);
    };
    const original = trace(take);
    for (const target of BUILDS.map((build) => rebuild(source, build))) {
      const [loose, locked] = [[], ['hand-lock'] as const].map((then) => ({
        ...target,
        fingerprint: '',
        clip: retarget(take, target, { then }).edits[0].clip,
      }));
      const [before, after] = [loose, locked].map(trace);
      const [looseGaps, gaps] = [before, after].map((poses) =>
        frames.map((at) =>
          compareOffsets(measureOffset(poses[at], 'right'), measureOffset(original[at], 'right')),
        ),
      );
      const [looseGap, gap] = [looseGaps, gaps].map(
        (each) => Math.max(...each.map(({ distance }) => distance)) * take.space.cmPerUnit,
      );
      const degrees = Math.max(...gaps.map((each) => each.degrees));
      looseCm.push(looseGap);
      tally.add(
        "retargets whose holds are within 0.5 cm and 2° of the source's",
        gap <= 0.5 && degrees <= 2,
        `${name} ${gap} ${degrees}`,
      );
      const known = listWarnings(loose);
      const added = listWarnings(locked).filter(
        (warning) => !known.includes(warning) && !warning.startsWith('ik-'),
      );
      tally.add(
        'retargets with no new warning, such as a pop',
        added.length === 0,
        `${name} ${added.join()}`,
      );
    }
  }
  return [
    ...tally.rows(),
    { measure: 'without Hand Lock, the median clip is off by', value: `${median(looseCm).toFixed(1)} cm` },
  ];
}

/** The same bones and axes, so that a hand's space means the same on both rigs. */
function rebuild({ take: { space, skeleton }, body }: Analysis, build: (typeof BUILDS)[number]): Rig {
  const arms = SIDES.map((side) => body.arms[side]!);
  const factorOf = (bone: number): number => {
    if (arms.some(({ shoulder }) => shoulder === bone)) return build.shoulders;
    return arms.some(({ elbow, wrist }) => elbow === bone || wrist === bone) ? build.arms : 1;
  };
  return {
    space,
    skeleton: skeleton.map(({ name, parent, kind, rest }, bone) => ({
      name,
      parent,
      kind,
      rest: { ...rest, translation: vec3.scale(rest.translation, factorOf(bone)) },
    })),
  };
}
