import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { FileSettings } from '../../../core/pipeline/settings.js';
import { quietly } from '../system-errors.js';
import { ancestors } from '../unreal/project.js';
import type { Project } from './project.js';

export const PROJECT_FILE = 'takeforge.json';

/** The project of the nearest takeforge.json at or above `folder`. Without one, none of the code that reads it is loaded. */
export async function findProjectFile(folder: string): Promise<Project | undefined> {
  const path = ancestors(resolve(folder))
    .map((each) => join(each, PROJECT_FILE))
    .find((each) => quietly(() => statSync(each, { throwIfNoEntry: false })?.isFile()));
  return path === undefined ? undefined : (await import('./project.js')).loadProject(path);
}

/** What the project file says of one file, which need not exist. */
export async function findSettings(path: string): Promise<FileSettings | undefined> {
  return (await findProjectFile(dirname(resolve(path))))?.settingsFor(path);
}
