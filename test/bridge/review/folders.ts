import { readFileSync } from 'node:fs';
import { Fixture } from '../../../bench/check/fixture.js';
import { INJECTORS } from '../../../bench/check/trials.js';
import { seeded } from '../../../bench/random.js';
import { FIGURE, boneNamed } from '../../../bridge/demo/figure.js';
import { runCycle } from '../../../bridge/demo/run-cycle.js';
import { scratchFolder, writeTree } from '../../support/cli.js';
import { editGlb } from '../../support/gltf-file.js';
import { writeRunner, writeTake } from '../../support/rigs.js';
import { runner } from '../../support/takes.js';

/** The generated runner, with its JSON changed by `edit`. */
export async function editedRunner(edit, options = {}) {
  return readFileSync(editGlb(await writeRunner(undefined, options), edit));
}

export const runnerNamed = (name, options = {}) =>
  editedRunner((json) => (json.animations[0].name = name), options);

/** The runner with one clip for each name. */
export const runnerWithClips = (...names) =>
  editedRunner((json) => (json.animations = names.map((name) => ({ ...json.animations[0], name }))));

/** The runner with no mesh, its hips raised by `liftCm`. */
export async function bareRunner({ name = 'Run', liftCm = 0 } = {}) {
  const clip = { ...runCycle(), name };
  const { values } = clip.tracks.find(
    ({ bone, channel }) => bone === boneNamed('pelvis') && channel === 'translation',
  );
  for (let at = 1; at < values.length; at += 3) values[at] += liftCm / 100;
  return readFileSync(await writeTake({ skeleton: FIGURE, clip }));
}

/** The runner with no mesh, and a fault of each code besides its parked IK bones. */
export async function runnerWithFaults(...codes) {
  const random = seeded(1);
  const take = codes.reduce((take, code) => INJECTORS[code](new Fixture(take, random)).take, runner());
  const tracks = take.clip.tracks.map(({ times, values, ...track }) => ({
    ...track,
    times: Float32Array.from(times),
    values: Float32Array.from(values),
  }));
  return readFileSync(await writeTake({ ...take, clip: { ...take.clip, tracks } }));
}

/** The runner's skeleton without its IK bones, standing still, as a BVH in metres. */
export function standingBvh() {
  let channels = 0;
  const joint = (bone, word) => {
    const children = FIGURE.flatMap(({ name, parent }, child) =>
      parent === bone && !name.startsWith('ik_') ? joint(child, 'JOINT') : [],
    );
    channels += 3;
    return `${word} ${FIGURE[bone].name}\n{\nOFFSET ${FIGURE[bone].rest.translation.join(' ')}\nCHANNELS 3 Zrotation Xrotation Yrotation\n${children.join('')}}\n`;
  };
  const hierarchy = joint(boneNamed('pelvis'), 'ROOT');
  return `HIERARCHY\n${hierarchy}MOTION\nFrames: 10\nFrame Time: 0.0333333\n${`${'0 '.repeat(channels)}\n`.repeat(10)}`;
}

/** A take as the server sends it to the page, with nothing stated. */
export const reviewed = (take) => ({
  take,
  stated: {},
  rigReport: { findings: [], skipped: [] },
  isRestPose: false,
  notes: [],
});

export function folderWith(files) {
  const folder = scratchFolder();
  writeTree(folder, files);
  return folder;
}
