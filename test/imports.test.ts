import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PROJECT } from './support/shared.js';

const sources = ['core', 'bridge'].flatMap((folder) =>
  (readdirSync(join(PROJECT, folder), { recursive: true }) as string[])
    .filter((name) => name.endsWith('.ts'))
    .map((name) => join(folder, name)),
);

const importsOf = (file) =>
  [...readFileSync(join(PROJECT, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']*)\.js'/g)]
    .map(([, path]) => join(dirname(file), `${path}.ts`))
    .filter((path) => sources.includes(path));

test('no import leads back to its file, not even of a type or lazily', () => {
  const [done, cycles] = [new Set(), [] as string[]];
  const visit = (file, trail) => {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) for (const next of importsOf(file)) visit(next, [...trail, file]);
    done.add(file);
  };
  for (const file of sources) visit(file, []);
  expect([sources.length > 100, cycles]).toEqual([true, []]);
});
