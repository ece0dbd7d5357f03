import type { CheckCode, Finding } from '../../schemas/generated/check-report.js';

/** A repair of the root does not turn the body, whose stance may be at an angle on purpose. */
export const LEVEL = { mode: 'level', facing: 'keep' };

interface Code extends Pick<Finding, 'severity' | 'repair' | 'repairOptions'> {
  readonly summary: string;
}

/**
 * An error is broken whatever the artist meant. A warning would be seen, but may be the point of the clip: a skid, a snap.
 * A note is measured, but seldom seen or probably meant. A small case of any warning is a note too.
 */
export const CODES: Readonly<Record<CheckCode, Code>> = {
  'ik-parked': {
    summary: 'An IK bone holds still, away from its driver.',
    severity: 'error',
    repair: 'sync-ik',
  },
  'ik-drift': {
    summary: 'An IK bone moves, and strays from its driver.',
    severity: 'warning',
    repair: 'sync-ik',
  },
  'ik-naming': { summary: 'An IK bone has no driver, or several.', severity: 'error' },
  'ik-retargeting': {
    summary: "The skeleton's translation retargeting hides an IK bone's keys.",
    severity: 'warning',
  },
  'foot-slide': {
    summary: 'A planted foot moves over the ground.',
    severity: 'warning',
    repair: 'foot-lock',
  },
  'foot-float': { summary: 'A planted foot is above the floor.', severity: 'warning', repair: 'ground' },
  'foot-sink': { summary: 'A foot goes under the floor.', severity: 'warning', repair: 'ground' },
  'toe-sink': { summary: "A toe's tip goes under the floor.", severity: 'warning', repair: 'ground' },
  'joint-range': { summary: 'A knee, elbow, ankle or wrist goes where no body can.', severity: 'warning' },
  pop: { summary: 'A bone jumps from one frame to the next.', severity: 'warning', repair: 'despike' },
  'loop-seam': {
    summary: 'A loop ends away from where it begins.',
    severity: 'warning',
    repair: 'close-loop',
  },
  'loop-velocity': {
    summary: 'A loop ends at another speed than it begins.',
    severity: 'warning',
    repair: 'close-loop',
  },
  'attachment-drift': { summary: 'A prop leaves its place.', severity: 'warning' },
  'grip-drift': {
    summary: 'The off hand wanders on what both hands hold.',
    severity: 'warning',
    repair: 'hand-lock',
  },
  'root-scale': { summary: 'The travel does not fit the stride.', severity: 'warning', repair: 'foot-lock' },
  'root-tilt': {
    summary: 'The root is not level.',
    severity: 'warning',
    repair: 'root-motion',
    repairOptions: LEVEL,
  },
  'root-height': {
    summary: 'The root is off the floor while the feet stand.',
    severity: 'warning',
    repair: 'root-motion',
    repairOptions: LEVEL,
  },
  'root-offset': {
    summary: 'The root starts far from the origin.',
    severity: 'warning',
    repair: 'root-motion',
    repairOptions: LEVEL,
  },
  'root-sway': {
    summary: "The root carries the hips' sway.",
    severity: 'warning',
    repair: 'root-motion',
    repairOptions: LEVEL,
  },
  'root-motion-setting': {
    summary: 'The root travels with root motion off, or stands still with it on.',
    severity: 'warning',
    repair: 'root-motion',
  },
  'partial-frame': {
    summary: 'The length is not a whole number of frames.',
    severity: 'warning',
    repair: 'resample',
  },
  'bone-scale': { summary: 'A bone has scale keys, or an uneven scale.', severity: 'warning' },
  'skeleton-mismatch': { summary: "The bones are not those of the project's skeleton.", severity: 'warning' },
  'markers-missing': {
    summary: 'A cycle lacks the sync markers that its set has.',
    severity: 'note',
    repair: 'curves',
  },
  'marker-order': {
    summary: 'Sync markers do not alternate, or are on the wrong feet.',
    severity: 'warning',
    repair: 'curves',
  },
  'export-scale': { summary: 'The armature is scaled.', severity: 'warning' },
  'export-bones': { summary: 'Control bones were exported.', severity: 'warning' },
  'export-unbaked': { summary: "A limb's motion is on its control, and not baked.", severity: 'error' },
  'export-rest-pose': { summary: 'The rest pose is neither a T nor an A pose.', severity: 'warning' },
  'no-clips': { summary: 'The file has no animation.', severity: 'warning' },
};

export const ALL_CODES = Object.keys(CODES) as CheckCode[];

export function nameRepair({ repair }: Pick<Finding, 'repair'>): string {
  return repair ? `${repair} repairs it.` : 'No tool repairs it.';
}

/** The codes whose usual repair is this tool. */
export function codesRepairedBy(tool: string): CheckCode[] {
  return ALL_CODES.filter((code) => CODES[code].repair === tool);
}
