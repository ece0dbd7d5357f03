import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { PROJECT } from '../support/shared.js';
import {
  expectInSync,
  expectShape,
  PACKAGE,
  readJson,
  releasedShape,
  SAMPLES,
  workspace,
} from './release.js';

const SOURCE = readFileSync(join(dirname(SAMPLES), 'program.mts'), 'utf8');

/** TypeScript statements that read each field of a shape as the type that it had. */
function readEveryField(shape, path) {
  if (shape === null) return [];
  if (typeof shape === 'string') return [`${path} satisfies ${shape} | null | undefined;`];
  if (Array.isArray(shape)) return readEveryField(shape[0], `${path}?.[0]`);
  return Object.entries(shape).flatMap(([field, type]) => readEveryField(type, `${path}?.${field}`));
}

test("a program written against the release compiles against the package's types, and runs", async () => {
  const w = workspace();
  w.install();
  const reads = readEveryField(releasedShape('api') ?? null, 'reports');
  writeFileSync(
    w.at('program.mts'),
    [SOURCE, 'declare const console: { log(text: string): void };', ...reads].join('\n'),
  );
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'es2022',
    lib: ['es2022'],
    types: [],
    skipDefaultLibCheck: true,
  };
  writeFileSync(w.at('tsconfig.json'), JSON.stringify({ compilerOptions, files: ['program.mts'] }));
  expect(w.node([join(PROJECT, 'node_modules/typescript/bin/tsc')])).toMatchObject({ stdout: '', status: 0 });

  const before = w.bytes('slide.glb');
  const { stdout, stderr } = w.node(['program.mjs']);
  expect(stderr).toBe('');
  const { file, newClips, reports, codes } = JSON.parse(stdout);
  expectShape('api', reports);
  expect(file).toMatchObject({
    path: 'slide.glb',
    bones: expect.arrayContaining(['root', 'ik_foot_l']),
    clips: ['Walk'],
  });
  expect(newClips).toEqual(['Walk', 'New']);
  expect(reports).toMatchObject({
    syncIk: { status: 'repaired' },
    footLock: { status: 'locked' },
    retarget: { name: 'New' },
  });
  expect(reports.check.clips[0].findings.map(({ code }) => code)).toContain('ik-parked');
  expect(codes).toEqual(['not-found', 'no-such-clip', 'not-humanoid', 'exists', 'own']);

  await expectInSync(w.at('ruled.glb'), { ik_foot_l: 'foot_r' });
  await expectInSync(w.at('hero.glb'));
  await expectInSync(w.at('slide.glb'));
  w.run('undo slide.glb');
  expect(w.bytes('slide.glb')).toEqual(before);
});

describe('the schemas', () => {
  // The release called the Review page's routes and /v1/parse internal.
  const released = Object.entries<string>(readJson(join(SAMPLES, 'schemas.json'))).filter(
    ([name]) => !/^(review|parse)-/.test(name),
  );
  const { files } = readJson(join(PACKAGE, 'package.json'));
  const shipped = globSync(files, { cwd: PACKAGE });

  /** The field names and enumerated values of a schema, and of the schemas that it refers to. */
  function collectWords(name, seen = new Set()) {
    if (seen.has(name)) return [];
    seen.add(name);
    expect(shipped).toContain(`schemas/${name}`);
    const visit = (node) => {
      if (typeof node !== 'object' || node === null) return [];
      const other = typeof node.$ref === 'string' && node.$ref.split('#')[0];
      const own = [...Object.keys(node.properties ?? {}), ...(node.enum ?? []).map(String)];
      return [...own, ...(other ? collectWords(other, seen) : []), ...Object.values(node).flatMap(visit)];
    };
    return visit(readJson(join(PACKAGE, 'schemas', name)));
  }

  test.each(released)('%s ships, with its fields and values', (name, words) => {
    // The editor's report and a finding's repair may name any tool, so their schemas need not list them.
    const tools = /^(editor|check)-/.test(name) ? ['sync-ik', 'foot-lock', 'retarget', 'check'] : [];
    const known = new Set([...collectWords(name), ...tools]);
    expect(words.split(' ').filter((word) => word && !known.has(word))).toEqual([]);
  });
});
