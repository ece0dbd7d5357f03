import { existsSync } from 'node:fs';
import { basename, dirname, extname, join, parse, resolve } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { groupBy } from '../../core/group-by.js';
import { formatByName } from '../formats/index.js';
import { isFolder, type Input } from './inputs.js';

/** How a run names its copies. */
export interface Naming {
  readonly suffix: string;
  /** A file, or a folder that mirrors the inputs. Without it a copy goes beside what it is a copy of. */
  readonly out?: string;
  /** The file that every output is a copy of, where that is not its own input. */
  readonly target?: string;
  /** With its dot. Without it, a copy keeps the format of what it copies, as far as that can be written. */
  readonly extension?: string;
  /** For a copy of an FBX file. */
  readonly fbxExtension?: string;
}

/**
 * Settles the name of every copy before the first is written. No two are alike, even on a disk that ignores letter
 * case, and none is another of the run's inputs.
 */
export function nameOutputs(inputs: readonly Input[], naming: Naming): string[] {
  const stems = groupBy(inputs, ({ path }) => stemOf(path));
  // `run.fbx` beside `run.bvh` or `run.glb` gives `run_fbx`.
  const tags = inputs.map(({ path }) =>
    stems.get(stemOf(path))!.length > 1 && formatByName(path) !== 'gltf' ? extensionTag(path) : '',
  );
  const wanted = inputs.map((input, at) => outputPath(input, naming, tags[at]));
  if (inputs.length === 1) return wanted;

  const owners = new Map(inputs.map(({ path }, at) => [foldPath(path), at]));
  if (naming.target !== undefined) owners.set(foldPath(naming.target), -1);
  const claim = (path: string, at: number): boolean =>
    (owners.get(foldPath(path)) ?? at) === at && Boolean(owners.set(foldPath(path), at));
  // A file that is its own output keeps that name. Two inputs may differ in letter case alone.
  const isSettled = wanted.map((path, at) => resolve(path) === resolve(inputs[at].path) || claim(path, at));
  return inputs.map((input, at) => {
    if (isSettled[at]) return wanted[at];
    const rival = inputs[owners.get(foldPath(wanted[at]))!]?.path ?? input.path;
    const tag = extensionTag(rival) === extensionTag(input.path) ? tags[at] : extensionTag(input.path);
    for (let number = 1; ; number++) {
      const path = outputPath(input, naming, number === 1 ? tag : `${tag}_${number}`);
      if (claim(path, at)) return path;
    }
  });
}

/** Where one input's copy goes. `tag` sets it apart from another's. */
export function outputPath(
  input: Input,
  { suffix, out, target, extension, fbxExtension = '.fbx' }: Naming,
  tag = '',
): string {
  if (out !== undefined && !namesFolder(out, input)) return out;
  if (out !== undefined && formatByName(out) && !existsSync(out) && !/[\\/]$/.test(out))
    throw new TakeForgeError(
      'bad-output',
      `with several inputs --out is a folder, but ${out} names a file. Name a folder.`,
    );
  const copied = target ?? input.path;
  const format = formatByName(copied);
  const usual =
    format === 'gltf'
      ? extname(copied)
      : format === 'fbx'
        ? fbxExtension
        : format === 'uasset'
          ? '.fbx'
          : '.glb';
  const ending = `${tag}${suffix}${extension ?? usual}`;
  const mirror = stemOf(input.mirror ?? basename(input.path));
  if (out !== undefined) return join(out, mirror + ending);
  // The editor would offer to import a file that appeared in a Content folder.
  if (format === 'uasset') return mirror + ending;
  if (target === undefined) return join(dirname(input.path), parse(input.path).name + ending);
  return join(dirname(target), `${parse(target).name}_${mirror.replace(/[\\/]/g, '_')}${ending}`);
}

/** Whether `--out` means a folder to put this input's result in, and not the result itself. */
export function namesFolder(out: string, input: Input): boolean {
  return input.mirror !== undefined || /[\\/]$/.test(out) || isFolder(out);
}

/** The inputs that an earlier run made from the others, which this one should not work on again. */
export function findOwnOutputs(inputs: readonly Input[], naming: Naming): Set<Input> {
  const { suffix } = naming;
  const beside = { ...naming, out: undefined };
  const key = (path: string): string => foldPath(suffix === '' ? path : stemOf(path));
  const copies = new Set(
    inputs.flatMap((input) =>
      [outputPath(input, beside), outputPath(input, beside, extensionTag(input.path))]
        .map(key)
        .filter((copy) => copy !== key(input.path)),
    ),
  );
  // People end FBX names in `_Retarget` too, so there the name alone proves nothing.
  const isNamedSo = ({ path, isFound }: Input): boolean =>
    Boolean(isFound) && suffix !== '' && stemOf(path).endsWith(suffix) && formatByName(path) === 'gltf';
  const isCopy = ({ path }: Input): boolean => formatByName(path) !== 'uasset' && copies.has(key(path));
  return new Set(
    inputs.filter(
      (input) => isNamedSo(input) || (isCopy(input) && (suffix !== '' || naming.out === undefined)),
    ),
  );
}

/** One file for each clip, in a folder named as the one output would have been. */
export function nameClipFiles(output: string, clipNames: readonly string[]): string[] {
  const taken = new Set<string>();
  return clipNames.map((clipName) => {
    const name = clipName
      .replace(/[\p{Cc}<>:"/\\|?*]|^[. ]|[. ]$/gu, '_')
      .replace(/^(con|prn|aux|nul|com\d|lpt\d|)$/i, '$&_')
      .slice(0, 80);
    let path = join(stemOf(output), name + extname(output));
    for (let number = 2; taken.has(foldPath(path)); number++)
      path = join(stemOf(output), `${name}_${number}${extname(output)}`);
    taken.add(foldPath(path));
    return path;
  });
}

function foldPath(path: string): string {
  return resolve(path).normalize().toLowerCase();
}

function stemOf(path: string): string {
  return path.slice(0, path.length - extname(path).length);
}

function extensionTag(path: string): string {
  return extname(path).toLowerCase().replace('.', '_');
}
