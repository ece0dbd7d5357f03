import { readFileSync } from 'node:fs';
import { parse } from 'node:path';
import { readFbx } from '../../bridge/formats/fbx/read.js';
import { openPackage, type OpenedPackage } from '../../bridge/workspace/unreal/open-package.js';
import { positionAt, type Motion } from '../../core/animation/motion.js';
import { Playback } from '../../core/animation/playback.js';
import { findBones, splitName } from '../../core/animation/skeleton.js';
import type { Scene, Take } from '../../core/animation/take.js';
import { frameTimes, timeRange } from '../../core/animation/timeline.js';
import { checkClip } from '../../core/checks/check.js';
import * as vec3 from '../../core/math/vec3.js';
import type { Vec3 } from '../../core/math/vec3.js';
import type { Row } from '../row.js';

/** An IK foot is parked if it moves less than `still` on its parent, and gets further than `apart` from its foot. */
const PARKED_CM = { still: 0.01, apart: 5 };
const TWIN_CM = 0.1;

/** The clips that `check` fails as parked, beside those that a plain measurement finds among the played ones. */
export function compareParked(project: string, files: readonly string[]): Row[] {
  let [called, parked, differing] = [0, 0, 0];
  for (const take of files.map(openTake)) {
    const { findings } = checkClip(take);
    const isCalled = findings.some(({ code, severity }) => code === 'ik-parked' && severity === 'error');
    const { poseSource, additive } = take.clip.settings ?? {};
    const isParked = !poseSource && !additive && hasParkedFoot(take);
    called += Number(isCalled);
    parked += Number(isParked);
    differing += Number(isCalled !== isParked);
  }
  const target = { text: 'the same clips', met: differing === 0 };
  return [
    { measure: `${project}: called parked`, value: `${called} clips`, beside: `measured ${parked}`, target },
  ];
}

/** Each clip beside an FBX file of the same name and bones. */
export function compareTwins(files: readonly string[], fbxFiles: readonly string[]): Row[] {
  const gaps = files.flatMap((file) =>
    fbxFiles
      .filter((fbx) => parse(fbx).name === parse(file).name)
      .flatMap((fbx) => measureGapCm(openTake(file), readFbx(readFileSync(fbx))) ?? []),
  );
  if (gaps.length === 0) return [];
  const worst = Math.max(...gaps);
  const target = { text: `within ${TWIN_CM} cm`, met: worst <= TWIN_CM };
  return [{ measure: `${gaps.length} FBX twins: furthest bone`, value: `${worst.toFixed(4)} cm`, target }];
}

function openTake(file: string): Take {
  const opened = openPackage(file) as OpenedPackage;
  return { ...opened, clip: opened.clips[0] };
}

function hasParkedFoot(take: Take): boolean {
  const playback = Playback.of(take, frameTimes(take.clip));
  const path = (motion: Motion): Vec3[] =>
    Array.from(playback.times, (_, frame) => positionAt(motion, frame));
  return ['foot_l', 'foot_r'].some((name) => {
    const [[foot], [ik]] = [findBones(take.skeleton, name), findBones(take.skeleton, `ik_${name}`)];
    if (foot === undefined || ik === undefined) return false;
    const [local, footPath] = [path(playback.local(ik)), path(playback.component(foot))];
    return (
      local.every((point) => vec3.distance(point, local[0]) < PARKED_CM.still) &&
      path(playback.component(ik)).some(
        (point, frame) => vec3.distance(point, footPath[frame]) > PARKED_CM.apart,
      )
    );
  });
}

/** The largest distance between bones of one name, in the FBX's closest take. Undefined if it is another rig. */
function measureGapCm(take: Take, fbx: Scene): number | undefined {
  const pairs = fbx.skeleton.flatMap(({ name }, twinBone) =>
    findBones(take.skeleton, splitName(name).base).map((bone) => [bone, twinBone]),
  );
  if (pairs.length < fbx.skeleton.length / 2 || fbx.clips.length === 0) return undefined;
  const times = frameTimes(take.clip);
  const playback = Playback.of(take, times);
  const toUnreal = ([x, y, z]: Vec3): Vec3 =>
    vec3.scale(fbx.space.up === 'y' ? [x, z, y] : [x, -y, z], fbx.space.cmPerUnit);
  const gaps = fbx.clips.map((clip) => {
    const { start } = timeRange(clip);
    const twin = Playback.of(
      { ...fbx, clip },
      times.map((time) => start + time),
    );
    let worst = 0;
    for (const [bone, twinBone] of pairs) {
      for (let frame = 0; frame < times.length; frame++) {
        const expected = toUnreal(positionAt(twin.component(twinBone), frame));
        worst = Math.max(worst, vec3.distance(positionAt(playback.component(bone), frame), expected));
      }
    }
    return worst;
  });
  return Math.min(...gaps);
}
