import type { RootFigures, RootMotionReport } from '../../../schemas/generated/root-motion-report.js';
import { Analysis } from '../../analysis/analysis.js';
import { onJoinedRig } from '../../analysis/joined-run.js';
import type { RootPath } from '../../analysis/root.js';
import { allChanges, revise, toChanges, unrevised } from '../../animation/revision.js';
import type { Scene, Take } from '../../animation/take.js';
import {
  replacing,
  type AddBones,
  type Change,
  type ClipEdit,
  type Transaction,
} from '../../animation/transaction.js';
import { TakeForgeError } from '../../errors.js';
import { describeBody } from '../../humanoid/describe.js';
import { round, toDegrees, wrapAngle } from '../../math/scalar.js';
import { maxAbs, minMax } from '../../math/series.js';
import { notes, table, type Block } from '../../pipeline/blocks.js';
import type { ClipReports, FileContext, FileRun } from '../../pipeline/tool.js';
import { createRoot } from '../../solvers/root/create.js';
import { placeRoot } from '../../solvers/root/place.js';
import { planRoot, type Options, type RootPlan } from './plan.js';

const LABEL = 'Root Motion';

interface Job {
  readonly index: number;
  readonly options: Options;
  readonly analysis: Analysis;
}

export function run(take: Take, options: Options, analysis: Analysis): Transaction<RootMotionReport> {
  const { result, changes } = runOnScene({ ...take, clips: [take.clip] }, [{ index: 0, options, analysis }]);
  const edits = changes.map((change) =>
    change.kind === 'replace-tracks' ? { kind: change.kind, tracks: change.tracks } : change,
  );
  return { label: LABEL, fingerprint: take.fingerprint, report: result.clips[0], edits };
}

/** A file's clips share one new root. */
export function runFile(
  { scene, takes, optionsFor }: FileContext,
  given: Options,
): FileRun<ClipReports<RootMotionReport>> {
  const jobs = takes.map((take) => {
    const options = optionsFor(take, given);
    return { index: take.index, options, analysis: new Analysis(take, options) };
  });
  return runOnScene(scene, jobs);
}

function runOnScene(scene: Scene, jobs: readonly Job[]): FileRun<ClipReports<RootMotionReport>> {
  const rootless = jobs.find(({ analysis }) => analysis.body.root === undefined);
  const added: AddBones[] = rootless
    ? [{ kind: 'add-bones', bones: [createRoot(scene, rootless.analysis.body)] }]
    : [];
  const revision = revise(unrevised(scene), added);
  const results = jobs.map(({ index, options, analysis }) => {
    if (!rootless) return moveRoot(analysis, options, index);
    const { skeleton, clips } = revision.scene;
    const { name } = added[0].bones[0];
    const take = { ...analysis.take, skeleton, clip: clips[index] };
    // A bone map may still say that the rig has no root.
    const body = {
      ...describeBody(take, options.map, options.up),
      root: skeleton.findIndex((bone) => bone.name === name),
    };
    const rooted = new Analysis(take, options, body);
    return moveRoot(rooted, options, index, [`Added the bone ${name} above the hips.`]);
  });
  const changes = allChanges(
    revision,
    results.flatMap((each) => each.changes),
  );
  return { result: { clips: results.map(({ report }) => report) }, changes };
}

function moveRoot(
  analysis: Analysis,
  options: Options,
  index: number,
  earlier: readonly string[] = [],
): { report: RootMotionReport; changes: Change[] } {
  const { report, edits } = onJoinedRig(placeTakeRoot)(analysis.take, options, analysis);
  const status = earlier.length > 0 ? 'changed' : report.status;
  return {
    report: { ...report, status, notes: [...earlier, ...report.notes] },
    changes: toChanges(index, edits),
  };
}

function placeTakeRoot(
  take: Take,
  options: Options,
  analysis: Analysis,
): Transaction<RootMotionReport, ClipEdit> {
  const { body } = analysis;
  const rootPath = analysis.rootPath!;
  if (options.speed !== undefined && options.mode !== 'add')
    throw new TakeForgeError(
      'usage',
      `--speed is the speed to add, and --mode ${options.mode} adds none. Use --mode add, or leave the speed out.`,
    );
  if (options.scale !== undefined && (options.mode === 'add' || options.mode === 'remove'))
    throw new TakeForgeError(
      'usage',
      '--scale is for travel that the clip keeps. Use --mode level or --mode extract.',
    );
  const plan = planRoot(analysis, options);
  const tracks = take.clip.tracks.length > 0 ? placeRoot(analysis, { ...plan, rules: options.rules }) : [];
  const before = measureRoot(analysis, rootPath, minMax(rootPath.tilts)[1]);
  const after = tracks.length > 0 ? measureRoot(analysis, plan.to, 0) : before;
  const changes = tracks.length > 0 ? explainChange(analysis, plan, options, after) : [];
  if (tracks.length > 0 && changes.length === 0 && JSON.stringify(before) === JSON.stringify(after))
    changes.push('The change is too small for these figures, or is on a node above the root.');
  const report: RootMotionReport = {
    clip: take.clip.name,
    status: tracks.length > 0 ? 'changed' : 'unchanged',
    root: take.skeleton[body.root!].name,
    before,
    after,
    notes: [...plan.notes, ...changes],
  };
  return { label: LABEL, fingerprint: take.fingerprint, report, edits: replacing(tracks) };
}

function explainChange(
  { take, rootPath }: Analysis,
  { from }: RootPlan,
  { facing }: Options,
  after: RootFigures,
): string[] {
  const turned = Math.round(toDegrees(wrapAngle(from.yaws[0])));
  const isGuess = facing === 'auto' && from.yaws[0] !== rootPath!.yaws[0];
  const { rootMotion, rootLocked } = take.clip.settings ?? {};
  return [
    turned !== 0 &&
      `The clip began facing ${Math.abs(turned)}° to the ${turned > 0 ? 'left' : 'right'}, and was turned to face forward.` +
        (isGuess ? ' That is a guess: --facing keep overrides it.' : ''),
    rootMotion === false &&
      !rootLocked &&
      after.travelCm > 0 &&
      'The clip has root motion off. Turn on Enable Root Motion.',
  ].filter((note) => typeof note === 'string');
}

function measureRoot(
  { legCm, grid }: Analysis,
  { path: [left, up, forward], yaws }: RootPath,
  tiltDegrees: number,
): RootFigures {
  const travelCm =
    legCm *
    left.reduce(
      (sum, x, frame) =>
        frame > 0 ? sum + Math.hypot(x - left[frame - 1], forward[frame] - forward[frame - 1]) : 0,
      0,
    );
  return {
    travelCm: round(travelCm, 1),
    speedCmPerSecond: round(travelCm / (grid.end - grid.start || 1), 1),
    turnDegrees: round(toDegrees(yaws[0] - yaws[yaws.length - 1]), 1),
    heightCm: round(legCm * maxAbs(up), 1),
    tiltDegrees: round(tiltDegrees, 1),
    startCm: round(legCm * Math.hypot(left[0], forward[0]), 1),
  };
}

export function describe({ root, status, before, after, notes: said }: RootMotionReport): Block[] {
  const row = (when: string, figures: RootFigures): string[] => [
    when,
    `${figures.travelCm} cm`,
    `${figures.speedCmPerSecond} cm/s`,
    `${Math.abs(figures.turnDegrees)}°${figures.turnDegrees === 0 ? '' : figures.turnDegrees > 0 ? ' right' : ' left'}`,
    `${figures.heightCm} cm`,
    `${figures.tiltDegrees}°`,
    `${figures.startCm} cm`,
  ];
  const rows =
    status === 'changed' ? [row('before', before), row('after', after)] : [row('as it is', before)];
  return [
    ...table([root, 'travel', 'speed', 'turn', 'height', 'tilt', 'off origin'], rows, 1),
    ...notes(said),
  ];
}
