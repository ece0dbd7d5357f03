import { existsSync, readdirSync, readFileSync, type Dirent } from 'node:fs';
import { basename, dirname, join, parse, resolve, sep } from 'node:path';
import { decodeText } from '../../formats/text.js';
import { ancestors } from '../paths.js';
import { quietly } from '../system-errors.js';
import { FileCache } from './file-cache.js';

/** A Content folder, and the first step of its packages' paths: `Game`, or a plugin's name. */
export interface Mount {
  readonly name: string;
  readonly folder: string;
}

/** A project, a plugin on its own, or a Content folder that was copied out of one. */
export interface Project {
  readonly root: string;
  /** The .uproject file, or the .uplugin of a plugin that is in no project. */
  readonly descriptor?: string;
  /** Its own first, then its plugins'. */
  readonly mounts: readonly Mount[];
}

const BUILD_FOLDERS = new Set(['saved', 'intermediate', 'deriveddatacache', 'binaries']);
const ONE_FILE_PER_ACTOR_FOLDERS = new Set(['__externalactors__', '__externalobjects__']);
/** How far below a Plugins folder a plugin is looked for. It also ends a loop of links. */
const PLUGIN_DEPTH = 5;

const descriptors = new FileCache(256, (folder) => {
  const names = list(folder).map(({ name }) => name);
  const name =
    names.find((each) => /^[^.].*\.uproject$/i.test(each)) ??
    names.find((each) => /^[^.].*\.uplugin$/i.test(each));
  return name && join(folder, name);
});

/** The project that a file or folder lies in, or is. Undefined for a package that lies loose. */
export function findProject(path: string): Project | undefined {
  const folders = ancestors(resolve(path));
  const found = folders.flatMap((folder) => findDescriptor(folder) ?? []);
  const descriptor = found.find((each) => !isPlugin(each)) ?? found[0];
  const content = descriptor ? undefined : (folders.find(isContent) ?? findChild(folders[0], 'Content'));
  const root = descriptor ? dirname(descriptor) : content && dirname(content);
  if (!root) return undefined;
  const pluginFolders = ['Plugins', 'Mods'].flatMap((name) => findChild(root, name) ?? []);
  const plugins = [...pluginFolders, ...readExtraPluginFolders(descriptor)].flatMap((each) =>
    findPlugins(each),
  );
  const mounts = [root, ...plugins].flatMap((owner) => {
    const folder = findChild(owner, 'Content');
    return folder ? { name: mountName(findDescriptor(owner)), folder } : [];
  });
  return { root, descriptor, mounts };
}

/** The Content folders of the project and of its plugins. */
export function contentFolders({ mounts }: Project): string[] {
  return mounts.map(({ folder }) => folder);
}

/** Whether the editor fills the folder by itself: with autosaves, builds, or a package for each actor of a level. */
export function isGeneratedFolder(folder: string): boolean {
  const name = basename(folder).toLowerCase();
  if (ONE_FILE_PER_ACTOR_FOLDERS.has(name)) return true;
  return BUILD_FOLDERS.has(name) && findDescriptor(dirname(resolve(folder))) !== undefined;
}

/** The Content folder that a package lies in. One beside a descriptor beats a nearer folder of that name. */
export function findMount(file: string): Mount | undefined {
  const candidates = ancestors(dirname(resolve(file))).filter(isContent);
  for (const folder of candidates) {
    const descriptor = findDescriptor(dirname(folder));
    if (descriptor) return { name: mountName(descriptor), folder };
  }
  return candidates.length > 0 ? { name: mountName(undefined), folder: candidates[0] } : undefined;
}

/** `/Game/Hero/Run` for `Content/Hero/Run.uasset`. Undefined for a package that lies loose. */
export function toAssetPath(file: string, mount = findMount(file)): string | undefined {
  if (!mount) return undefined;
  const { dir, name } = parse(resolve(file).slice(mount.folder.length + 1));
  return ['', mount.name, ...(dir ? dir.split(sep) : []), name].join('/');
}

/** The file of a package, if the project has it. */
export function toFile({ mounts }: Pick<Project, 'mounts'>, assetPath: string): string | undefined {
  const [, first = '', ...steps] = assetPath.split('/');
  const mount = mounts.find(({ name }) => name.toLowerCase() === first.toLowerCase());
  return mount && findPackage(mount.folder, steps);
}

/** The package below a folder, in any letter case as in Unreal. Steps come from files, so none may lead out. */
export function findPackage(folder: string, steps: readonly string[]): string | undefined {
  if (steps.length === 0 || steps.some((step) => /^\.*$|[\\:\0]/.test(step))) return undefined;
  const names = [...steps.slice(0, -1), `${steps.at(-1)}.uasset`];
  const exact = [folder, ...names].join(sep);
  if (existsSync(exact)) return exact;
  return names.reduce<string | undefined>((parent, name) => parent && findChild(parent, name), folder);
}

function findDescriptor(folder: string): string | undefined {
  return quietly(() => descriptors.get(folder));
}

function mountName(descriptor: string | undefined): string {
  return descriptor && isPlugin(descriptor) ? parse(descriptor).name : 'Game';
}

/** The folders of the plugins at or below `folder`. As in Unreal, no plugin is looked for inside another. */
function findPlugins(folder: string, depth = 0): string[] {
  if (isPlugin(findDescriptor(folder) ?? '')) return [folder];
  if (depth === PLUGIN_DEPTH) return [];
  return list(folder)
    .filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
    .flatMap(({ name }) => findPlugins(join(folder, name), depth + 1));
}

/** A descriptor that cannot be read names none: the project's own content is still worth checking. */
function readExtraPluginFolders(descriptor: string | undefined): string[] {
  if (!descriptor) return [];
  const stated: unknown = quietly(
    () => JSON.parse(decodeText(readFileSync(descriptor))).AdditionalPluginDirectories,
  );
  const folders = Array.isArray(stated) ? stated.filter((each) => typeof each === 'string') : [];
  return folders.map((folder) => resolve(dirname(descriptor), folder.replaceAll('\\', '/')));
}

function findChild(folder: string, name: string): string | undefined {
  if (existsSync(join(folder, name))) return join(folder, name);
  const entry = list(folder).find((each) => each.name.toLowerCase() === name.toLowerCase());
  return entry && join(folder, entry.name);
}

function list(folder: string): Dirent[] {
  const entries = quietly(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function isPlugin(descriptor: string): boolean {
  return /\.uplugin$/i.test(descriptor);
}

function isContent(folder: string): boolean {
  return basename(folder).toLowerCase() === 'content';
}
