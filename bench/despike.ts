// Pops are put into artists' clips, and what Despike makes of them is compared with the clean clip.
import { rotationAt } from '../core/animation/motion.js';
import { Playback } from '../core/animation/playback.js';
import type { Take } from '../core/animation/take.js';
import { SIDES } from '../core/humanoid/body.js';
import { labelBones } from '../core/humanoid/names.js';
import * as quat from '../core/math/quat.js';
import { toDegrees } from '../core/math/scalar.js';
import * as vec3 from '../core/math/vec3.js';
import * as code from '../core/tools/despike/run.js';
import { DESPIKE } from '../core/tools/despike/tool.js';
import { Fixture } from './check/fixture.js';
import { jump } from './check/motion-faults.js';
import { seeded } from './random.js';
import { sampleTakes, tallyRepair } from './repairs.js';
import type { Row } from './row.js';
import { applyTool } from './run-tool.js';
import { Tally } from './tally.js';

const KINDS = [
  { name: 'a pop of one frame', frames: 1 },
  { name: 'a pop of two frames', frames: 2 },
  { name: 'an offset of five frames', frames: 5 },
  { name: 'a twist flip of eight frames', frames: 8, isFlip: true },
];

export async function run(folder?: string): Promise<Row[]> {
  if (folder === undefined) return [{ measure: 'despike', value: 'skipped: give a folder of clips' }];
  return measure(await sampleTakes(folder, 100));
}

function measure(takes: readonly Take[]): Row[] {
  const [tally, random] = [new Tally(), seeded(1)];
  for (const take of takes) {
    const isClean = !applyTool(DESPIKE, code, take).isChanged;
    tally.add('clips as they came that are left alone', isClean, take.clip.name);
    if (!isClean) continue;
    const fixture = new Fixture(take, random);
    for (const kind of KINDS) injectPop(fixture, kind, tally);
    const { take: broken, note } = jump(fixture)!;
    tallyRepair(tally, [DESPIKE, code], [take, broken], `${take.clip.name} ${note}`);
  }
  return tally.rows();
}

function injectPop(fixture: Fixture, { name, frames, isFlip }: (typeof KINDS)[number], tally: Tally): void {
  const { take, body, playback, last } = fixture;
  const limbs = SIDES.flatMap((side) => {
    const { hip, knee, ankle } = body.legs[side];
    const { shoulder, elbow, wrist } = body.arms[side] ?? body.arms.right!;
    return [hip, knee, ankle, shoulder, elbow ?? shoulder, wrist ?? shoulder];
  });
  const twists = labelBones(take.skeleton).flatMap(({ isTwist }, bone) => (isTwist ? bone : []));
  const bone = fixture.pick(isFlip ? twists : [...limbs, ...body.spine]);
  if (bone === undefined) return;
  const first = Math.round(fixture.between(3, last - frames - 2));
  const isPopped = (frame: number): boolean => frame >= first && frame < first + frames;
  const [axis, degrees] = isFlip ? [vec3.X, 180] : [fixture.direction(), 30 * 3 ** fixture.random()];
  const broken = fixture.rotated(bone, axis, (frame) => (isPopped(frame) ? degrees : 0));
  const repaired = applyTool(DESPIKE, code, broken).take;

  const [clean, mended] = [playback, Playback.of(repaired, playback.times)].map((each) => each.local(bone));
  const errors = Array.from(playback.times, (_, frame) =>
    toDegrees(quat.angle(rotationAt(clean, frame), rotationAt(mended, frame))),
  );
  const worst = Math.max(...errors);
  const detail = `${take.clip.name} ${take.skeleton[bone].name} ${first} of ${last}, ${degrees.toFixed(0)}° to ${worst.toFixed(1)}°`;
  tally.add(`${name} comes back within 3°`, worst <= 3, detail);
  tally.add(
    'no other frame changes',
    errors.every((error, frame) => isPopped(frame) || error < 0.001),
    detail,
  );
}
