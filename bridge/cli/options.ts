import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Options, OptionSpec, OptionSpecs } from '../../core/options.js';
import { flagName } from '../operations/command-line.js';
import { checkFlags, parseFlagValue } from '../operations/steps.js';

/** Gives the command a flag for each option. Returns what turns its parsed flags into checked options. */
export function addFlags(command: Command, specs: OptionSpecs): (flags: Options) => Options {
  const flags = Object.entries(specs).map(([name, spec]) => ({ name, option: toFlag(name, spec) }));
  for (const { option } of flags) command.addOption(option);
  return (parsed) =>
    checkFlags(
      specs,
      Object.fromEntries(flags.map(({ name, option }) => [name, parsed[option.attributeName()]])),
    );
}

export function jsonFlag(): Option {
  return new Option('--json', 'print the report as one JSON document');
}

export function verboseFlag(): Option {
  return new Option('--verbose', 'also print details, such as the findings that are only notes');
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
    new Option(
      `${flagName(name, spec)} <${value}>`,
      help + more + (spec.required ? ' (required)' : ''),
    ).argParser((text, earlier: unknown) => parseFlagValue(spec, text, earlier));
  switch (spec.type) {
    case 'boolean':
      return new Option(flagName(name, spec), spec.default ? `do not ${help}` : help);
    case 'number':
      return flag(spec.unit, spec.default === undefined ? '' : ` (default: ${spec.default})`);
    case 'choice':
      return flag(spec.choices.join('|'), spec.default ? ` (default: ${spec.default})` : '');
    case 'choices':
      return flag(
        'list',
        `: any of ${spec.choices.join(', ')}, with commas between them (default: ${spec.default.join(',') || 'none'})`,
      );
    case 'numbers':
      return flag('name=number', `. The names are ${Object.keys(spec.defaults).join(', ')}`);
    case 'text':
      return flag(spec.example ?? name);
    case 'document':
      return flag('json');
    case 'steps':
      return flag('steps');
    case 'rig':
      return flag('file');
  }
}
