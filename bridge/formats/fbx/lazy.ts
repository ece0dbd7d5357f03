import type { Keys } from '../../../core/animation/clip.js';

/**
 * `identity` with keys that are made when first used. A tool often needs a few bones of a hundred, and unpacking
 * curves is most of the cost of reading. A damaged curve is therefore reported when it is first used.
 */
export function withLazyKeys<Identity extends object>(identity: Identity, make: () => Keys): Identity & Keys {
  const lazy = Object.defineProperty(identity, STATE, { value: { make } });
  return Object.defineProperties(lazy, ACCESSORS) as Identity & Keys;
}

const STATE = Symbol('lazy keys');

interface Lazy {
  readonly [STATE]: { readonly make: () => Keys; keys?: Keys };
}

/** Own and enumerable, so that a spread copies the keys. All tracks share them, which keeps property access fast. */
const ACCESSORS: PropertyDescriptorMap = Object.fromEntries(
  (['interpolation', 'times', 'values'] as const).map((field) => [
    field,
    {
      enumerable: true,
      get(this: Lazy) {
        const state = this[STATE];
        return (state.keys ??= state.make())[field];
      },
    },
  ]),
);
