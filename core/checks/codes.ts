import type { CheckCode, Finding } from '../../schemas/generated/check-report.js';

/** A repair of the root does not turn the body, whose stance may be at an angle on purpose. */
export const LEVEL = { mode: 'level', facing: 'keep' };

/**
 * An error is broken whatever the artist meant. A warning would be seen, but may be the point of the clip: a skid, a snap.
 * A note is measured, but seldom seen or probably meant. A small case of any warning is a note too.
 */
export const CODES: Readonly<Record<CheckCode, Pick<Finding, 'severity' | 'repair' | 'repairOptions'>>> = {
  'ik-parked': { severity: 'error', repair: 'sync-ik' },
  'ik-drift': { severity: 'warning', repair: 'sync-ik' },
  'ik-naming': { severity: 'error' },
  'ik-retargeting': { severity: 'warning' },
  'foot-slide': { severity: 'warning', repair: 'foot-lock' },
  'foot-float': { severity: 'warning', repair: 'ground' },
  'foot-sink': { severity: 'warning', repair: 'ground' },
  'toe-sink': { severity: 'warning', repair: 'ground' },
  'joint-range': { severity: 'warning' },
  pop: { severity: 'warning', repair: 'despike' },
  'loop-seam': { severity: 'warning', repair: 'close-loop' },
  'loop-velocity': { severity: 'warning', repair: 'close-loop' },
  'attachment-drift': { severity: 'warning' },
  'grip-drift': { severity: 'warning', repair: 'hand-lock' },
  'root-scale': { severity: 'warning', repair: 'foot-lock' },
  'root-tilt': { severity: 'warning', repair: 'root-motion', repairOptions: LEVEL },
  'root-height': { severity: 'warning', repair: 'root-motion', repairOptions: LEVEL },
  'root-offset': { severity: 'warning', repair: 'root-motion', repairOptions: LEVEL },
  'root-sway': { severity: 'warning', repair: 'root-motion', repairOptions: LEVEL },
  'root-motion-setting': { severity: 'warning', repair: 'root-motion' },
  'partial-frame': { severity: 'warning', repair: 'resample' },
  'bone-scale': { severity: 'warning' },
  'skeleton-mismatch': { severity: 'warning' },
  'markers-missing': { severity: 'note', repair: 'curves' },
  'marker-order': { severity: 'warning', repair: 'curves' },
  'export-scale': { severity: 'warning' },
  'export-bones': { severity: 'warning' },
  'export-unbaked': { severity: 'error' },
  'export-rest-pose': { severity: 'warning' },
  'no-clips': { severity: 'warning' },
};

export const ALL_CODES = Object.keys(CODES) as CheckCode[];

export function nameRepair({ repair }: Pick<Finding, 'repair'>): string {
  return repair ? `${repair} repairs it.` : 'No tool repairs it.';
}
