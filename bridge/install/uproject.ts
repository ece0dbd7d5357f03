import { parse, type ParseError } from 'jsonc-parser';
import { readdirSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { TakeForgeError } from '../../core/errors.js';
import { patchJson } from '../formats/json-patch.js';
import { PLUGIN_NAME } from './plugin-files.js';

interface Descriptor {
  readonly Plugins?: readonly Partial<Record<'Name' | 'Enabled' | 'TargetAllowList', unknown>>[];
}

/** Keeps a plugin out of packaged games. */
const EDITOR_ONLY = { TargetAllowList: ['Editor'] };

/** The .uproject that `path` is, or the one in that folder. */
export function findUproject(path: string): string {
  const isProject = (name: string): boolean => extname(name).toLowerCase() === '.uproject';
  if (!statSync(path).isDirectory()) {
    if (isProject(path)) return path;
    throw new TakeForgeError(
      'not-a-project',
      "it is not a .uproject. Give that file or the project's folder.",
    );
  }
  // macOS leaves `._Name.uproject` beside the file on shared disks.
  const names = readdirSync(path).filter((name) => isProject(name) && !name.startsWith('._'));
  if (names.length === 1) return join(path, names[0]);
  throw new TakeForgeError(
    'not-a-project',
    names.length === 0
      ? "it holds no .uproject. Give the Unreal project's own folder."
      : `it holds several projects: ${names.join(', ')}. Give the one that you mean.`,
  );
}

/**
 * The project file with these plugins enabled for the editor. An engine plugin that the project had enabled already
 * is left alone, as the game may need it. The file's encoding, line ends and layout stay as they are.
 */
export function withPluginsEnabled(bytes: Buffer, names: readonly string[]): Buffer {
  const { toUtf8, fromUtf8 } = detectCodec(bytes);
  const source = toUtf8(bytes);
  const before = parseDescriptor(source);
  const plugins = [...(before.Plugins ?? [])];
  for (const name of names) {
    const at = plugins.findIndex(({ Name }) => String(Name).toLowerCase() === name.toLowerCase());
    if (at < 0) plugins.push({ Name: name, Enabled: true, ...EDITOR_ONLY });
    else if (plugins[at].Enabled !== true || name === PLUGIN_NAME)
      plugins[at] = { ...plugins[at], Enabled: true, ...(!plugins[at].TargetAllowList && EDITOR_ONLY) };
  }
  return fromUtf8(patchJson(source, before, { ...before, Plugins: plugins }));
}

/** The editor saves a project file as UTF-16 once it holds a letter outside ASCII. */
function detectCodec([first, second]: Buffer): Record<'toUtf8' | 'fromUtf8', (bytes: Buffer) => Buffer> {
  const isBigEndian = (first === 0xfe && second === 0xff) || first === 0;
  const isLittleEndian = (first === 0xff && second === 0xfe) || second === 0;
  if (!isBigEndian && !isLittleEndian) return { toUtf8: (bytes) => bytes, fromUtf8: (bytes) => bytes };
  const ordered = (bytes: Buffer): Buffer =>
    isBigEndian ? Buffer.from(bytes.subarray(0, bytes.length & ~1)).swap16() : bytes;
  return {
    toUtf8: (bytes) => Buffer.from(ordered(bytes).toString('utf16le')),
    fromUtf8: (bytes) => ordered(Buffer.from(bytes.toString(), 'utf16le')),
  };
}

/** A trailing comma, left by a hand edit, is let through and kept. */
function parseDescriptor(source: Buffer): Descriptor {
  const isObject = (value: unknown): boolean => typeof value === 'object' && !!value && !Array.isArray(value);
  const [text, errors] = [new TextDecoder().decode(source), [] as ParseError[]];
  const descriptor = parse(text, errors, { allowTrailingComma: true, disallowComments: true }) as Descriptor;
  const plugins = descriptor?.Plugins ?? [];
  if (errors.length === 0 && isObject(descriptor) && Array.isArray(plugins) && plugins.every(isObject))
    return descriptor;
  const cause =
    errors.length > 0
      ? `line ${text.slice(0, errors[0].offset).split('\n').length} is not JSON`
      : '"Plugins" must be a list of objects';
  throw new TakeForgeError(
    'invalid-file',
    `it is not a valid project file: ${cause}. Correct it, or restore it from source control.`,
  );
}
