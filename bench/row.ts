/** One measured figure. A benchmark module exports `async function run(): Promise<Row[]>`. */
export interface Row {
  readonly measure: string;
  /** With its unit. */
  readonly value: string;
  /** The peer's figure for the same work, with the peer's name. */
  readonly beside?: string;
  /** The goal, and whether the value meets it. */
  readonly target?: { readonly text: string; readonly met: boolean };
}

/** `3 of 4 (75.0%)` */
export function formatShare(count: number, of: number): string {
  return of === 0 ? 'no cases' : `${count} of ${of} (${((100 * count) / of).toFixed(1)}%)`;
}
