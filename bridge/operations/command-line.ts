import { extname } from 'node:path';
import { kebabCase } from '../../core/names.js';
import type { Options, OptionSpec } from '../../core/options.js';
import type { Tool } from '../../core/pipeline/tool.js';
import type { Asset } from '../workspace/asset.js';
import { fileArguments } from './arguments.js';

/** Needs no quotes in any shell. */
const BARE = { posix: /^[\w./:+=-]+$/, windows: /^[\w./\\:+-]+$/ };
/** cmd.exe or PowerShell acts on these even between double quotes. A last backslash would escape the closing one. */
const LIVE_ON_WINDOWS = /["“”„$`%!]|\\$/;
/** They would be invisible, or steer the terminal. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;

/** `--only-parked`, or `--no-hands` for a switch that is on by default. */
export function flagName(name: string, spec: OptionSpec): string {
  return `--${spec.type === 'boolean' && spec.default ? 'no-' : ''}${spec.flag ?? kebabCase(name)}`;
}

/** Whether the value is given, and is not the option's default. */
export function needsFlag(spec: OptionSpec, value: unknown): boolean {
  return value !== undefined && !('default' in spec && String(value) === String(spec.default));
}

/**
 * The command that runs a tool on a file. A package has none, since only the editor writes it.
 * @param inherited The arguments of the run that advises it. The tool gets those of them that it has too.
 */
export function repairCommand(
  tool: Tool,
  { path, format }: Asset,
  inherited: Options,
  own: Options,
): string | undefined {
  if (format === 'uasset') return undefined;
  const file = path.startsWith('-') ? `./${path}` : path;
  const out =
    tool.output.mode === 'in-place' && format === 'bvh'
      ? `${file.slice(0, file.length - extname(file).length)}.glb`
      : undefined;
  const values: Options = {
    ...Object.fromEntries(
      Object.keys({ ...tool.options, ...tool.runOptions }).map((name) => [name, inherited[name]]),
    ),
    out,
    ...own,
  };
  const flags = Object.entries(fileArguments(tool)).flatMap(([name, spec]) => {
    const value = values[name];
    if (!needsFlag(spec, value)) return [];
    if (spec.type === 'boolean') return flagName(name, spec);
    const text =
      spec.type === 'numbers'
        ? Object.entries(value as object)
            .map((pair) => pair.join('='))
            .join()
        : String(value);
    return [flagName(name, spec), text || 'none'];
  });
  return commandLine(['takeforge', ...(tool.command ?? tool.id).split(' '), file, ...flags]);
}

/** A command to paste into the system's shell, or undefined if some word has no spelling that is sure to stay text. */
export function commandLine(
  words: readonly string[],
  platform: string = process.platform,
): string | undefined {
  const quoted = words.map((word) => quote(word, platform === 'win32'));
  return quoted.includes(undefined) ? undefined : quoted.join(' ');
}

function quote(word: string, isWindows: boolean): string | undefined {
  if (UNPRINTABLE.test(word)) return undefined;
  if (BARE[isWindows ? 'windows' : 'posix'].test(word)) return word;
  if (isWindows) return LIVE_ON_WINDOWS.test(word) ? undefined : `"${word}"`;
  return `'${word.replaceAll("'", "'\\''")}'`;
}
