import type { Schema } from '../../schemas/schema.js';
import { validate } from '../validate.js';
import type { Pieces } from '../wire/pieces.js';

/** What `handle` returns is the JSON reply. */
export interface Route {
  readonly method: 'get' | 'post';
  readonly path: string;
  readonly handle: (body: unknown, pieces: Pieces) => unknown;
}

export function post<Request, Reply>(
  path: string,
  schema: Schema<Request>,
  handle: (request: Request, pieces: Pieces) => Reply,
): Route {
  return { method: 'post', path, handle: (body, pieces) => handle(validate(schema, body), pieces) };
}
