import { Analysis } from '../../core/analysis/analysis.js';
import { measureExtent, pointAt } from '../../core/analysis/contacts/paths.js';
import { withTracks } from '../../core/animation/clip.js';
import {
  bakeTracks,
  buildMotion,
  composeMotion,
  relativeMotion,
  transformAt,
} from '../../core/animation/motion.js';
import type { Take } from '../../core/animation/take.js';
import { check } from '../../core/checks/check.js';
import { toDegrees } from '../../core/math/scalar.js';
import * as vec3 from '../../core/math/vec3.js';
import type { CheckCode } from '../../schemas/generated/check-report.js';
import { Fixture } from '../check/fixture.js';
import { INJECTORS } from '../check/trials.js';
import { runOnTake } from '../run-tool.js';

/**
 * The root held at rest, and its motion on its children, as a rig without root motion would have it.
 * @param fromOrigin Moves the whole clip so that the root began at rest.
 */
export function foldRoot(take: Take, fromOrigin = true): Take {
  const { body, playback } = new Analysis(take);
  const root = body.root!;
  const times = Float32Array.from(playback.times);
  const held = buildMotion(times.length, () => body.referencePose[root]);
  const start = fromOrigin ? buildMotion(times.length, () => transformAt(playback.component(root), 0)) : held;
  const tracks = take.skeleton.flatMap(({ parent }, bone) =>
    parent === root
      ? bakeTracks(
          bone,
          times,
          composeMotion(relativeMotion(start, playback.component(root)), playback.local(bone)),
        )
      : [],
  );
  const rootTracks = bakeTracks(root, times, playback.relativeTo(take.skeleton[root].parent, held));
  return { ...take, clip: withTracks(take.clip, [...tracks, ...rootTracks]) };
}

export interface Extraction {
  readonly kind: 'cycles' | 'turns' | 'starts, stops, pivots and others';
  readonly degrees: number;
  readonly cm: number;
}

/** How far from the animator's root ours ends, each seen from its own start. Undefined where theirs stands still. */
export async function extractAgain(take: Take, name: string): Promise<Extraction | undefined> {
  const analysis = new Analysis(take);
  if (!analysis.humanoid || !analysis.rootPath || analysis.grid.frameCount < 10) return undefined;
  const theirs = measureEnd(analysis);
  const turns = Math.abs(theirs.degrees) > 10;
  if (!turns && measureExtent(analysis.rootPath.path) * analysis.legCm < 10) return undefined;
  const ours = measureEnd(new Analysis((await runOnTake('root-motion', foldRoot(take))).take));
  // By the animator's own names, so that our analysis does not choose the clips that it is judged on.
  const isCycle =
    /loop|walk|run|jog|sprint/i.test(name) &&
    !/start|stop|pivot|turn|jump|land|box|diamond|hourglass|prism|shuffle|transition|traversal/i.test(name);
  return {
    kind: turns ? 'turns' : isCycle ? 'cycles' : 'starts, stops, pivots and others',
    degrees: Math.abs(ours.degrees - theirs.degrees),
    cm: vec3.distance(ours.cm, theirs.cm),
  };
}

function measureEnd({ rootPath, legCm }: Analysis): { degrees: number; cm: vec3.Vec3 } {
  const { path, yaws } = rootPath!;
  const [left, , forward] = vec3.scale(
    vec3.subtract(pointAt(path, yaws.length - 1), pointAt(path, 0)),
    legCm,
  );
  const [cosine, sine] = [Math.cos(yaws[0]), Math.sin(yaws[0])];
  return {
    degrees: toDegrees(yaws[yaws.length - 1] - yaws[0]),
    cm: [left * cosine - forward * sine, 0, left * sine + forward * cosine],
  };
}

/** What is wrong after a fault is injected and its named repair is run. Undefined where there is nothing to repair. */
export async function repairInjected(
  code: CheckCode,
  clean: Take,
  random: () => number,
): Promise<string[] | undefined> {
  const fixture = new Fixture(clean, random);
  const take = fixture.last >= 10 ? INJECTORS[code](fixture)?.take : undefined;
  const listFaults = (each: Take): ReturnType<typeof check>['findings'] =>
    check(each).findings.filter(({ severity }) => severity !== 'note');
  const before = take ? listFaults(take) : [];
  const finding = before.find((each) => each.code === code && each.repair);
  if (!take || !finding) return undefined;
  const once = await runOnTake(finding.repair!, take, finding.repairOptions);
  const twice = await runOnTake(finding.repair!, once.take, finding.repairOptions);
  // The fault may have hidden a finding that the clip already had.
  const known = [...before, ...listFaults(clean)].map((each) => each.code).filter((each) => each !== code);
  const left = listFaults(once.take)
    .map((each) => each.code)
    .filter((each) => !known.includes(each));
  return [...new Set(left), ...(twice.isChanged ? ['a second run changes it'] : [])];
}
