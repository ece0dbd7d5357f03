import { TakeForgeError } from '../../../core/errors.js';
import type { ReviewApplyReply } from '../../../schemas/generated/review-apply-reply.js';
import type { ReviewApplyRequest } from '../../../schemas/generated/review-apply-request.js';
import type { Model, Subject } from '../shared/messages.js';
import type { Listing } from './listing.js';

/** The takes that one page shows: those of some files, or those that an editor has sent. */
export interface Review {
  readonly listing: Listing;
  /** Looks for sources that have come, gone or changed. The listing tells what it finds. */
  refresh(): void;
  subject(source: string, take: number): Promise<Subject>;
  model(source: string): Promise<Model>;
  apply(request: ReviewApplyRequest): Promise<ReviewApplyReply>;
  /** Takes back the last Apply that changed the source in place. */
  undo(source: string): Promise<void>;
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
