// Bundles the program into dist/, so that neither users nor the Unreal plugin need node_modules.
import { build } from 'esbuild';
import { chmodSync, copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildReviewPage } from './build-review-page.js';
import { writeDeclarations } from './declarations.js';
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

const page = await buildReviewPage();

// Split, so that each command loads only its own code.
const program = await build({
  ...common,
  entryPoints: {
    takeforge: 'bridge/cli/main.ts',
    worker: 'bridge/operations/worker.ts',
    api: 'bridge/api/index.ts',
  },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  format: 'esm',
  splitting: true,
  // Bundled CommonJS packages still call `require` for Node's own modules.
  banner: {
    js: "#!/usr/bin/env node\nimport{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
});
chmodSync('dist/takeforge.js', 0o755);
copyFileSync('schemas/generated/tools.json', 'dist/tools.json');
writeDeclarations('bridge/api/index.ts', 'dist/types');

const core = await build({
  ...common,
  entryPoints: ['bridge/cli/plugin-core.ts'],
  outfile: 'dist/core.cjs',
  format: 'cjs',
  define: { 'import.meta.url': '__moduleUrl' },
  banner: { js: "const __moduleUrl=require('node:url').pathToFileURL(__filename).href;" },
});

const bundled = [...page, ...[program, core].flatMap(({ metafile }) => Object.keys(metafile.inputs))];
writeFileSync('dist/THIRD_PARTY_NOTICES.txt', noticesFor(bundled));
