import type { ContactReport, FootLockReport } from '../../../schemas/generated/foot-lock-report.js';
import type { FootLockResult } from '../../../schemas/generated/foot-lock-run.js';
import type { Presenter } from '../report-run.js';
import { counted, indent, plain, styled, table } from '../terminal.js';

const HEADER = ['contact', 'from', 'to', 'height', 'slide before', 'after'];
const STATUSES = {
  locked: 'locked',
  still: 'already still',
  'no-contacts': 'no foot is planted, so the legs were left as they are',
};
/** A long take has thousands of contacts. `--json` lists them all. */
const MOST_ROWS = 40;

export function footLockPresenter(isDryRun: boolean): Presenter<FootLockResult> {
  return {
    file({ clips, output }) {
      if (clips.length === 0) return ['It has no clips, so there is nothing to do.'];
      return [
        ...clips.flatMap((clip) => [
          `${plain(clip.clip)}: ${STATUSES[clip.status]}`,
          ...indent(detailsOf(clip)),
        ]),
        ...(output === undefined ? [] : [`Wrote ${plain(output)}`]),
      ];
    },
    summary({ files, failed, locked, still, noContacts }) {
      const parts = [
        `${counted(locked, 'clip')} ${isDryRun ? 'would be locked' : 'locked'}`,
        still > 0 && `${still} already still`,
        noContacts > 0 && `${noContacts} with no planted foot`,
        failed > 0 && `${counted(failed, 'file')} failed`,
      ];
      return [
        `${counted(files, 'file')}: ${parts.filter(Boolean).join(', ')}.${isDryRun ? ' Nothing was written.' : ''}`,
      ];
    },
  };
}

function detailsOf(report: FootLockReport): string[] {
  const { status, slideCmPerSecond: slide, contacts, ikBones } = report;
  const unlisted = contacts.length - MOST_ROWS;
  const lock = [
    `Slide ${speed(slide.before)} before, ${speed(slide.after)} after. ` +
      `Feet moved by up to ${report.footShiftCm.toFixed(1)} cm, and the pelvis by ${report.pelvisDropCm.toFixed(1)} cm.`,
    ...table(HEADER, contacts.slice(0, MOST_ROWS).map(rowOf), 1),
    ...(unlisted > 0 ? [`and ${counted(unlisted, 'more contact')}, which --json lists`] : []),
  ];
  return [
    ...(report.inPlace
      ? [`In place: move the character at ${speed(report.groundSpeedCmPerSecond)} in the game.`]
      : []),
    ...(status === 'locked' ? lock : []),
    ...(ikBones.length > 0 ? [`Synced ${plain(ikBones.join(', '))}.`] : []),
    ...report.notes.map((note) => styled(note, 'yellow')),
  ];
}

function rowOf({ side, part, start, end, heightCm, slideCmPerSecond }: ContactReport): string[] {
  return [
    `${side} ${part}`,
    ...[start, end].map((seconds) => `${seconds.toFixed(2)} s`),
    `${heightCm.toFixed(1)} cm`,
    ...[slideCmPerSecond.before, slideCmPerSecond.after].map(speed),
  ];
}

function speed(cmPerSecond: number): string {
  return `${cmPerSecond.toFixed(1)} cm/s`;
}
