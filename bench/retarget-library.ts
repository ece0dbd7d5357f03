import { existsSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { readAsset } from '../bridge/workspace/read.js';
import { Analysis } from '../core/analysis/analysis.js';
import type { Rig, Take } from '../core/animation/take.js';
import { checkClip } from '../core/checks/check.js';
import { TakeForgeError } from '../core/errors.js';
import { retarget } from '../core/tools/retarget/retarget.js';
import type { Finding } from '../schemas/generated/check-report.js';
import { DATA, listInputs, readTakes, unlessRefused } from './data.js';
import { formatShare, type Row } from './row.js';

/** The targets, where the folder has them: Unreal's mannequin, and a Mixamo brute with short legs and long arms. */
const TARGETS = ['SKM_Manny_Simple.FBX', 'Warrok.fbx'];
const STAND_INS = ['parked/mannequin.glb', 'rigs/makehuman-mixamorig.glb'];
/** A project with more files of clips is sampled evenly, in name order. */
const MOST_FILES = 160;
const GOAL = 0.95;

interface Outcome {
  readonly project: string;
  readonly clip: string;
  /** The codes that `check` warns of in the result and not in the source, or the code of a refusal. */
  readonly added: readonly string[];
}

/** How many clips go onto each target with no warning that their source lacked. Each subfolder is one project. */
export async function run(folder = DATA): Promise<Row[]> {
  if (!existsSync(folder)) return [{ measure: 'Retarget', value: 'skipped: ../shared/data is absent' }];
  const paths = listInputs(folder);
  const found = TARGETS.flatMap((name) => paths.find((path) => basename(path) === name) ?? []);
  const targets = [];
  for (const path of found.length > 0 ? found : STAND_INS.map((name) => join(DATA, name))) {
    const { space, skeleton } = await readAsset(path);
    targets.push({ name: basename(path), rig: { space, skeleton }, outcomes: [] as Outcome[] });
  }

  const findProject = (path: string): string => relative(folder, path).split(sep).slice(0, -1)[0] ?? '.';
  for (const project of new Set(paths.map(findProject))) {
    const files = [];
    for (const path of paths.filter((each) => findProject(each) === project).sort())
      if ((await readHumanoidClips(path)).length > 0) files.push(path);
    const step = Math.ceil(files.length / MOST_FILES);
    for (const path of files.filter((_, at) => at % step === 0)) {
      for (const take of await readHumanoidClips(path)) {
        // An FBX's keys are read when they are first used, and only then found to be damaged.
        const known = unlessRefused(() => listWarningCodes(take));
        if (!known) continue;
        for (const { rig, outcomes } of targets)
          outcomes.push({ project, clip: basename(path), added: judge(take, rig, known) });
      }
    }
  }
  return targets.flatMap(({ name, outcomes }) => describe(name, outcomes));
}

async function readHumanoidClips(path: string): Promise<Take[]> {
  const takes = await readTakes(path, { skeletons: false, project: false });
  return (
    unlessRefused(() => takes.filter((take) => take.clip.tracks.length > 0 && new Analysis(take).humanoid)) ??
    []
  );
}

function listWarningCodes(take: Take): Set<string> {
  const counts = ({ severity }: Finding): boolean => severity === 'warning' || severity === 'error';
  return new Set(
    checkClip(take)
      .findings.filter(counts)
      .map(({ code }) => code),
  );
}

function judge(source: Take, target: Rig, known: ReadonlySet<string>): string[] {
  try {
    const [{ clip }] = retarget(source, target).edits;
    return [...listWarningCodes({ ...target, fingerprint: '', clip })].filter((code) => !known.has(code));
  } catch (error) {
    if (error instanceof TakeForgeError) return [error.code];
    throw error;
  }
}

function describe(target: string, outcomes: readonly Outcome[]): Row[] {
  const countClean = (some: readonly Outcome[]): number =>
    some.filter(({ added }) => added.length === 0).length;
  const share = (some: readonly Outcome[]): string => formatShare(countClean(some), some.length);
  const projects = [...new Set(outcomes.map(({ project }) => project))];
  const codes = [...new Set(outcomes.flatMap(({ added }) => added))].sort();
  return [
    {
      measure: `Onto ${target}: clips with no new warning`,
      value: share(outcomes),
      target: { text: `${100 * GOAL}%`, met: countClean(outcomes) >= GOAL * outcomes.length },
    },
    ...projects.map((name) => ({
      measure: `  ${name}`,
      value: share(outcomes.filter(({ project }) => project === name)),
    })),
    ...codes.map((code) => {
      const clips = outcomes.filter(({ added }) => added.includes(code));
      return { measure: `  new ${code}`, value: `${clips.length}, such as ${clips[0].clip}` };
    }),
  ];
}
