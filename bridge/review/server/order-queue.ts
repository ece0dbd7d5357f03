import { TakeForgeError } from '../../../core/errors.js';
import type { ReviewAnswerRequest } from '../../../schemas/generated/review-answer-request.js';
import type { ReviewOrder } from '../../../schemas/generated/review-poll-reply.js';

/** An order that the editor has not collected by now is withdrawn, so that it is not carried out long after. */
const COLLECTING_MS = 60_000;

type Answer = Omit<ReviewAnswerRequest, 'order'>;

/** Edits that wait for the editor to collect them with a poll, and then for its answer. */
export class OrderQueue {
  private readonly uncollected = new Set<ReviewOrder>();
  private readonly unanswered = new Map<number, (answer: Answer) => void>();
  private lastOrder = 0;

  send(content: Omit<ReviewOrder, 'order'>): Promise<Answer> {
    const order = { order: ++this.lastOrder, ...content };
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

  /** Hands each order over, once. */
  collect(): ReviewOrder[] {
    const orders = [...this.uncollected];
    this.uncollected.clear();
    return orders;
  }

  answer({ order, ...answer }: ReviewAnswerRequest): void {
    const settle = this.unanswered.get(order);
    if (!settle) throw new TakeForgeError('not-found', `order ${order} is not waiting for an answer.`);
    settle(answer);
  }

  failAll(error: string): void {
    for (const settle of this.unanswered.values()) settle({ error });
  }
}
