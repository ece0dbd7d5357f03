import { Analysis } from '../../analysis/analysis.js';
import { withTracks, type Track } from '../../animation/clip.js';
import { replacing } from '../../animation/transaction.js';
import { measureGaps, type Gaps } from './gaps.js';

/** A clip on its way to the floor, with a planted foot. */
export class Stage {
  private constructor(
    readonly analysis: Analysis,
    /** All that has been changed so far. */
    readonly tracks: readonly Track[],
    private readonly isFlat: boolean,
    private measured?: Gaps,
  ) {}

  /** Undefined if no foot is planted. */
  static of(analysis: Analysis, isFlat: boolean, tracks: readonly Track[] = []): Stage | undefined {
    const gaps = measureGaps(analysis, isFlat);
    return gaps && new Stage(analysis, tracks, isFlat, gaps);
  }

  get gaps(): Gaps {
    return (this.measured ??= measureGaps(this.analysis, this.isFlat)!);
  }

  /** The stage with these tracks too, or this one if they would leave no foot planted. */
  advance(tracks: readonly Track[]): Stage {
    if (tracks.length === 0) return this;
    this.release();
    const edited = this.analysis.after(replacing(tracks));
    // A reference pose that was rebuilt from the clip changes with it, and the next run will see the new one.
    const isRebuilt = this.analysis.body.referencePoseFrom === 'rebuilt';
    const after = isRebuilt ? new Analysis(edited.take, edited.overrides) : edited;
    return Stage.of(after, this.isFlat, withTracks({ name: '', tracks: this.tracks }, tracks).tracks) ?? this;
  }

  /** Lets go of what can be measured again, so that a long take has one stage's paths in memory at a time. */
  release(): void {
    this.measured = undefined;
    this.analysis.release();
  }
}
