import type { AnalysisSummary } from '../../../schemas/generated/analysis-summary.js';
import type { InspectedCurve, InspectReport } from '../../../schemas/generated/inspect-report.js';
import type { InspectResult } from '../../../schemas/generated/inspect-run.js';
import { round } from '../../math/scalar.js';
import { minMax } from '../../math/series.js';
import { notes, table, text, type Block, type Cell } from '../../pipeline/blocks.js';
import { counted } from '../../words.js';

const SOURCES: Readonly<Record<string, string>> = {
  user: 'as given',
  file: 'from the file',
  guess: 'guessed',
};
const NAMES_A_LINE = 6;

export function describeFile(
  { bones, space, clips }: InspectResult,
  clipName: (name: string) => string,
): Block[] {
  const lines = Array.from({ length: Math.ceil(bones.length / NAMES_A_LINE) }, (_, line) =>
    text(
      bones
        .slice(line * NAMES_A_LINE, (line + 1) * NAMES_A_LINE)
        .map((name) => name || '(unnamed)')
        .join(', '),
      'dim',
    ),
  );
  return [
    text(
      `${counted(bones.length, 'bone')}, ${counted(clips.length, 'clip')}. ${space.up.toUpperCase()} up, ${space.handedness}-handed, ${round(space.cmPerUnit, 4)} cm a unit.`,
    ),
    { kind: 'section', title: 'Bones', blocks: lines, isShared: true },
    ...clips.map((report): Block => ({
      kind: 'section',
      title: clipName(report.clip),
      blocks: describe(report),
    })),
  ];
}

export function describe({
  frames,
  frameRate,
  seconds,
  keyedBones,
  curves,
  markers,
  settings,
  analysis,
}: InspectReport): Block[] {
  const stated = Object.entries(settings).flatMap(([name, value]) => (value === true ? name : []));
  return [
    ...table(undefined, [
      row(
        'Length',
        `${counted(frames, 'frame')} at ${frameRate} fps, ${seconds.toFixed(3)} s`,
        analysis.grid.source,
      ),
      row('Keyed', counted(keyedBones, 'bone')),
      ...(stated.length > 0 ? [row('Settings', stated.join(', '), 'file')] : []),
      ...analysisRows(analysis),
    ]),
    ...table(['curve', 'keys', 'lowest', 'highest'], curves.map(curveRow), 1),
    ...table(
      ['marker', 'at'],
      markers.map(({ name, seconds }) => [name, `${seconds.toFixed(3)} s`]),
      1,
    ),
    ...notes([
      ...analysis.notes,
      ...(analysis.refusal === undefined ? [] : [`No humanoid was found: ${analysis.refusal}`]),
    ]),
  ];
}

function analysisRows({ loop, body }: AnalysisSummary): Cell[][] {
  const loopRow = row('Loop', loop.loops ? (loop.closes ? 'yes' : 'yes, with a seam') : 'no', loop.source);
  if (!body) return [loopRow];
  const { floor, referenceFrame, referencePose, contacts, roles } = body;
  return [
    loopRow,
    row('Body', `humanoid, legs of ${body.legCm.toFixed(1)} cm`, roles.source),
    row(
      'Reference pose',
      referencePose.from === 'rebuilt' ? 'rebuilt from the bones' : `the ${referencePose.from} pose`,
      referencePose.source,
    ),
    row('First frame', referenceFrame.isPresent ? 'a reference pose' : 'motion', referenceFrame.source),
    row(
      'Floor',
      `${floor.heightCm.toFixed(1)} cm${floor.slopeDegrees > 0 ? `, sloping by ${floor.slopeDegrees}°` : ''}`,
      floor.source,
    ),
    row(
      'Feet',
      counted(contacts.length, 'contact') +
        (body.inPlace ? `, in place at ${body.groundSpeedCmPerSecond.toFixed(0)} cm/s` : ''),
      'guess',
    ),
  ];
}

function curveRow({ name, values }: InspectedCurve): Cell[] {
  const extremes = minMax(Float64Array.from(values));
  return [name, `${values.length}`, ...extremes.map((value) => `${round(value, 3)}`)];
}

function row(name: string, value: string, source = ''): Cell[] {
  return [name, value, { text: SOURCES[source] ?? source, tone: 'dim' }];
}
