import { build } from 'esbuild';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';

const PAGE = 'bridge/review/page';
const GENERATED = 'bridge/review/generated';
const DRACO = 'node_modules/three/examples/jsm/libs/draco/gltf';
const COPIED = [
  `${PAGE}/index.html`,
  `${PAGE}/icon.svg`,
  `${DRACO}/draco_decoder.wasm`,
  `${DRACO}/draco_wasm_wrapper.js`,
];

/** Bundles the Review page for the bridge to embed. Returns the paths of the source files that went into it. */
export async function buildReviewPage() {
  const { outputFiles, metafile } = await build({
    entryPoints: {
      main: `${PAGE}/main.ts`,
      worker: `${PAGE}/analysis/worker.ts`,
      style: `${PAGE}/styles/index.css`,
    },
    outdir: GENERATED,
    write: false,
    bundle: true,
    format: 'esm',
    target: 'es2023',
    minify: true,
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
  });
  const files = [...outputFiles, ...COPIED.map((path) => ({ path, contents: readFileSync(path) }))];
  const embedded = files.map(({ path, contents }) => [basename(path), gzipSync(contents).toString('base64')]);
  mkdirSync(GENERATED, { recursive: true });
  writeFileSync(`${GENERATED}/page.js`, `export default ${JSON.stringify(Object.fromEntries(embedded))};\n`);
  return Object.keys(metafile.inputs);
}
