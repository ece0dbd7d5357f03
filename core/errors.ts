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
