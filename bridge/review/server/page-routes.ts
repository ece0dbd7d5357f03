import { Router, type Request, type Response } from 'express';
import { reviewApplyRequestSchema } from '../../../schemas/generated/review-apply-request.js';
import { reviewUndoRequestSchema } from '../../../schemas/generated/review-undo-request.js';
import { validate } from '../../validate.js';
import { pack } from '../shared/packing.js';
import type { Reviews } from './reviews.js';

/** What the page asks of its review. */
export function pageRoutes(reviews: Reviews): Router {
  return Router()
    .get('/:review/listing', ({ params }, response) => {
      const { listing } = reviews.get(params.review);
      response.type('application/x-ndjson').set('Cache-Control', 'no-store');
      // The connection stays open. Unlike a timer, which a hidden tab slows down, it shows that the page is too.
      const stop = listing.follow({
        send: (changes) => response.writableEnded || response.write(`${JSON.stringify(changes)}\n`),
        end: () => response.end(),
      });
      response.on('close', stop);
    })
    .post('/:review/refresh', ({ params }, response) => {
      reviews.get(params.review).refresh();
      response.json({});
    })
    .get('/:review/take', async ({ params, query }, response) => {
      sendPacked(response, await reviews.get(params.review).subject(sourceIn(query), Number(query.take)));
    })
    .get('/:review/model', async ({ params, query }, response) => {
      sendPacked(response, await reviews.get(params.review).model(sourceIn(query)));
    })
    .post('/:review/apply', async ({ params, body }, response) => {
      response.json(await reviews.get(params.review).apply(validate(reviewApplyRequestSchema, body)));
    })
    .post('/:review/undo', async ({ params, body }, response) => {
      await reviews.get(params.review).undo(validate(reviewUndoRequestSchema, body).source);
      response.json({});
    });
}

function sourceIn({ source }: Request['query']): string {
  return typeof source === 'string' ? source : '';
}

function sendPacked(response: Response, value: unknown): void {
  response.type('application/octet-stream').set('Cache-Control', 'no-store').end(pack(value));
}
