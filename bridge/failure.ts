import { FieldError, TakeForgeError } from '../core/errors.js';
import type { Failure } from '../schemas/generated/error-reply.js';

/** Any thrown value as something to show. A bug shows its stack only under TAKEFORGE_DEBUG. */
export function toFailure(error: unknown): Failure {
  if (error instanceof FieldError) return { code: error.code, message: error.message, field: error.field };
  if (error instanceof TakeForgeError) return { code: error.code, message: error.message };
  const cause =
    error instanceof Error ? (process.env.TAKEFORGE_DEBUG ? error.stack : error.message) : String(error);
  return {
    code: 'internal',
    message: `TakeForge hit a bug (${cause}). Please report it, with TAKEFORGE_DEBUG=1 set.`,
  };
}
