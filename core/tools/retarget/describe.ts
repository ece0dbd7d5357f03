import type { RetargetReport } from '../../../schemas/generated/retarget-report.js';
import { ROLES } from '../../humanoid/roles.js';
import { notes, table, text, type Block } from '../../pipeline/blocks.js';
import type { ClipReports } from '../../pipeline/tool.js';
import { counted } from '../../words.js';

const ROOT_MOTION = { keep: 'travel kept', extract: 'travel on the root', remove: 'in place' };

export function describe(report: RetargetReport): Block[] {
  return [text(headline(report)), ...describeSteps(report), ...notes(report.notes), ...describeMap([report])];
}

export function describeFile(
  { clips }: ClipReports<RetargetReport>,
  clipName: (name: string) => string,
): Block[] {
  const common = clips[0].notes.filter((note) => clips.every((clip) => clip.notes.includes(note)));
  return [
    { kind: 'section', title: 'Bone map', blocks: describeMap(clips), isShared: true },
    ...clips.map((report): Block => {
      const { name, clip } = report;
      const title = `${name}${name === clipName(clip) ? '' : ` (from "${clipName(clip)}")`}: ${headline(report)}`;
      const own = report.notes.filter((note) => !common.includes(note));
      return { kind: 'section', title, blocks: [...describeSteps(report), ...notes(own)] };
    }),
    ...notes(common),
  ];
}

function headline({ keys, seconds, rootMotion, travelCm }: RetargetReport): string {
  const travel =
    rootMotion === 'extract' && travelCm === 0 ? 'no travel to extract' : ROOT_MOTION[rootMotion];
  return `${counted(keys, 'key')}, ${seconds.toFixed(2)} s, ${travel}`;
}

function describeMap(clips: readonly RetargetReport[]): Block[] {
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
  const listed = (title: string, names: readonly string[]): Block[] =>
    names.length > 0 ? [text(`${title}: ${names.join(', ')}`)] : [];
  return [
    ...table(['role', 'source', 'target', 'rest poses differ'], rows, 3),
    ...listed('The source lacks', missing.source),
    ...listed('The target lacks', missing.target),
    ...listed('Unmapped on the source', [...unused]),
    ...listed('Unmapped on the target', undriven),
    text(`The target's legs are ${scale.toFixed(2)} times as long.`),
  ];
}

function chainText(names: readonly string[]): string {
  return names.length > 1 ? `${names[0]} +${names.length - 1}` : (names[0] ?? '-');
}

function describeSteps({ footLock, handLock, syncIk }: RetargetReport): Block[] {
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
  if (handLock && handLock.grips.length > 0) {
    const { grips, pullCm } = handLock;
    const [before, after] = (['before', 'after'] as const).map((when) =>
      Math.max(...grips.map(({ gapCm }) => gapCm[when])),
    );
    const pulled = pullCm >= 0.05 ? `; both hands pulled in by up to ${pullCm.toFixed(1)} cm` : '';
    lines.push(
      `Hand Lock: ${counted(grips.length, 'grip')}, off by ${before.toFixed(1)} to ${after.toFixed(1)} cm${pulled}.`,
    );
  }
  if (syncIk?.status === 'no-ik-bones')
    lines.push('Sync IK Bones: the target has none (add-ik-bones gives it them).');
  else if (syncIk) {
    const gapCm = Math.max(...syncIk.bones.map((bone) => bone.gapCm.after));
    lines.push(`Sync IK Bones: ${counted(syncIk.bones.length, 'bone')} within ${gapCm.toFixed(2)} cm.`);
  }
  return [
    ...lines.map((line) => text(line)),
    ...notes([footLock, handLock].flatMap((step) => step?.notes ?? [])),
  ];
}
