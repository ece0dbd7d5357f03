#!/usr/bin/env node
// The build copies this to dist/takeforge.js. It starts main.cjs from V8's code cache, which saves a fifth of a short
// run. Another version of Node than the one that built it ignores the cache, and compiles as usual.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const filename = require('node:url').fileURLToPath(new URL('main.cjs', import.meta.url));
// A cache is loaded whole, and Sync IK Bones is too quick to wait for the other tools' code.
export const cache = `${filename}.${process.argv[2] === 'sync-ik' ? 'sync-ik' : 'tools'}.cache`;
export const script = new Script(`(function (require, __filename) {${readFileSync(filename, 'latin1')}\n})`, {
  filename,
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
});
script.runInThisContext()(require, filename);
