#!/usr/bin/env node
// The build copies this to dist/takeforge.cjs. It starts main.cjs from V8's code cache, which saves a fifth of a short
// run. Another version of Node than the one that built it ignores the cache, and compiles as usual. It is CommonJS
// because Node takes a tenth of such a run to set up for ES modules.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const filename = join(__dirname, 'main.cjs');
// A cache is loaded whole, and Sync IK Bones is too quick to wait for the other tools' code.
const cache = `${filename}.${process.argv[2] === 'sync-ik' ? 'sync-ik' : 'tools'}.cache`;
const script = new Script(`(function (require, __filename) {${readFileSync(filename, 'latin1')}\n})`, {
  filename,
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
});
script.runInThisContext()(require, filename);
module.exports = { script, cache };
