import { dirname, parse, resolve } from 'node:path';
import { displayName } from '../../../core/animation/clip-names.js';
import { TakeForgeError } from '../../../core/errors.js';
import type { Options } from '../../../core/options.js';
import type { FileSettings } from '../../../core/pipeline/settings.js';
import {
  projectFileSchema,
  type ProjectFile,
  type ProjectSettings,
} from '../../../schemas/generated/takeforge.js';
import { readDocument, readText } from '../document-files.js';
import { parseJson } from '../../formats/json-file.js';
import { portablePath } from '../paths.js';
import { currentFingerprint, type ReadFile } from '../read-bytes.js';
import { readScene } from '../read-scene.js';
import { naming } from '../system-errors.js';
import { toAssetPath } from '../unreal/project.js';
import { clipMatcher, fileMatcher } from './patterns.js';

const UNITS_CM = { mm: 0.1, cm: 1, m: 100, in: 2.54, ft: 30.48 };
const SEVERITY_OPTIONS = { off: 'ignore', error: 'asError', warning: 'asWarning', note: 'asNote' };

/** One entry of the file, with its patterns compiled and the files that it names read. */
interface Layer {
  readonly stated: ProjectSettings;
  readonly hasFile: (names: readonly string[]) => boolean;
  readonly hasClip: (names: readonly string[]) => boolean;
  readonly documents: Options;
}

/** A takeforge.json. */
export class Project {
  constructor(
    readonly path: string,
    readonly stated: ProjectFile,
    private readonly layers: readonly Layer[],
    /** It and the files that it names. */
    readonly files: readonly ReadFile[],
  ) {}

  resolve(path: string): string {
    return resolve(dirname(this.path), path.replaceAll('\\', '/'));
  }

  /** What patterns are matched against: the path from the project's folder, and for a package its /Game/… path. */
  namesOf(file: string): string[] {
    const assetPath = /\.uasset$/i.test(file) && toAssetPath(file);
    return [portablePath(dirname(this.path), file), ...(assetPath ? [assetPath] : [])];
  }

  settingsFor(file: string): FileSettings {
    const names = this.namesOf(file);
    const layers = this.layers.filter(({ hasFile }) => hasFile(names));
    const layersFor = (clip?: string): Layer[] =>
      layers.filter(
        ({ stated, hasClip }) =>
          stated.clips === undefined ||
          (clip !== undefined && hasClip([clip, displayName(clip, parse(file).name)])),
      );
    const last = <Key extends keyof ProjectSettings>(key: Key, clip?: string): ProjectSettings[Key] =>
      layersFor(clip).findLast(({ stated }) => stated[key] !== undefined)?.stated[key];
    const [unit, skeleton] = [last('unit'), last('skeleton')];
    return {
      cmPerUnit: typeof unit === 'string' ? UNITS_CM[unit] : unit,
      skeletonPath: skeleton && this.resolve(skeleton),
      isExcluded: (clip) => last('exclude', clip) ?? false,
      optionsFor: (clip) => toOptions(layersFor(clip)),
    };
  }
}

const projects = new Map<string, Project>();

/** Errors name the file. It is read again only when it, or a file that it names, has changed. */
export async function loadProject(path: string): Promise<Project> {
  const known = projects.get(path);
  if (known?.files.every((file) => currentFingerprint(file.path) === file.fingerprint)) return known;
  const project = await naming(path, () => readProject(path));
  projects.set(path, project);
  return project;
}

async function readProject(path: string): Promise<Project> {
  const { text, file } = readText(path);
  const stated = parseJson(text, projectFileSchema);
  const [files, layers]: [ReadFile[], Layer[]] = [[file], []];
  const project = new Project(path, stated, layers, files);
  const { exclude, overrides = [], ...forAll } = stated;
  for (const entry of [
    forAll,
    ...(exclude ? [{ files: exclude, exclude: true }] : []),
    ...overrides,
  ] as ProjectSettings[]) {
    if (entry.clips !== undefined && (entry.unit ?? entry.skeleton) !== undefined)
      throw new TakeForgeError(
        'invalid-file',
        '"unit" and "skeleton" hold for a whole file. Move them to an override that has no "clips".',
      );
    const documents: Record<string, unknown> = {};
    for (const [name, format] of [
      ['rules', 'follow-rules'],
      ['map', 'bone-map'],
    ] as const) {
      if (entry[name] === undefined) continue;
      const document = await readDocument(format, project.resolve(entry[name]));
      documents[name] = document.value;
      files.push(document.file);
    }
    if (entry.skeleton !== undefined) {
      const skeletonPath = project.resolve(entry.skeleton);
      const { space, skeleton, files: read } = await naming(skeletonPath, () => readScene(skeletonPath));
      documents.projectSkeleton = { space, skeleton };
      files.push(...read);
    }
    layers.push({
      stated: entry,
      hasFile: fileMatcher(entry.files),
      hasClip: clipMatcher(entry.clips),
      documents,
    });
  }
  return project;
}

/** The layers' settings as tools' options. */
function toOptions(layers: readonly Layer[]): Options {
  const merged = <Part>(pick: (layer: Layer) => Part | undefined): Part =>
    Object.assign({}, ...layers.map(pick)) as Part;
  const { loop, referenceFrame, floor, up } = merged(({ stated }) => stated);
  const severities = Object.entries(merged(({ stated }) => stated.severities));
  const choice = (stated?: boolean): string | undefined =>
    stated === undefined ? undefined : stated ? 'yes' : 'no';
  const codes = Object.entries(SEVERITY_OPTIONS).map(([severity, option]) => [
    option,
    severities.flatMap(([code, each]) => (each === severity ? code : [])),
  ]);
  return {
    ...merged(({ documents }) => documents),
    ...Object.fromEntries(codes),
    loop: choice(loop),
    referenceFrame: choice(referenceFrame),
    floor,
    up,
    thresholds: merged(({ stated }) => stated.thresholds),
  };
}
