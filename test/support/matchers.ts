/** Matches a list of numbers to `digits` decimals. */
export const near = (numbers, digits = 3) => [...numbers].map((number) => expect.closeTo(number, digits));

/** Matches an error with this code, whose message holds the text or fits the pattern. */
export const refusal = (code, words: string | RegExp = '') =>
  expect.objectContaining({
    code,
    message: typeof words === 'string' ? expect.stringContaining(words) : expect.stringMatching(words),
  });
