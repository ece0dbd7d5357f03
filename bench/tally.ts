import { formatShare, type Row } from './row.js';

/** Counts the trials that pass each test. With `TAKEFORGE_DEBUG` set, it prints those that fail. */
export class Tally {
  private readonly counts = new Map<string, { passed: number; all: number }>();

  add(measure: string, isPassed: boolean, detail = ''): void {
    const { passed, all } = this.counts.get(measure) ?? { passed: 0, all: 0 };
    this.counts.set(measure, { passed: passed + Number(isPassed), all: all + 1 });
    if (!isPassed && process.env.TAKEFORGE_DEBUG) console.log(`${measure}: ${detail}`);
  }

  countTrials(measure: string): number {
    return this.counts.get(measure)?.all ?? 0;
  }

  /** @param findGoal The percentage of a measure's trials that should pass, if it has a goal. */
  rows(findGoal?: (measure: string) => number | undefined): Row[] {
    return [...this.counts].map(([measure, { passed, all }]) => {
      const goal = findGoal?.(measure);
      const target = goal === undefined ? undefined : { text: `${goal}%`, met: 100 * passed >= goal * all };
      return { measure, value: formatShare(passed, all), target };
    });
  }
}
