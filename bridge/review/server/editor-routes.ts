import { Router } from 'express';
import { FieldError } from '../../../core/errors.js';
import { reviewAnswerRequestSchema } from '../../../schemas/generated/review-answer-request.js';
import type { ReviewOpenReply } from '../../../schemas/generated/review-open-reply.js';
import { reviewOpenRequestSchema } from '../../../schemas/generated/review-open-request.js';
import type { ReviewPollReply } from '../../../schemas/generated/review-poll-reply.js';
import { reviewTakeRequestSchema } from '../../../schemas/generated/review-take-request.js';
import type { Pieces } from '../../wire/pieces.js';
import { takeFromWire } from '../../wire/takes.js';
import { validate } from '../../validate.js';
import { EditorReview } from './editor-review.js';
import { reviewEnded } from './review.js';
import { pageUrl, type Reviews } from './reviews.js';

const CLOSED: ReviewPollReply = { open: false, orders: [], resend: [] };

/** What the editor's plugin asks: it opens a review, sends takes, polls for orders, and answers them. */
export function editorRoutes(reviews: Reviews, pieces: Pieces): Router {
  const find = (id: string): EditorReview | undefined => {
    const review = reviews.find(id);
    return review instanceof EditorReview ? review : undefined;
  };
  const get = (id: string): EditorReview => {
    const review = find(id);
    if (!review) throw reviewEnded();
    return review;
  };
  const close = (id: string): void => {
    const review = find(id);
    if (review) reviews.remove(id);
    review?.close();
  };

  return Router()
    .post('/', ({ body, headers, socket }, response) => {
      const review = reviews.add(new EditorReview(validate(reviewOpenRequestSchema, body).title));
      const token = headers.authorization!.split(' ').at(-1)!;
      const url = pageUrl({ url: `http://127.0.0.1:${socket.localPort}`, token }, review);
      response.json({ review, url } satisfies ReviewOpenReply);
    })
    .post('/:review/take', async ({ params, body }, response) => {
      const { id, take, source, error } = validate(reviewTakeRequestSchema, body);
      if (take) await get(params.review).add(id, takeFromWire(take, pieces), source);
      else if (error !== undefined) get(params.review).addUnreadable(id, error);
      else throw new FieldError(['take'], 'is missing');
      response.json({});
    })
    .post('/:review/poll', ({ params }, response) => {
      const reply = find(params.review)?.poll() ?? CLOSED;
      if (!reply.open) close(params.review);
      response.json(reply);
    })
    .post('/:review/answer', ({ params, body }, response) => {
      get(params.review).answer(validate(reviewAnswerRequestSchema, body));
      response.json({});
    })
    .post('/:review/close', ({ params }, response) => {
      close(params.review);
      response.json({});
    });
}
