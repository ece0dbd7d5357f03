import { compile } from 'json-schema-to-typescript';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const ENDING = '.schema.json';

/** The hand-written schemas by name: `schemas/<group>/<name>`, and `core/tools/<id>/<part>` as `<id>-<part>`. */
export function readSchemas() {
  const within = (folder, nameOf) =>
    readdirSync(folder, { recursive: true })
      .filter((path) => path.endsWith(ENDING) && dirname(path) !== '.')
      .map((path) => [
        nameOf(dirname(path), basename(path, ENDING)),
        JSON.parse(readFileSync(join(folder, path), 'utf8')),
      ]);
  return Object.fromEntries([
    ...within('schemas', (_, name) => name),
    ...within('core/tools', (id, part) => `${id}-${part}`),
  ]);
}

/** Writes them all side by side, as the package ships them and as their references expect. */
export function publishSchemas(schemas) {
  for (const file of readdirSync('schemas')) if (file.endsWith(ENDING)) rmSync(join('schemas', file));
  for (const [name, schema] of Object.entries(schemas))
    writeFileSync(`schemas/${name}${ENDING}`, `${JSON.stringify(schema, null, 2)}\n`);
}

/** A module with the schema's types, and the schema itself with its references inlined. */
export async function schemaModule(name, schemas) {
  const { title } = schemas[name];
  const types = await compile(structuredClone(schemas[name]), title, {
    cwd: 'schemas',
    bannerComment: `// Generated from ${name}${ENDING}.\nimport type { Schema } from '../schema.js';`,
    additionalProperties: false,
    unreachableDefinitions: true,
    format: false,
  });
  const constant = `${title[0].toLowerCase()}${title.slice(1)}Schema`;
  return `${types}\nexport const ${constant}: Schema<${title}> = ${JSON.stringify(inline(schemas[name], name, schemas))};\n`;
}

function inline(node, name, schemas) {
  if (Array.isArray(node)) return node.map((item) => inline(item, name, schemas));
  if (node === null || typeof node !== 'object') return node;
  if (typeof node.$ref === 'string') {
    const [file, pointer = ''] = node.$ref.split('#');
    const owner = file ? basename(file, ENDING) : name;
    const target = pointer
      .split('/')
      .slice(1)
      .reduce((parent, step) => parent[step], schemas[owner]);
    return inline(target, owner, schemas);
  }
  const isSpent = ([key, value]) =>
    ['definitions', 'tsType'].includes(key) ||
    (['$schema', '$id'].includes(key) && typeof value === 'string');
  const entries = Object.entries(node).filter((entry) => !isSpent(entry));
  return Object.fromEntries(entries.map(([key, value]) => [key, inline(value, name, schemas)]));
}
