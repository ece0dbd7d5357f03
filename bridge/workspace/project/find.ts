import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { FileSettings } from '../../../core/pipeline/settings.js';
import { ancestors } from '../paths.js';
import { quietly } from '../system-errors.js';
import type { Project } from './project.js';

export const PROJECT_FILE = 'takeforge.json';
export const BASELINE_FILE = 'takeforge-baseline.json';

/** Where a run takes its settings from. */
export interface SettingsSources {
  /** False ignores takeforge.json, and the baseline that would be found. */
  readonly project?: boolean;
  /** A baseline in place of the one that would be found. False reads none. */
  readonly baseline?: string | false;
}

/** The project of the nearest takeforge.json at or above `folder`. Without one, none of the code that reads it is loaded. */
export async function findProjectFile(folder: string): Promise<Project | undefined> {
  const path = findUpward(folder, PROJECT_FILE);
  return path === undefined ? undefined : (await import('./project.js')).loadProject(path);
}

/** The baseline of a file's project, which need not exist yet. Without a project, the nearest one that does. */
export async function findBaselinePath(
  file: string,
  { project: readsProject = true, baseline }: SettingsSources = {},
): Promise<string | undefined> {
  if (baseline !== undefined || !readsProject) return baseline || undefined;
  const folder = dirname(resolve(file));
  const project = await findProjectFile(folder);
  return project
    ? project.resolve(project.stated.baseline ?? BASELINE_FILE)
    : findUpward(folder, BASELINE_FILE);
}

/** What the project file and the baseline say of one file, which need not exist. */
export async function findSettings(
  path: string,
  sources: SettingsSources = {},
): Promise<FileSettings | undefined> {
  const project = sources.project === false ? undefined : await findProjectFile(dirname(resolve(path)));
  const settings = project?.settingsFor(path);
  const baseline = await findBaselinePath(path, sources);
  if (baseline === undefined || !existsSync(baseline)) return settings;
  const entries = (await (await import('./baseline.js')).loadBaseline(baseline)).entriesFor(path);
  return {
    isExcluded: () => false,
    ...settings,
    optionsFor: (clip) => ({
      ...settings?.optionsFor(clip),
      accepted: entries.filter((entry) => entry.clip === undefined || entry.clip === clip),
    }),
  };
}

function findUpward(folder: string, name: string): string | undefined {
  return ancestors(resolve(folder))
    .map((each) => join(each, name))
    .find((each) => quietly(() => statSync(each, { throwIfNoEntry: false })?.isFile()));
}
