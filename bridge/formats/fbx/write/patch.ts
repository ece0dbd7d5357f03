import type { Clip } from '../../../../core/animation/clip.js';
import { foldNewClips } from '../../../../core/animation/revision.js';
import { findFrameRate } from '../../../../core/animation/timeline.js';
import { editClip, type Change, type ClipEdit } from '../../../../core/animation/transaction.js';
import { round } from '../../../../core/math/scalar.js';
import type { Encoded, Opened, WriteOptions } from '../../format.js';
import { Allowance } from '../allowance.js';
import { AxisChange } from '../axis-change.js';
import type { Inheritance } from '../models.js';
import type { FbxDocument } from '../read.js';
import { addTake } from './add-take.js';
import { addBindPose, addBones, extendBindPoses } from './bones.js';
import type { Clock } from './clock.js';
import { Draft } from './draft.js';
import { editTake } from './edit-take.js';
import { stripMeshes } from './strip.js';
import { removeTakes, setCurrentTake, setTimeline } from './take-list.js';
import { unwritable, type Writing } from './writing.js';

export interface PatchOptions extends Pick<WriteOptions, 'mesh' | 'ownClips'> {
  /** How the transforms of added bones are meant, where that is not the rule of the file's space. */
  readonly inheritance?: Inheritance;
}

/** The file with the changes made. Every record that they do not concern keeps its values and its types. */
export function patchFbx(
  opened: Opened<FbxDocument>,
  changes: readonly Change[],
  { mesh = true, ownClips = true, inheritance = opened.space.scaling }: PatchOptions = {},
): Encoded {
  const { file, objects, models, settings, curves, rig, takes } = opened.document;
  if (file.encoding === 'utf-16')
    throw unwritable(
      'it is UTF-16 text, which the FBX SDK does not read. Save it as UTF-8, or export it again.',
    );
  if (changes.length === 0 && mesh && ownClips) return { parts: [file.bytes], notes: [] };
  const axes = new AxisChange(settings.axisSigns);
  let writing: Writing = {
    draft: new Draft(file, objects),
    objects,
    models,
    settings,
    curves,
    allowance: new Allowance(file.bytes.length),
    inFile: rig,
    plain: { space: rig.space, skeleton: opened.skeleton.map((bone) => axes.convertBone(bone)) },
    omitted: new Set(),
    notes: [],
  };

  // Each take is written once, with all its edits.
  const edits = opened.clips.map((): ClipEdit[] => []);
  const added: Clip[] = [];
  for (const change of foldNewClips(changes, opened.clips.length)) {
    if (change.kind === 'add-bones')
      writing = addBones(
        writing,
        change.bones.map((bone) => axes.convertBone(bone)),
        inheritance,
      );
    else if (change.kind === 'add-clip') added.push(change.clip);
    else edits[change.clip].push(change);
  }
  const own = ownClips ? opened.clips : [];
  if (!ownClips) removeTakes(writing);
  if (mesh) {
    extendBindPoses(writing);
  } else {
    writing = stripMeshes(writing, [
      ...own.map((clip, index) => edits[index].reduce(editClip, clip)),
      ...added,
    ]);
    if (models.length === 0 || writing.plain.skeleton.some(({ bind }) => bind)) addBindPose(writing);
  }
  const retimed = own.flatMap(
    (clip, index) => (edits[index].length > 0 && editTake(writing, takes[index], clip, edits[index])) || [],
  );
  writeNewTakes(writing, added, retimed, own.length, ownClips);
  return { parts: writing.draft.encode(), notes: writing.notes };
}

/** A file has one frame rate. A retime sets it, and so do new clips where the file has none of its own. */
function writeNewTakes(
  writing: Writing,
  clips: readonly Clip[],
  retimed: readonly Clock[],
  ownCount: number,
  keepsTakes: boolean,
): void {
  const { objects, settings, notes } = writing;
  const rates = clips.map(findFrameRate);
  const frameRate =
    retimed.at(-1)?.frameRate ??
    (ownCount > 0 || rates.length === 0 ? settings.frameRate : rates.reduce((a, b) => Math.max(a, b)));
  const untouched = ownCount > retimed.length ? [settings.frameRate] : [];
  if (
    [...rates, ...retimed.map((clock) => clock.frameRate), ...untouched].some(
      (rate) => Math.abs(rate - frameRate) > 1e-4,
    )
  ) {
    notes.push(
      `An FBX file has one frame rate, and this one states ${round(frameRate, 3)} fps. Clips of other rates keep their keys and their speed.`,
    );
  }

  const taken = new Set(keepsTakes ? objects.ofType('AnimationStack').map(({ name }) => name) : []);
  const names = clips.map((clip) => {
    const wanted = clip.name || 'Take 001';
    let name = wanted;
    for (let copy = 2; taken.has(name); copy++) name = `${wanted} ${copy}`;
    if (name !== wanted)
      notes.push(
        `There is a take called ${JSON.stringify(wanted)} already, so the new one is ${JSON.stringify(name)}.`,
      );
    taken.add(name);
    return name;
  });
  const clocks = [...retimed, ...clips.map((clip, index) => addTake(writing, clip, names[index], frameRate))];
  if (ownCount === 0 && (names.length > 0 || !keepsTakes)) setCurrentTake(writing, names.at(0) ?? '');
  if (retimed.length > 0) setTimeline(writing, retimed[retimed.length - 1], ownCount === 1);
  else if (ownCount === 0 && clocks.length > 0) setTimeline(writing, clocks[0], true);
}
