import type { Schema } from '../../schemas/schema.js';
import { validate } from '../validate.js';
import type { Pieces } from '../wire/pieces.js';

/** What the routes of one bridge share. */
export interface Context {
  readonly pieces: Pieces;
}

/** One of the documented /v1 routes. What it returns is the JSON reply. */
export interface Route {
  readonly method: 'get' | 'post';
  readonly path: string;
  readonly handle: (body: unknown, context: Context) => unknown;
}

export function post<Request, Reply>(
  path: string,
  schema: Schema<Request>,
  handle: (request: Request, context: Context) => Reply,
): Route {
  return { method: 'post', path, handle: (body, context) => handle(validate(schema, body), context) };
}
