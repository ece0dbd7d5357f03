import { TakeForgeError } from '../../../core/errors.js';
import type { TargetRig } from '../../../core/options.js';
import type { ReviewAcceptRequest } from '../../../schemas/generated/review-accept-request.js';
import type { ReviewApplyRequest } from '../../../schemas/generated/review-apply-request.js';
import type { Accepted, Applied, Forecast, Model, ReviewTake } from '../shared/messages.js';
import type { Listing } from './listing.js';

/** The takes that one page shows: those of some files, or those that an editor has sent. */
export interface Review {
  readonly listing: Listing;
  /** Looks for sources that have come, gone or changed. The listing tells what it finds. */
  refresh(): Promise<void> | void;
  take(source: string, take: string): Promise<ReviewTake>;
  /** The source as the value of a tool's `rig` option. */
  target(source: string): Promise<TargetRig>;
  model(source: string): Promise<Model>;
  /** What `apply` would do to each of the request's takes. */
  forecast(request: ReviewApplyRequest): Promise<Forecast[]>;
  apply(request: ReviewApplyRequest): Promise<Applied>;
  /** Takes back that very write, or refuses. */
  undo(write: number): void;
  accept(request: ReviewAcceptRequest): Promise<Accepted>;
  /** For a source whose format states no unit. Without a length, the unit is guessed again. */
  setUnit(source: string, cmPerUnit?: number): void;
}

export function notListed(what: string): TakeForgeError {
  return new TakeForgeError('not-found', `${what} is not part of this review. Choose a take from the list.`);
}

export function changedSincePreview(): TakeForgeError {
  return new TakeForgeError(
    'stale',
    'it has changed since it was previewed, so it was left as it is. Look at the new preview, then apply again.',
  );
}

export function reviewEnded(): TakeForgeError {
  return new TakeForgeError('not-found', 'this review has ended. Open it again.');
}
