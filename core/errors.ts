/**
 * A fault in the user's input or call, as opposed to a bug. The message gives the cause and the way out;
 * the host that knows the file or asset adds its name.
 */
export class TakeForgeError extends Error {
  override readonly name = 'TakeForgeError';

  /** @param code A stable kebab-case word that programs can match on, such as `ik-naming`. */
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** A fault in one field of a request, of options or of a stored file. */
export class FieldError extends TakeForgeError {
  readonly field: string;

  /** @param problem Continues the field's name: `must be a number`. */
  constructor(
    readonly path: readonly (string | number)[],
    readonly problem: string,
  ) {
    const field = path
      .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
      .join('')
      .replace(/^\./, '');
    super('invalid-field', `${field || 'the document'} ${problem}.`);
    this.field = field;
  }
}
