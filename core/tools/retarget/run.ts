import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import type { Origin } from '../../../schemas/generated/provenance.js';
import type { RetargetReport } from '../../../schemas/generated/retarget-report.js';
import { displayName } from '../../animation/clip-names.js';
import { toWholeFrames } from '../../animation/retime.js';
import type { Take } from '../../animation/take.js';
import { findFrameRate } from '../../animation/timeline.js';
import { applyEdits, type AddClip, type Transaction } from '../../animation/transaction.js';
import { roleNames } from '../../humanoid/roles.js';
import type { OptionValues } from '../../options.js';
import { requireClips } from '../../pipeline/scene.js';
import type { ClipReports, Counts, FileContext, FileRun } from '../../pipeline/tool.js';
import { VERSION } from '../../version.js';
import { counted } from '../../words.js';
import { describeRig, describeRigs } from './describe-rigs.js';
import { retarget } from './retarget.js';
import { requireRoot } from './root-motion.js';
import type { OPTIONS } from './options.js';

export { describe, describeFile } from './describe.js';

type Options = OptionValues<typeof OPTIONS>;

export function checkTarget({ target, map, rootMotion }: Options): void {
  const { body } = describeRig(target, 'target', map);
  if (rootMotion === 'extract') requireRoot(body);
}

export function run(take: Take, options: Options): Transaction<RetargetReport, AddClip> {
  return retargetFrom({ name: take.clip.name }, take, options);
}

export function runFile(file: FileContext, options: Options): FileRun<ClipReports<RetargetReport>> {
  const takes = movingTakes(file);
  const names = clipNames(takes, file.name, options);
  const transactions = takes.map((take, at) =>
    retargetFrom(file.origin(), take, { ...file.optionsFor(take, options), name: names[at] }),
  );
  return {
    result: { clips: transactions.map(({ report }) => report) },
    changes: transactions.flatMap(({ edits }) => edits),
  };
}

/** The roles that a run would use for this source and its target. */
export function save(file: FileContext, options: Options): BoneMap {
  const rigs = describeRigs(movingTakes(file)[0], options.target, options.map, options.up);
  const [source, target] = rigs.map(({ skeleton, body }) => roleNames(skeleton, body.roles));
  return { version: 1, source, target };
}

export function count(result?: ClipReports<RetargetReport>): Counts {
  return { clips: result?.clips.length ?? 0 };
}

export function summarise({ files, clips, written }: Counts): string {
  return `${counted(files, 'source')}: ${counted(clips, 'clip')} retargeted${written > 0 ? ` into ${counted(written, 'file')}` : ''}`;
}

function retargetFrom(
  source: Origin,
  take: Take,
  { target, ...options }: Options,
): Transaction<RetargetReport, AddClip> {
  const { space, skeleton, origin } = target;
  const rate = target.frameRate === 'source' ? findFrameRate(take.clip) : target.frameRate;
  // This comes before the transfer, so that feet are locked and IK bones synced on the very keys that are stored.
  const framed = rate === undefined ? take : applyEdits(take, [toWholeFrames(take.clip, rate)]);
  return retarget(
    framed,
    { space, skeleton },
    { ...options, origins: { source, target: origin, toolVersion: VERSION } },
  );
}

/** An FBX often holds an empty take beside its real one. */
function movingTakes({ takes, chosenClip }: FileContext): readonly Take[] {
  const moving = takes.filter(({ clip }) => clip.tracks.length > 0);
  if (moving.length === 0 && chosenClip === undefined) requireClips({ clips: [] });
  return moving.length > 0 ? moving : takes;
}

/** Names that tell the new clips from each other and from those that the target has. */
function clipNames(takes: readonly Take[], fileName: string, { target, name: label }: Options): string[] {
  const taken = new Set(target.clips.map(({ name }) => name));
  return takes.map(({ clip }) => {
    const own = displayName(clip.name, fileName);
    const wanted = label === undefined ? own : takes.length > 1 ? `${label}_${own}` : label;
    let name = wanted;
    for (let count = 1; taken.has(name); count++) name = `${wanted}_Retarget${count > 1 ? count : ''}`;
    taken.add(name);
    return name;
  });
}
