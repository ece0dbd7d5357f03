import { InvalidArgumentError, Option, type Command } from 'commander';
import { FieldError, TakeForgeError } from '../../core/errors.js';
import { checkOptions, type Options, type OptionSpec, type OptionSpecs } from '../../core/options.js';
import { flagName } from '../operations/command-line.js';

/** Gives the command a flag for each option. Returns what turns its parsed flags into checked options. */
export function addFlags(command: Command, specs: OptionSpecs): (flags: Options) => Options {
  const flags = Object.entries(specs).map(([name, spec]) => ({ name, option: toFlag(name, spec) }));
  for (const { option } of flags) command.addOption(option);
  return (parsed) => {
    try {
      return checkOptions(
        specs,
        Object.fromEntries(flags.map(({ name, option }) => [name, parsed[option.attributeName()]])),
      );
    } catch (error) {
      if (!(error instanceof FieldError)) throw error;
      const [name, part] = error.path as string[];
      const spec = specs[name];
      const problem =
        'choices' in spec ? `has no such value. Choose from ${spec.choices.join(', ')}` : error.problem;
      throw new TakeForgeError(
        'usage',
        `${flagName(name, spec)} ${typeof part === 'string' ? `${part} ` : ''}${problem}.`,
      );
    }
  };
}

export function jsonFlag(): Option {
  return new Option('--json', 'print the report as one JSON document');
}

export function jobsFlag(): Option {
  return new Option('--jobs <count>', 'threads to use at most (default: all cores)').argParser((text) => {
    if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999.');
    return Number(text);
  });
}

/** Help begins in lower case and has no full stop, as commander's own does. */
export function toHelp(sentences: string): string {
  return sentences.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase()).replace(/\.$/, '');
}

function toFlag(name: string, spec: OptionSpec): Option {
  const help = toHelp(spec.help);
  const flag = (value: string, more = ''): Option =>
    new Option(`${flagName(name, spec)} <${value}>`, help + more + (spec.required ? ' (required)' : ''));
  switch (spec.type) {
    case 'boolean':
      return new Option(flagName(name, spec), spec.default ? `do not ${help}` : help);
    case 'number':
      return flag(spec.unit, spec.default === undefined ? '' : ` (default: ${spec.default})`).argParser(
        (text) => (text.trim() ? Number(text) : NaN),
      );
    case 'choice':
      return flag(spec.choices.join('|'), spec.default ? ` (default: ${spec.default})` : '');
    case 'choices':
      return flag(
        'list',
        `: any of ${spec.choices.join(', ')}, with commas between them (default: ${spec.default.join(',') || 'none'})`,
      ).argParser(addChoices);
    case 'numbers':
      return flag('name=number', `. The names are ${Object.keys(spec.defaults).join(', ')}`).argParser(
        addNumbers,
      );
    case 'text':
      return flag(spec.example ?? name);
    case 'document':
      return flag('json');
    case 'rig':
      return flag('file');
  }
}

/** PowerShell hands an unquoted `a,b` over as `a b`. */
function splitList(text: string): string[] {
  return text.match(/[^\s,]+/g) ?? [];
}

function addChoices(text: string, earlier: string[] = []): string[] {
  const words = splitList(text.toLowerCase());
  return words.join() === 'none' ? [] : [...earlier, ...words];
}

function addNumbers(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const pairs = splitList(text).map((pair) => pair.split('='));
  return {
    ...earlier,
    ...Object.fromEntries(pairs.map(([name, value]) => [name, value ? Number(value) : NaN])),
  };
}
