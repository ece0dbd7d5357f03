import type { Analysis } from '../analysis/analysis.js';
import { eitherPart } from '../analysis/contacts/detect.js';
import { isNamedAsGait } from '../analysis/loop.js';
import type { Marker } from '../animation/clip.js';
import { SIDES, type Side } from '../humanoid/body.js';
import { splitWords } from '../humanoid/names.js';
import { findRuns } from '../math/series.js';
import { shortList } from '../words.js';
import type { ClipContext, Humanoid } from './context.js';
import { atTime, type Fault } from './fault.js';

/** Seconds. A marker this near a contact is on it. */
const ON_CONTACT = 0.1;
/** A set shares its markers if at least this share of its other cycles have them. */
const SHARED_BY = 0.5;

/** Walks and runs blend in step only if they have the same markers, in the same order, on the same feet. */
export function findMarkerFaults(context: Humanoid<ClipContext>): Fault[] {
  const { clip } = context.take;
  const steps = (clip.markers ?? []).filter(({ name }) => sideOf(name));
  return [...findMissing(context, steps), ...(steps.length > 1 ? findDisorder(context, steps) : [])];
}

function findMissing(
  { take: { clip }, analysis, neighbours }: Humanoid<ClipContext>,
  steps: readonly Marker[],
): Fault[] {
  if (!neighbours || !isNamedAsGait(clip.name) || !analysis.loop.loops) return [];
  const others = neighbours().filter(({ name }) => name !== clip.name && isNamedAsGait(name));
  const counts = new Map<string, number>();
  for (const { markers = [] } of others)
    for (const name of new Set(markers.map(({ name }) => name).filter(sideOf)))
      counts.set(name, (counts.get(name) ?? 0) + 1);
  const missing = [...counts].flatMap(([name, count]) =>
    count >= SHARED_BY * others.length &&
    !steps.some((step) => step.name.toLowerCase() === name.toLowerCase())
      ? name
      : [],
  );
  const liftsAFoot = (): boolean =>
    analysis.contacts.some(({ start, end }) => end - start < 0.9 * (analysis.grid.end - analysis.grid.start));
  if (missing.length === 0 || !liftsAFoot()) return [];
  const names = SIDES.map((side) => [...counts.keys()].find((name) => sideOf(name) === side));
  return [
    {
      code: 'markers-missing',
      measured: { value: missing.length, unit: 'markers' },
      says: `The clip lacks the sync markers ${shortList(missing)}, which the walks and runs beside it have.`,
      repairOptions: toRepairOptions(names),
    },
  ];
}

function findDisorder({ analysis }: Humanoid<ClipContext>, steps: readonly Marker[]): Fault[] {
  const { loop } = analysis;
  const names = SIDES.map((side) => steps.find(({ name }) => sideOf(name) === side)?.name);
  const fault = ({ seconds: time }: Marker, count: number, says: string): Fault => ({
    code: 'marker-order',
    seconds: atTime(time),
    measured: { value: count, unit: 'markers' },
    says,
    // A start or a stop may shuffle, and is not blended in step.
    isMinor: !loop.loops,
    repairOptions: toRepairOptions(names),
  });
  const repeats = steps.filter((step, at) => at > 0 && sideOf(step.name) === sideOf(steps[at - 1].name));
  if (repeats.length > 0)
    return [
      fault(
        repeats[0],
        repeats.length,
        `The marker ${repeats[0].name} comes twice in a row, with no step of the other foot.`,
      ),
    ];

  const isSwapped = steps.every((step) => {
    const side = findLastToLand(analysis, step.seconds + ON_CONTACT);
    return side !== undefined && side !== sideOf(step.name);
  });
  return isSwapped
    ? [fault(steps[0], steps.length, `The markers ${names.join(' and ')} are on each other's feet.`)]
    : [];
}

/** What has `curves` write just these two markers. It needs a name for each foot. */
function toRepairOptions(names: readonly (string | undefined)[]): Fault['repairOptions'] {
  return names.every(Boolean) ? { preset: 'none', markers: names.join() } : undefined;
}

/** A marker is put where its foot lands, or while that foot bears the body. Either way, it was the last to land. */
function findLastToLand({ gait }: Analysis, seconds: number): Side | undefined {
  const { times } = gait.paths;
  const [left, right] = SIDES.map((side) =>
    findRuns(eitherPart(gait.planted[side])).reduce(
      (last, { first }) => (first > 0 && times[first] <= seconds ? first : last),
      -1,
    ),
  );
  return left === right ? undefined : left > right ? 'left' : 'right';
}

/** `L`, `Left`, `LeftFoot`, `Foot_L`, and their kin. */
function sideOf(markerName: string): Side | undefined {
  // A marker has no namespace, so `Weapon:Left` keeps its first word.
  const words = splitWords(markerName.replace(/[:|]/g, ' '));
  const isStep = words.every((word) => /^(l|r|left|right|foot|plant|step|down|\d+)$/.test(word));
  return isStep ? SIDES.find((side) => words.includes(side) || words.includes(side[0])) : undefined;
}
