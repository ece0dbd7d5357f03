import type { FixReport, JointChange } from '../../../schemas/generated/fix-report.js';
import type { Analysis } from '../../analysis/analysis.js';
import { isMoving } from '../../animation/clip.js';
import { largestGap, NO_GAP } from '../../animation/gaps.js';
import { Playback } from '../../animation/playback.js';
import { isWithin } from '../../animation/skeleton.js';
import type { Take } from '../../animation/take.js';
import { frameTimes } from '../../animation/timeline.js';
import type { ClipEdit } from '../../animation/transaction.js';
import { round } from '../../math/scalar.js';

/** The largest change that the edits made, on the frames of their result. */
export function measureChange(
  before: Analysis,
  after: Take,
  edits: readonly ClipEdit[],
): Pick<FixReport, 'largestChange' | 'largestBodyChange'> {
  if (edits.length === 0) return {};
  const { skeleton, space } = before.take;
  const retimes = edits.filter((edit) => edit.kind === 'retime');
  const toOldTime = (time: number): number =>
    retimes.reduceRight(
      (at, { from, seconds }) => from.start + (at / seconds) * (from.end - from.start),
      time,
    );
  // A frame that was added has nothing to be compared with.
  const times = frameTimes(after.clip).filter(
    (time) => toOldTime(time) <= before.grid.end + 0.5 / before.grid.rate,
  );
  const old = Playback.of(before.take, times.map(toOldTime));

  const gaps = skeleton.map(() => NO_GAP);
  for (const [window, firstFrame] of Playback.of(after, times).windows()) {
    const oldWindow = old.window(firstFrame, window.times.length);
    for (const bone of skeleton.keys())
      gaps[bone] = largestGap(window.component(bone), oldWindow.component(bone), gaps[bone]);
  }
  const largestAmong = (bones: readonly number[]): JointChange | undefined => {
    if (bones.length === 0) return undefined;
    // Of bones that changed alike, the first is the one that carries the others.
    const findLargest = (read: (bone: number) => number): [string, number] => {
      const bone = bones.reduce((a, b) => (round(read(b), 2) > round(read(a), 2) ? b : a));
      return [skeleton[bone].name, round(read(bone), 2)];
    };
    const [bone, cm] = findLargest((each) => gaps[each].distance * space.cmPerUnit);
    const [rotatedBone, degrees] = findLargest((each) => gaps[each].degrees);
    return cm > 0 || degrees > 0 ? { bone, cm, rotatedBone, degrees } : undefined;
  };
  const body = before.humanoid;
  const bodyBones = Object.values(body?.roles ?? {})
    .flat()
    .filter((bone) => bone !== body?.root);
  // An exporter's group above the root is no joint, and nor is a node that only rides on it.
  const root = body?.root;
  const joints = [...skeleton.keys()].filter(
    (bone) =>
      root === undefined ||
      isWithin(skeleton, bone, root) ||
      (!isWithin(skeleton, root, bone) &&
        after.clip.tracks.some((track) => track.bone === bone && isMoving(track))),
  );
  const [largestChange, largestBodyChange] = [joints, bodyBones.sort((a, b) => a - b)].map(largestAmong);
  return { ...(largestChange && { largestChange }), ...(largestBodyChange && { largestBodyChange }) };
}
