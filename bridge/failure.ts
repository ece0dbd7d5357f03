import { TakeForgeError } from '../core/errors.js';
import type { Failure } from '../schemas/generated/error-reply.js';

/** A fault in one field of a request or a stored file. */
export class FieldError extends TakeForgeError {
  readonly field: string;

  /** @param problem Continues the field's name: `must be a number`. */
  constructor(
    readonly path: readonly (string | number)[],
    problem: string,
  ) {
    const field = path
      .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
      .join('')
      .replace(/^\./, '');
    super('invalid-field', `${field || 'the document'} ${problem}.`);
    this.field = field;
  }
}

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
