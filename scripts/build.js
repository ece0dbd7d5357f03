// Bundles the program into dist/, so that neither users nor the Unreal plugin need node_modules.
import { build } from 'esbuild';
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildCommandLine } from './build-command-line.js';
import { buildReviewPage } from './build-review-page.js';
import { writeDeclarations } from './declarations.js';
import { makeCodeCache } from './make-code-cache.js';
import { noticesFor } from './notices.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  minifySyntax: true,
  minifyWhitespace: true,
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
};
const commonJs = {
  ...common,
  format: 'cjs',
  define: { 'import.meta.url': '__moduleUrl' },
  banner: { js: "const __moduleUrl=require('node:url').pathToFileURL(__filename).href;" },
};

const page = await buildReviewPage();
const commandLine = await buildCommandLine(commonJs);
await makeCodeCache(commonJs);
const core = await build({
  ...commonJs,
  entryPoints: ['bridge/cli/plugin-core.ts'],
  outfile: 'dist/core.cjs',
});
copyFileSync('schemas/generated/tools.json', 'dist/tools.json');

const api = await build({
  ...common,
  entryPoints: { api: 'bridge/api/index.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  format: 'esm',
  splitting: true,
  // Bundled CommonJS packages still call `require` for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
});
writeDeclarations('bridge/api/index.ts', 'dist/types');

const bundled = [
  ...page,
  ...[...commandLine, core, api].flatMap(({ metafile }) => Object.keys(metafile.inputs)),
];
writeFileSync('dist/THIRD_PARTY_NOTICES.txt', noticesFor(bundled));
