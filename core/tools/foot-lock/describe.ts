import type { ContactReport, FootLockReport } from '../../../schemas/generated/foot-lock-report.js';
import { ikBonesLine, notes, table, text, type Block } from '../../pipeline/blocks.js';
import { counted } from '../../words.js';

const HEADER = ['contact', 'from', 'to', 'height', 'slide before', 'after'];
/** A long take has thousands of contacts. The report lists them all. */
const MOST_ROWS = 40;

export function describe(report: FootLockReport): Block[] {
  const { status, slideCmPerSecond: slide, contacts, ikBones } = report;
  const unlisted = contacts.length - MOST_ROWS;
  const lock = [
    text(
      `Slide ${speed(slide.before)} before, ${speed(slide.after)} after. ` +
        `Feet moved by up to ${report.footShiftCm.toFixed(1)} cm, and the pelvis by ${report.pelvisDropCm.toFixed(1)} cm.`,
    ),
    ...table(HEADER, contacts.slice(0, MOST_ROWS).map(toRow), 1),
    ...(unlisted > 0 ? [text(`and ${counted(unlisted, 'more contact')}, which the JSON report lists`)] : []),
  ];
  return [
    ...(report.inPlace
      ? [text(`In place: move the character at ${speed(report.groundSpeedCmPerSecond)} in the game.`)]
      : []),
    ...(status === 'locked' || status === 'partly-locked' ? lock : []),
    ...(status === 'not-held' ? [text(`Slide ${speed(slide.before)}. No foot was moved.`, 'warning')] : []),
    ...ikBonesLine(ikBones),
    ...notes(report.notes),
  ];
}

function toRow({ side, part, start, end, heightCm, slideCmPerSecond }: ContactReport): string[] {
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
