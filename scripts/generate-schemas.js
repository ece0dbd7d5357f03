// Turns each schemas/<name>.schema.json into a module with its types and its schema, references inlined.
import { compile } from 'json-schema-to-typescript';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('../schemas/', import.meta.url));
const output = join(folder, 'generated');
const read = (file) => JSON.parse(readFileSync(join(folder, file), 'utf8'));

function inline(node, file) {
  if (Array.isArray(node)) return node.map((item) => inline(item, file));
  if (node === null || typeof node !== 'object') return node;
  if (typeof node.$ref === 'string') {
    const [other, pointer = ''] = node.$ref.split('#');
    const steps = pointer.split('/').slice(1);
    return inline(
      steps.reduce((parent, step) => parent[step], read(other || file)),
      other || file,
    );
  }
  const isSpent = ([key, value]) =>
    key === 'definitions' || (['$schema', '$id'].includes(key) && typeof value === 'string');
  const entries = Object.entries(node).filter((entry) => !isSpent(entry));
  return Object.fromEntries(entries.map(([key, value]) => [key, inline(value, file)]));
}

for (const name of readdirSync(folder)) if (name.endsWith('.schema.json')) rmSync(join(folder, name));
for (const name of readdirSync(folder, { recursive: true }))
  if (name.endsWith('.schema.json')) copyFileSync(join(folder, name), join(folder, basename(name)));
const tools = join(folder, '../core/tools');
for (const name of readdirSync(tools, { recursive: true }))
  if (name.endsWith('.schema.json'))
    copyFileSync(join(tools, name), join(folder, name.replace(/[\\/]/, '-')));

rmSync(output, { recursive: true, force: true });
mkdirSync(output);
for (const file of readdirSync(folder).filter((name) => name.endsWith('.schema.json'))) {
  const schema = read(file);
  const types = await compile(schema, schema.title, {
    cwd: folder,
    bannerComment: `// Generated from ${file}.\nimport type { Schema } from '../schema.js';`,
    additionalProperties: false,
    unreachableDefinitions: true,
    format: false,
  });
  const name = `${schema.title[0].toLowerCase()}${schema.title.slice(1)}Schema`;
  const value = `export const ${name}: Schema<${schema.title}> = ${JSON.stringify(inline(read(file), file))};\n`;
  writeFileSync(join(output, file.replace('.schema.json', '.ts')), `${types}\n${value}`);
}
