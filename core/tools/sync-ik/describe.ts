import type { FollowReport, SyncIkReport } from '../../../schemas/generated/sync-ik-report.js';
import { notes, table, type Block, type Cell } from '../../pipeline/blocks.js';

const HEADER = [
  'bone',
  'follows',
  'was',
  'action',
  'travel before',
  'after',
  'driver',
  'gap before',
  'after',
  'between keys',
];
const STATE_TONES = { parked: 'error', drifting: 'warning', 'in-sync': 'good' } as const;

export function describe(report: SyncIkReport): Block[] {
  return [...table(HEADER, report.bones.map(toRow), 4), ...notes(report.notes)];
}

function toRow(report: FollowReport): Cell[] {
  const { bone, driver, character, state, action, travelCm, gapCm, gapBetweenKeysCm } = report;
  return [
    character ? `${character}: ${bone}` : bone,
    driver,
    { text: state.replace('-', ' '), tone: STATE_TONES[state] },
    action,
    ...[travelCm.before, travelCm.after, travelCm.driver].map((cm) => `${cm.toFixed(1)} cm`),
    ...[gapCm.before, gapCm.after, gapBetweenKeysCm].map((cm) => `${cm.toFixed(2)} cm`),
  ];
}
