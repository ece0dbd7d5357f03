import type { ErrorRequestHandler, RequestHandler } from 'express';
import { timingSafeEqual } from 'node:crypto';
import { TakeForgeError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { ErrorReply } from '../../schemas/generated/error-reply.js';
import { toFailure } from '../failure.js';

/** A well-formed request that a tool refuses gets 422. */
const STATUS_OF_CODE: Record<string, number> = {
  'bad-request': 400,
  'invalid-field': 400,
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  stale: 409,
  limit: 413,
  'media-type': 415,
  internal: 500,
};

/** A web page can reach loopback too, under its own host name (DNS rebinding) or with its own origin. */
export const refuseForeigners: RequestHandler = ({ headers, socket }, _response, next) => {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => `${name}:${socket.localPort}`);
  if (!hosts.includes(headers.host?.toLowerCase() ?? '')) {
    throw new TakeForgeError('forbidden', `the Host header must be ${hosts[0]}.`);
  }
  if (headers.origin !== undefined && !hosts.some((host) => headers.origin === `http://${host}`)) {
    throw new TakeForgeError(
      'forbidden',
      'the Origin header names another site. Only local programs may call the bridge.',
    );
  }
  next();
};

export function requireToken(token: string): RequestHandler {
  const expected = Buffer.from(token);
  return ({ headers }, _response, next) => {
    const given = Buffer.from(/^bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1] ?? '');
    if (given.length === expected.length && timingSafeEqual(given, expected)) return next();
    throw new TakeForgeError(
      'unauthorized',
      'send "Authorization: Bearer <token>", with the token that this launch printed.',
    );
  };
}

export const requireJson: RequestHandler = (request, _response, next) => {
  if (request.method !== 'POST' || request.is('json') !== false) return next();
  throw new TakeForgeError('media-type', 'the Content-Type header must be application/json.');
};

export const noSuchRoute: RequestHandler = ({ method, path }) => {
  throw new TakeForgeError(
    'not-found',
    `there is no route ${method} ${path}. This bridge's routes start with /v1.`,
  );
};

export const replyWithError: ErrorRequestHandler = (
  error: Error & { status?: number },
  _request,
  response,
  next,
) => {
  if (response.headersSent) return next(error);
  const reply: ErrorReply = { error: toFailure(explainParser(error)) };
  response.status(STATUS_OF_CODE[reply.error.code] ?? 422).json(reply);
};

/** express marks what it could not parse with a 4xx status. */
function explainParser(error: Error & { status?: number }): Error {
  if (error.status === 413) {
    return new TakeForgeError(
      'limit',
      `the body is over ${LIMITS.requestBytes} bytes. Send the take in pieces, through /v1/pieces.`,
    );
  }
  if (error.status === undefined || error.status >= 500) return error;
  return new TakeForgeError('bad-request', `the request cannot be read as JSON (${error.message}).`);
}
