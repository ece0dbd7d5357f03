// Each file that a command loads adds over a millisecond to its start, and so does each 100 kB. So our own code is one
// file, whose modules still run only when they are imported, and each large package is a file that loads with them.
import { build } from 'esbuild';
import { isBuiltin } from 'node:module';
import { chmodSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';

/** Returns esbuild's results. */
export async function buildCommandLine(options) {
  const packages = new Map();
  const setApart = (name, specifier) => {
    packages.set(name, new Set([...(packages.get(name) ?? []), specifier]));
    return { path: `./packages/${name}.cjs`, external: true };
  };
  const resolve = ({ path, importer }) => {
    // Commander loads it for commands that are other programs. There are none, and it brings 33 modules along.
    if (path === 'node:child_process' && importer.includes('commander')) return { path, namespace: 'empty' };
    if (path.endsWith('generated/page.js')) return setApart('page', './bridge/review/generated/page.js');
    const isPackage = !/^\.|^commander$/.test(path) && !isBuiltin(path) && importer.endsWith('.ts');
    return isPackage ? setApart(path.replace('@', '').split('/')[0], path) : undefined;
  };
  const setup = (build) => {
    build.onResolve({ filter: /./ }, resolve);
    build.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
  };
  const own = await build({
    ...options,
    entryPoints: { main: 'bridge/cli/main.ts', worker: 'bridge/operations/worker.ts' },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    supported: { 'dynamic-import': false },
    plugins: [{ name: 'packages', setup }],
  });
  escapeToAscii('dist/main.cjs');
  copyFileSync('scripts/launcher.cjs', 'dist/takeforge.cjs');
  // Scripts written for the first release start the program by this name.
  writeFileSync('dist/takeforge.js', "#!/usr/bin/env node\nimport './takeforge.cjs';\n");
  for (const file of ['dist/takeforge.cjs', 'dist/takeforge.js']) chmodSync(file, 0o755);

  const apart = [...packages].map(([name, specifiers]) => {
    const modules = [...specifiers].sort().map((specifier) => `require('${specifier}')`);
    const exported =
      name === 'page'
        ? `${modules}.default`
        : modules.length === 1
          ? modules
          : `{ ...${modules.join(', ...')} }`;
    return build({
      ...options,
      stdin: { contents: `module.exports = ${exported};`, resolveDir: '.' },
      outfile: `dist/packages/${name}.cjs`,
    });
  });
  return [own, ...(await Promise.all(apart))];
}

/** The launcher reads a byte as a character, which is five times as quick. esbuild escapes all but regular expressions. */
function escapeToAscii(file) {
  const escape = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, escape));
}
