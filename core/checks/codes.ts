import type { CheckCode, Finding } from '../../schemas/generated/check-report.js';

/** An error is broken whatever the artist meant. A warning may be the point of the clip: a skid, a snap. */
export const CODES: Readonly<Record<CheckCode, Pick<Finding, 'severity' | 'repair'>>> = {
  'ik-parked': { severity: 'error', repair: 'sync-ik' },
  'ik-drift': { severity: 'warning', repair: 'sync-ik' },
  'ik-naming': { severity: 'error' },
  'foot-slide': { severity: 'warning', repair: 'foot-lock' },
  'foot-float': { severity: 'warning' },
  'foot-sink': { severity: 'warning' },
  'joint-range': { severity: 'warning' },
  pop: { severity: 'warning' },
  'loop-seam': { severity: 'warning' },
  'attachment-drift': { severity: 'warning' },
  'root-scale': { severity: 'warning', repair: 'foot-lock' },
  'export-scale': { severity: 'warning' },
  'export-bones': { severity: 'warning' },
  'export-unbaked': { severity: 'error' },
  'export-rest-pose': { severity: 'warning' },
  'no-clips': { severity: 'warning' },
};

export const ALL_CODES = Object.keys(CODES) as CheckCode[];
