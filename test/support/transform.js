// Jest's transformer for TypeScript. The type checker is run apart from the tests.
import { transformSync } from 'esbuild';

/** Reading a global is very slow in Jest's sandbox, so each module takes its own copy of those that the solvers use. */
const GLOBALS =
  'const { Math, Number, Array, Float32Array, Float64Array, Uint8Array, Infinity, NaN } = globalThis;';

export default {
  process: (source, sourcefile) =>
    transformSync(source, {
      loader: 'ts',
      target: 'node20',
      supported: { 'import-attributes': true },
      sourcefile,
      sourcemap: 'external',
      banner: GLOBALS,
    }),
};
