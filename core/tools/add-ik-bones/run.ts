import type { AddIkBonesReport } from '../../../schemas/generated/add-ik-bones-report.js';
import { toChanges } from '../../animation/revision.js';
import type { Rig, Take } from '../../animation/take.js';
import type { AddBones, Edit, Transaction } from '../../animation/transaction.js';
import type { OptionValues } from '../../options.js';
import { notes, text, type Block } from '../../pipeline/blocks.js';
import type { FileContext, FileRun } from '../../pipeline/tool.js';
import { syncIk } from '../../solvers/follow/sync-ik.js';
import { counted } from '../../words.js';
import { addIkBones } from './add-ik-bones.js';
import type { OPTIONS } from './options.js';

type Options = OptionValues<typeof OPTIONS>;

export function run(take: Take, options: Options): Transaction<AddIkBonesReport> {
  const { report, bones, bakes } = addAndBake(take, [take], options);
  return { label: 'Add IK Bones', fingerprint: take.fingerprint, report, edits: [...bones, ...bakes.flat()] };
}

export function runFile({ scene, takes }: FileContext, options: Options): FileRun<AddIkBonesReport> {
  const moving = takes.filter(({ clip }) => clip.tracks.length > 0);
  const { report, bones, bakes } = addAndBake(scene, moving, options);
  return {
    result: report,
    changes: [...bones, ...bakes.flatMap((edits, at) => toChanges(moving[at].index, edits))],
  };
}

function addAndBake(
  rig: Rig,
  takes: readonly Take[],
  options: Options,
): { report: AddIkBonesReport; bones: readonly AddBones[]; bakes: (readonly Edit[])[] } {
  const { edits, rules, notes } = addIkBones(rig, options.map);
  const added = edits.flatMap(({ bones }) => bones);
  // A new root neither moves nor rotates what it adopts, so the bake need not know of the adoption.
  const skeleton = [...rig.skeleton, ...added];
  const bakes = rules.length === 0 ? [] : takes.map((take) => syncIk({ ...take, skeleton }, { rules }));
  return {
    report: { added: added.map(({ name }) => name), clips: bakes.map((bake) => bake.report), notes },
    bones: edits,
    bakes: bakes.map((bake) => bake.edits),
  };
}

export function status({ added }: AddIkBonesReport): string {
  return added.length > 0 ? 'added' : 'complete';
}

export function describe({ added, clips, notes: said }: AddIkBonesReport): Block[] {
  if (added.length === 0)
    return [text('It has its IK bones already, so there is nothing to add.'), ...notes(said)];
  const gapCm = clips
    .flatMap(({ bones }) => bones)
    .reduce((most, bone) => Math.max(most, bone.gapCm.after), 0);
  const baked = `Baked them in ${counted(clips.length, 'clip')}, within ${gapCm.toFixed(2)} cm of the feet and hands on every key.`;
  return [text(`Added ${added.join(', ')}.`), ...(clips.length > 0 ? [text(baked)] : []), ...notes(said)];
}

export const describeFile = describe;

export function count(): Record<string, number> {
  return {};
}

export function summarise({ files, written }: Readonly<Record<string, number>>): string {
  return `${counted(files, 'file')}: ${written} written`;
}
