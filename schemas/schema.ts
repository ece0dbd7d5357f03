declare const describes: unique symbol;

/** A JSON Schema, tagged with the type of the documents that it accepts. */
export interface Schema<T> {
  readonly [describes]?: T;
  readonly [keyword: string]: unknown;
}
