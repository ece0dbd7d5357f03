import { build } from 'esbuild';

const EXPORTS = [
  'core/tools/index',
  'core/checks/codes',
  'core/checks/thresholds',
  'core/names',
  'core/pipeline/tool',
  'bridge/operations/arguments',
  'bridge/operations/command-line',
  'bridge/operations/option-schemas',
];

/** The tools' declarations, without the code that they load, which needs the generated types. */
export async function loadDeclarations() {
  const { outputFiles } = await build({
    stdin: { contents: EXPORTS.map((path) => `export * from './${path}.js';`).join(''), resolveDir: '.' },
    bundle: true,
    format: 'esm',
    platform: 'node',
    write: false,
    plugins: [
      {
        name: 'no-lazy-imports',
        setup: (build) =>
          build.onResolve({ filter: /./ }, ({ kind }) =>
            kind === 'dynamic-import' ? { external: true } : undefined,
          ),
      },
    ],
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`);
}
