import { basename } from 'node:path';
import { selectTakes, type Asset } from '../../bridge/workspace/asset.js';
import type { Clip } from '../../core/animation/clip.js';
import type { Rig, Take } from '../../core/animation/take.js';
import { keyTimes, timeRange } from '../../core/animation/timeline.js';
import { describeBody } from '../../core/humanoid/describe.js';
import { onFloor } from '../../core/humanoid/reference-pose.js';
import { findContacts } from '../../core/analysis/contacts.js';
import { retarget } from '../../core/tools/retarget/retarget.js';
import { describeRigs } from '../../core/tools/retarget/describe-rigs.js';
import { planRetarget, type RetargetPlan } from '../../core/tools/retarget/plan.js';
import { transfer } from '../../core/tools/retarget/transfer.js';
import type { Row } from '../row.js';
import { degreesApart, jointGapCm, limbDirections, Tally } from './measures.js';
import { reposed } from './reposed.js';
import { clipFromThree, threeRetarget } from './three.js';

/** Slide this small, in cm/s, is the rounding of single-precision keys. */
const SLIDE_NOISE = 0.1;

export function accuracyRows(sources: readonly Asset[], targets: readonly Asset[]): Row[] {
  const [own, ownThree, same, sameThree, limbs, limbsThree, slide, slideSource, slideThree, excess, ik] =
    Array.from({ length: 11 }, () => new Tally());
  for (const source of sources) {
    const takes = selectTakes(source).filter(({ clip }) => clip.tracks.length > 0);
    const longest = takes.reduce((a, b) => (timeRange(b.clip).end > timeRange(a.clip).end ? b : a));
    for (const take of takes) {
      const name = `${basename(source.path)} ${take.clip.name}`;
      // three.js is slow enough that it is given only each file's longest clip.
      const hasPeer = take === longest;
      addGaps(take, source, name, own, hasPeer ? ownThree : undefined);
      addGaps(
        take,
        reposed(source, describeBody(take), take.index),
        name,
        same,
        hasPeer ? sameThree : undefined,
      );

      const times = keyTimes(take.clip.tracks);
      const first = planRetarget(...describeRigs(take, source, undefined));
      const wanted = limbDirections(first.source, take.clip, times);
      const { contacts, slide: before } = findContacts(
        take,
        onFloor(first.source.body, transfer(first, take.clip).floor),
      );
      for (const target of targets) {
        const pair = `${name} onto ${basename(target.path)}`;
        const plan = planRetarget(...describeRigs(take, target, undefined));
        const addAngles = (tally: Tally, clip: Clip): void =>
          degreesApart(wanted, limbDirections(plan.target, clip, times)).forEach((degrees) =>
            tally.add(degrees, pair),
          );
        const slideOf = (clip: Clip): number =>
          findContacts({ ...target, clip, contacts }, plan.target.body).slide.cmPerSecond;
        addAngles(limbs, transfer(plan, take.clip).clip);

        const { report, edits } = retarget(take, target);
        const [after, scaled] = [slideOf(edits[0].clip), before.cmPerSecond * report.scale];
        slide.add(after, pair);
        slideSource.add(scaled, pair);
        excess.add(
          Number(after > scaled + SLIDE_NOISE),
          `${pair}: ${after.toFixed(1)} against ${scaled.toFixed(1)}`,
        );
        for (const { gapCm } of report.syncIk?.bones ?? []) ik.add(gapCm.after, pair);
        if (!hasPeer) continue;
        const theirs = threeClip(plan, take.clip);
        addAngles(limbsThree, theirs);
        slideThree.add(slideOf(theirs), pair);
      }
    }
  }
  const row = (measure: string, value: number, unit: string, limit: number, peer?: number): Row => ({
    measure,
    value: `${Number(value.toPrecision(2))}${unit}`,
    beside: peer === undefined ? undefined : `three.js ${Number(peer.toPrecision(3))}${unit}`,
    target: { text: `${Number(limit.toPrecision(3))}${unit}`, met: value <= limit },
  });
  const slipped = Math.round(excess.mean * excess.count);
  return [
    {
      measure: 'Sweep',
      value: `${own.count} clips of ${sources.length} files onto ${targets.length} targets`,
    },
    row('Onto its own rig, worst joint', own.worst, ' cm', 0.01, ownThree.worst),
    row('Onto the same body re-posed, worst joint', same.worst, ' cm', 0.5, sameThree.worst),
    row('Limb direction, mean', limbs.mean, '°', 2, limbsThree.mean),
    row('Limb direction, worst', limbs.worst, '°', 5, limbsThree.worst),
    row(
      "Slide after Then run, mean, against the source's",
      slide.mean,
      ' cm/s',
      slideSource.mean,
      slideThree.mean,
    ),
    {
      measure: "Results that slide more than the source's",
      value: `${slipped} of ${excess.count}${slipped > 0 ? `, such as ${excess.worstCase}` : ''}`,
      target: { text: 'none', met: slipped === 0 },
    },
    row('IK bones, worst gap', ik.worst, ' cm', 0.01),
  ];
}

function addGaps(take: Take, target: Rig, name: string, ours: Tally, theirs: Tally | undefined): void {
  const plan = planRetarget(...describeRigs(take, target, undefined));
  const bones = [...target.skeleton.keys()];
  ours.add(jointGapCm(plan, take.clip, transfer(plan, take.clip).clip, bones), name);
  // three.js does not set out to move the root or unmapped bones, so it is not judged on them.
  const mapped = bones.filter((bone) => ![undefined, 'root'].includes(plan.drives.get(bone)?.role));
  theirs?.add(jointGapCm(plan, take.clip, threeClip(plan, take.clip), mapped), name);
}

function threeClip(plan: RetargetPlan, clip: Clip): Clip {
  return clipFromThree(threeRetarget(plan, clip).run());
}
