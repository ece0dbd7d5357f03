import { ROLES } from '../../../core/humanoid/roles.js';
import type { RetargetReport } from '../../../schemas/generated/retarget-report.js';
import type { RetargetResult } from '../../../schemas/generated/retarget-run.js';
import type { Presenter } from '../report-run.js';
import { counted, indent, plain, styled, table } from '../terminal.js';

const ROOT_MOTION = { keep: 'travel kept', extract: 'travel on the root', remove: 'in place' };

export function retargetPresenter(): Presenter<RetargetResult> {
  let lastShown = '';
  return {
    file({ clips, output }) {
      if (output === undefined) return [];
      // A folder of takes on one skeleton shows its map once.
      const map = mapLines(clips);
      const isNew = map.join() !== lastShown;
      lastShown = map.join();
      const common = clips[0].notes.filter((note) => clips.every(({ notes }) => notes.includes(note)));
      return [
        ...(isNew ? map : []),
        ...clips.flatMap((clip) => clipLines(clip, common)),
        ...common.map((note) => styled(note, 'yellow')),
        `Wrote ${plain(output)}`,
      ];
    },
    summary: ({ files, failed, written, clips }) => [
      `${counted(files, 'source')}: ${counted(clips, 'clip')} retargeted into ${counted(written, 'file')}` +
        `${failed > 0 ? `, ${counted(failed, 'source')} failed` : ''}.`,
    ],
  };
}

function mapLines(clips: readonly RetargetReport[]): string[] {
  const [{ map, restDifference, missing, scale }] = clips;
  const rows = ROLES.flatMap((role) => {
    const [from, to] = [map.source, map.target].map((names) => [names?.[role] ?? []].flat());
    const degrees = restDifference.find((difference) => difference.role === role)?.degrees;
    if (from.length + to.length === 0) return [];
    return [[role, chainText(from), chainText(to), degrees === undefined ? '' : `${degrees.toFixed(1)}°`]];
  });
  const unused = new Set(clips.flatMap(({ unmapped }) => unmapped.source));
  const undriven = clips[0].unmapped.target.filter((bone) =>
    clips.every(({ unmapped }) => unmapped.target.includes(bone)),
  );
  const listed = (title: string, names: readonly string[]): string[] =>
    names.length > 0 ? [plain(`${title}: ${names.join(', ')}`)] : [];
  return [
    ...table(['role', 'source', 'target', 'rest poses differ'], rows, 3).map((line) => line.trimEnd()),
    ...listed('The source lacks', missing.source),
    ...listed('The target lacks', missing.target),
    ...listed('Unmapped on the source', [...unused]),
    ...listed('Unmapped on the target', undriven),
    `The target's legs are ${scale.toFixed(2)} times as long.`,
  ];
}

function chainText(names: readonly string[]): string {
  return names.length > 1 ? `${names[0]} +${names.length - 1}` : (names[0] ?? '-');
}

function clipLines(
  { clip, name, keys, seconds, rootMotion, footLock, syncIk, notes }: RetargetReport,
  shown: readonly string[],
): string[] {
  const lines: string[] = [];
  if (footLock?.status === 'no-contacts') lines.push('Foot Lock: no foot is planted.');
  else if (footLock) {
    const { before, after } = footLock.slideCmPerSecond;
    const speed = footLock.inPlace
      ? `; move it at ${footLock.groundSpeedCmPerSecond.toFixed(0)} cm/s in the game`
      : '';
    lines.push(
      `Foot Lock: ${counted(footLock.contacts.length, 'contact')}, slide ${before.toFixed(1)} to ${after.toFixed(1)} cm/s${speed}.`,
    );
  }
  if (syncIk?.status === 'no-ik-bones')
    lines.push('Sync IK Bones: the target has none (add-ik-bones gives it them).');
  else if (syncIk) {
    const gapCm = Math.max(...syncIk.bones.map((bone) => bone.gapCm.after));
    lines.push(`Sync IK Bones: ${counted(syncIk.bones.length, 'bone')} within ${gapCm.toFixed(2)} cm.`);
  }
  const own = [...(footLock?.notes ?? []), ...notes.filter((note) => !shown.includes(note))];
  return [
    plain(
      `${name}${name === clip ? '' : ` (from "${clip}")`}: ${counted(keys, 'key')}, ${seconds.toFixed(2)} s, ${ROOT_MOTION[rootMotion]}`,
    ),
    ...indent([...lines, ...own.map((note) => styled(note, 'yellow'))]),
  ];
}
