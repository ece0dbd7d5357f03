// Makes what follows from the schemas and the tools' declarations: the published schemas, their types, the API's
// functions, the editor's manifest and the reference pages.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { apiSource } from './generate/api.js';
import { loadDeclarations } from './generate/load-tools.js';
import { codesPage, toolsPage } from './generate/reference.js';
import { publishSchemas, readSchemas, schemaModule } from './generate/schemas.js';
import { toolSchemas } from './generate/tool-schemas.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const declarations = await loadDeclarations();
const written = readSchemas();
const schemas = { ...written, ...toolSchemas(declarations, written) };
publishSchemas(schemas);

rmSync('schemas/generated', { recursive: true, force: true });
mkdirSync('schemas/generated');
for (const name of Object.keys(schemas).filter((name) => !name.startsWith('mcp-')))
  writeFileSync(`schemas/generated/${name}.ts`, await schemaModule(name, schemas));
writeFileSync('schemas/generated/api.ts', apiSource(declarations, written));
writeFileSync('schemas/generated/tools.json', JSON.stringify({ version: 1, tools: declarations.TOOLS }));
writeFileSync('docs/tools.md', await toolsPage(declarations));
writeFileSync('docs/codes.md', await codesPage(declarations));
