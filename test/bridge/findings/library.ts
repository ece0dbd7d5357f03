import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchCopy, scratchFolder, takeforge } from '../../support/cli.js';

/** A folder with a copy of `source` under each name, and a project file unless `stated` is false. */
export function library(source, names, stated: any = {}) {
  const cwd = scratchFolder();
  const path = (name) => join(cwd, name);
  if (stated) writeFileSync(path('takeforge.json'), JSON.stringify({ version: 1, ...stated }));
  for (const name of names) scratchCopy(source, path(name));
  const text = (name = 'takeforge-baseline.json') => readFileSync(path(name), 'utf8');
  return {
    cwd,
    path,
    text,
    entries: (name?) => JSON.parse(text(name)).findings,
    check: (...args) => takeforge(['check', ...args], { cwd }),
  };
}
