import { Router, type Response } from 'express';
import { findTool } from '../../../core/tools/index.js';
import { reviewAcceptRequestSchema } from '../../../schemas/generated/review-accept-request.js';
import {
  reviewApplyRequestSchema,
  type ReviewApplyRequest,
} from '../../../schemas/generated/review-apply-request.js';
import { reviewUndoRequestSchema } from '../../../schemas/generated/review-undo-request.js';
import { reviewUnitRequestSchema } from '../../../schemas/generated/review-unit-request.js';
import { checkDocuments } from '../../formats/documents.js';
import { validate } from '../../validate.js';
import { pack } from '../shared/packing.js';
import type { Reviews } from './reviews.js';

/** What the page asks of its review. */
export function pageRoutes(reviews: Reviews): Router {
  return Router()
    .get('/:review/listing', ({ params }, response) => {
      const { listing } = reviews.get(params.review);
      response.type('application/x-ndjson').set('Cache-Control', 'no-store');
      // The open connection is how the server knows that the page is open. A hidden tab would delay a heartbeat.
      const stop = listing.follow({
        send: (changes) => response.writableEnded || response.write(`${JSON.stringify(changes)}\n`),
        end: () => response.end(),
      });
      response.on('close', stop);
    })
    .post('/:review/refresh', async ({ params }, response) => {
      await reviews.get(params.review).refresh();
      response.json({});
    })
    .get('/:review/take', async ({ params, query }, response) => {
      sendPacked(response, await reviews.get(params.review).take(toText(query.source), toText(query.take)));
    })
    .get('/:review/target', async ({ params, query }, response) => {
      sendPacked(response, await reviews.get(params.review).target(toText(query.source)));
    })
    .get('/:review/model', async ({ params, query }, response) => {
      sendPacked(response, await reviews.get(params.review).model(toText(query.source)));
    })
    .post('/:review/forecast', async ({ params, body }, response) => {
      response.json(await reviews.get(params.review).forecast(checkApplyRequest(body)));
    })
    .post('/:review/apply', async ({ params, body }, response) => {
      response.json(await reviews.get(params.review).apply(checkApplyRequest(body)));
    })
    .post('/:review/undo', ({ params, body }, response) => {
      reviews.get(params.review).undo(validate(reviewUndoRequestSchema, body).write);
      response.json({});
    })
    .post('/:review/accept', async ({ params, body }, response) => {
      response.json(await reviews.get(params.review).accept(validate(reviewAcceptRequestSchema, body)));
    })
    .post('/:review/unit', ({ params, body }, response) => {
      const { source, cmPerUnit } = validate(reviewUnitRequestSchema, body);
      reviews.get(params.review).setUnit(source, cmPerUnit);
      response.json({});
    });
}

function checkApplyRequest(body: unknown): ReviewApplyRequest {
  const request = validate(reviewApplyRequestSchema, body);
  checkDocuments(findTool(request.tool).options, request.options, ['options']);
  return request;
}

function toText(parameter: unknown): string {
  return typeof parameter === 'string' ? parameter : '';
}

function sendPacked(response: Response, value: unknown): void {
  response.type('application/octet-stream').set('Cache-Control', 'no-store').end(pack(value));
}
