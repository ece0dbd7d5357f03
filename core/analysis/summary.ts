import type { AnalysisSummary, BodySummary } from '../../schemas/generated/analysis-summary.js';
import type { FrameGrid } from '../animation/timeline.js';
import { roleNames } from '../humanoid/roles.js';
import { round, toDegrees } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import type { Vec3 } from '../math/vec3.js';
import type { Analysis } from './analysis.js';

/** All that analysis finds in a take, as plain JSON. Each answer says whether it was stated or guessed. */
export function summariseAnalysis(analysis: Analysis): AnalysisSummary {
  const { take, grid, loop, axes, humanoid, refusal } = analysis;
  return {
    grid: {
      frameRate: round(grid.rate, 3),
      frames: grid.frameCount,
      start: round(grid.start, 6),
      end: round(grid.end, 6),
      source: take.clip.frameRate ? 'file' : 'guess',
    },
    axes: {
      up: roundVector(axes.up, 4),
      forward: roundVector(axes.forward, 4),
      left: roundVector(axes.left, 4),
      source: !humanoid ? 'file' : (analysis.overrides.up ?? 'auto') === 'auto' ? 'guess' : 'user',
    },
    loop: { loops: loop.loops, closes: loop.gaps.length === 0, source: loop.source },
    ...(humanoid ? { body: summariseBody(analysis) } : { refusal }),
    notes: [...analysis.doubts, ...explainGrid(grid)],
  };
}

/** What a user should know about how the clip was sampled. */
export function explainGrid({ thinned, frameCount, frames }: FrameGrid): string[] {
  if (thinned.length === 0) return [];
  const [{ start, end }] = thinned;
  const others = thinned.length > 1 ? `, and in ${thinned.length - 1} more such spans` : '';
  return [
    `No bone has a key between ${round(start, 2)} s and ${round(end, 2)} s${others}, so ${frames.length} of the ` +
      `clip's ${frameCount} frames were sampled. If a stray key makes the clip this long, delete it or trim the clip.`,
  ];
}

function summariseBody(analysis: Analysis): BodySummary {
  const { take, overrides, body, floor, referenceFrame, contacts, groundVelocity } = analysis;
  const { cmPerUnit } = take.space;
  const isDeclared = take.skeleton.some(({ declaredRole }) => declaredRole);
  const rise = floor.slope ? Math.hypot(floor.slope.left, floor.slope.forward) : 0;
  return {
    roles: {
      bones: roleNames(take.skeleton, body.roles),
      source: overrides.map ? 'user' : isDeclared ? 'file' : 'guess',
    },
    referencePose: {
      from: body.referencePoseFrom,
      source: body.referencePoseFrom === 'rebuilt' ? 'guess' : 'file',
    },
    legCm: round(analysis.legCm, 2),
    floor: {
      heightCm: round(floor.level * cmPerUnit, 2),
      slopeDegrees: round(toDegrees(Math.atan(rise)), 2),
      source: floor.source,
    },
    referenceFrame: { ...referenceFrame },
    contacts: contacts.map((contact) => ({
      ...contact,
      start: round(contact.start, 6),
      end: round(contact.end, 6),
    })),
    inPlace: vec3.length(groundVelocity) > 0,
    groundSpeedCmPerSecond: round(vec3.length(groundVelocity) * cmPerUnit, 2),
  };
}

function roundVector([x, y, z]: Vec3, decimals: number): [number, number, number] {
  return [round(x, decimals), round(y, decimals), round(z, decimals)];
}
