import { counted } from '../../core/words.js';
import type { BaselineEntry } from '../../schemas/generated/baseline.js';
import type { BaselineOutcome } from '../../schemas/generated/run.js';
import type { RunEnd } from '../operations/run.js';
import { indent, plain } from './terminal.js';

/** Without --verbose, this many of a baseline's unneeded entries are named. */
const MOST_NAMED = 20;

/** What a run of `check` says of its baselines and reports. */
export function findingsLines({ baselines = [], reports = [] }: RunEnd, isVerbose = false): string[] {
  return [
    ...baselines.flatMap((each) => baselineLines(each, isVerbose)),
    ...reports.map((path) => `Wrote ${path}`),
  ].map(plain);
}

function baselineLines({ file, entries, unneeded, updated }: BaselineOutcome, isVerbose: boolean): string[] {
  if (updated)
    return [
      `${file} now accepts ${counted(entries, 'finding')}: ${updated.added} added, ${updated.removed} removed.`,
    ];
  if (unneeded.length === 0) return [];
  const named = unneeded.slice(0, isVerbose ? undefined : MOST_NAMED).map(nameEntry);
  const rest = unneeded.length - named.length;
  return [
    `${file} no longer needs ${unneeded.length} of its entries. --update-baseline removes them:`,
    ...indent([...named, ...(rest > 0 ? [`and ${rest} more, which --verbose names`] : [])]),
  ];
}

function nameEntry({ file, clip, code, bone }: BaselineEntry): string {
  return `${file}${clip ? `, ${clip}` : ''}: ${code}${bone ? ` of ${bone}` : ''}`;
}
