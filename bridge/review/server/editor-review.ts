import { TakeForgeError } from '../../../core/errors.js';
import { checkRig } from '../../../core/checks/check.js';
import type { ReviewAnswerRequest } from '../../../schemas/generated/review-answer-request.js';
import type { ReviewApplyReply } from '../../../schemas/generated/review-apply-reply.js';
import type { ReviewApplyRequest } from '../../../schemas/generated/review-apply-request.js';
import type { ReviewOrder, ReviewPollReply } from '../../../schemas/generated/review-poll-reply.js';
import { transactionToWire } from '../../wire/edits.js';
import type { FramedTake } from '../../wire/takes.js';
import type { Model, Subject } from '../shared/messages.js';
import { runRepair } from '../shared/repair.js';
import { Listing } from './listing.js';
import { changedSincePreview, notListed, type Review } from './review.js';
import { SUFFIXES } from './suffixes.js';
import { faultsOf } from './triage.js';

/** How long a browser may take to open the page, and to come back when the page is reloaded. */
const [OPENING_MS, RELOADING_MS] = [120_000, 5_000];
/** An order that the editor has not collected by now is withdrawn, so that it cannot strike much later. */
const COLLECTING_MS = 60_000;

type FramedSubject = Subject & { readonly take: FramedTake };
type Answer = Omit<ReviewAnswerRequest, 'order'>;

/** Takes that an editor has sent. Only the editor can write them, so an Apply waits for its next poll. */
export class EditorReview implements Review {
  readonly listing: Listing;
  private readonly subjects = new Map<string, FramedSubject>();
  private readonly uncollected = new Set<ReviewOrder>();
  private readonly unanswered = new Map<number, (answer: Answer) => void>();
  private lastOrder = 0;
  private lastTakeAt = Date.now();

  constructor(title: string) {
    this.listing = new Listing({ title, host: 'editor' });
  }

  add(id: string, take: FramedTake): void {
    const subject = { take, rigReport: checkRig(take, [take.clip]), isRestPose: false };
    this.subjects.set(id, subject);
    const listed = { name: take.clip.name, faults: faultsOf(subject) };
    this.listing.put({ id, fingerprint: take.fingerprint, takes: [listed] });
    this.lastTakeAt = Date.now();
  }

  addUnreadable(id: string, message: string): void {
    this.subjects.delete(id);
    this.listing.put({ id, fingerprint: '', takes: [], failure: { code: 'unreadable', message } });
  }

  poll(): ReviewPollReply {
    const { isFollowed, lastFollowedAt } = this.listing;
    const deadline = lastFollowedAt ? lastFollowedAt + RELOADING_MS : this.lastTakeAt + OPENING_MS;
    const orders = [...this.uncollected];
    this.uncollected.clear();
    return { open: isFollowed || orders.length > 0 || Date.now() < deadline, orders };
  }

  answer({ order, ...answer }: ReviewAnswerRequest): void {
    const settle = this.unanswered.get(order);
    if (!settle) throw new TakeForgeError('not-found', `order ${order} is not waiting for an answer.`);
    settle(answer);
  }

  /** The editor has stopped polling. */
  close(): void {
    this.listing.end();
    for (const settle of this.unanswered.values())
      settle({ error: 'the editor has closed this review. Open it again from the TakeForge menu.' });
  }

  refresh(): void {
    // The editor sends what changes.
  }

  async subject(source: string): Promise<FramedSubject> {
    const subject = this.subjects.get(source);
    if (!subject) throw notListed(source);
    return subject;
  }

  async model(): Promise<Model> {
    return { notes: [] };
  }

  async apply({ source: id, fingerprint, repair }: ReviewApplyRequest): Promise<ReviewApplyReply> {
    const subject = await this.subject(id);
    if (fingerprint !== subject.take.fingerprint) throw changedSincePreview();
    const { label, edits } = transactionToWire(subject.take, runRepair(subject, repair));
    if (edits.length === 0) return { changed: 0, warnings: [] };
    const { tool } = repair;
    const suffix = tool === 'sync-ik' ? undefined : SUFFIXES[tool];
    const answer = await this.send({ order: ++this.lastOrder, id, tool, suffix, label, fingerprint, edits });
    if (answer.error !== undefined) throw new TakeForgeError('editor', answer.error);
    return { changed: 1, written: answer.id ?? id, warnings: answer.warnings ?? [] };
  }

  async undo(): Promise<void> {
    throw new TakeForgeError('no-undo', 'the editor keeps the undo history. Undo it there.');
  }

  private send(order: ReviewOrder): Promise<Answer> {
    return new Promise((resolve) => {
      const settle = (answer: Answer): void => {
        clearTimeout(timer);
        this.uncollected.delete(order);
        this.unanswered.delete(order.order);
        resolve(answer);
      };
      const timer = setTimeout(() => {
        if (this.uncollected.has(order))
          settle({
            error: 'the editor did not respond, so nothing was changed. Close its dialogs, then try again.',
          });
      }, COLLECTING_MS).unref();
      this.uncollected.add(order);
      this.unanswered.set(order.order, settle);
    });
  }
}
