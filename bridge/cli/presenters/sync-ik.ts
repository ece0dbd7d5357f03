import type { FollowReport, SyncIkReport } from '../../../schemas/generated/sync-ik-report.js';
import type { SyncIkResult } from '../../../schemas/generated/sync-ik-run.js';
import type { Presenter } from '../report-run.js';
import { counted, indent, plain, styled, table, type Cell } from '../terminal.js';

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
];
const STATE_STYLES = { parked: 'red', drifting: 'yellow', 'in-sync': 'green' } as const;

export function syncIkPresenter(isDryRun: boolean): Presenter<SyncIkResult> {
  const repaired = isDryRun ? 'would be repaired' : 'repaired';
  const statuses = { repaired, 'in-sync': 'already in sync', kept: 'kept as it is', 'no-ik-bones': '' };
  return {
    file({ clips, output }) {
      const written = output === undefined ? [] : [`Wrote ${plain(output)}`];
      if (clips.length === 0) return ['It has no clips, so there is nothing to do.', ...written];
      if (clips.every(({ status }) => status === 'no-ik-bones'))
        return [...clips[0].notes.map(plain), ...written];
      return [
        ...clips.flatMap((clip) => [
          `${plain(clip.clip)}: ${statuses[clip.status]}`,
          ...indent(syncIkTable(clip)),
        ]),
        ...written,
      ];
    },
    summary({ files, failed, repaired: count, inSync, kept, noIkBones }) {
      const parts = [
        `${counted(count, 'clip')} ${repaired}`,
        `${inSync} already in sync`,
        kept > 0 && `${kept} kept`,
        noIkBones > 0 && `${noIkBones} with no IK bones`,
        failed > 0 && `${counted(failed, 'file')} failed`,
      ];
      return [
        `${counted(files, 'file')}: ${parts.filter(Boolean).join(', ')}.${isDryRun ? ' Nothing was written.' : ''}`,
      ];
    },
  };
}

/** One clip's travel and gap table, and its notes. */
function syncIkTable({ bones, notes }: SyncIkReport): string[] {
  return [...table(HEADER, bones.map(rowOf), 4), ...notes.map((note) => styled(note, 'yellow'))];
}

function rowOf({ bone, driver, character, state, action, travelCm, gapCm }: FollowReport): Cell[] {
  return [
    character ? `${character}: ${bone}` : bone,
    driver,
    { text: state.replace('-', ' '), style: STATE_STYLES[state] },
    action,
    ...[travelCm.before, travelCm.after, travelCm.driver].map((cm) => `${cm.toFixed(1)} cm`),
    ...[gapCm.before, gapCm.after].map((cm) => `${cm.toFixed(2)} cm`),
  ];
}
