import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Row } from './row.js';

/** Measures each subfolder as one project, and puts its name before its rows. */
export async function measureProjects(
  folder: string,
  measure: (project: string) => Promise<Row[]>,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const name of readdirSync(folder))
    for (const row of await measure(join(folder, name)))
      rows.push({ ...row, measure: `${name}: ${row.measure}` });
  return rows;
}
