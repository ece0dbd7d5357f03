import { FieldError, TakeForgeError } from '../../core/errors.js';
import { checkOptions, type Options, type OptionSpec, type OptionSpecs } from '../../core/options.js';
import type { Tool } from '../../core/pipeline/tool.js';
import { findTool, TOOLS } from '../../core/tools/index.js';
import type { Patterns } from '../workspace/project/patterns.js';
import { flagName } from './command-line.js';

/** One tool of a chain, as the user asked for it. */
export interface StepCall {
  readonly tool: string;
  /** Checked, and with each document and rig as its path. */
  readonly args: Options;
  readonly clips?: Patterns;
}

const EDITING_TOOLS = TOOLS.filter(({ output }) => output.mode !== 'none');

/**
 * The tool, and the steps that `then` chains after it. A tool that has a `then` of its own keeps the leading steps that
 * it offers, since it runs those knowing more than a chain does.
 * @param words Ids of tools, each followed by its flags.
 */
export function planSteps(tool: Tool, args: Options, words: readonly string[] | undefined): StepCall[] {
  const chained = parseSteps(words ?? []);
  const preset = tool.options.then;
  const own = Object.fromEntries(Object.keys(tool.options).map((name) => [name, args[name]]));
  if (preset?.type === 'choices' && words) {
    const offered = chained.findIndex(
      ({ id, given }) => !preset.choices.includes(id) || Object.keys(given).length > 0,
    );
    // A chain that names none of the tool's own steps adds to them. Without them a retarget's IK bones would be parked.
    const addsToDefault = chained.length > 0 && !chained.some(({ id }) => preset.choices.includes(id));
    own.then = addsToDefault
      ? undefined
      : chained.splice(0, offered < 0 ? chained.length : offered).map(({ id }) => id);
  }
  const steps = chained.map(({ id, given }) => ({
    tool: id,
    args: checkFlags(findTool(id).options, given, `--then ${id} `),
  }));
  return [{ tool: tool.id, args: checkOptions(tool.options, own) }, ...steps];
}

/** `checkOptions`, with a fault put in the words of the command line. */
export function checkFlags(specs: OptionSpecs, given: Options, prefix = ''): Options {
  try {
    return checkOptions(specs, given);
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    const [name, part] = error.path as string[];
    const spec = specs[name];
    const isUnknown = 'choices' in spec && given[name] !== undefined;
    const problem = isUnknown ? `has no such value. Choose from ${spec.choices.join(', ')}` : error.problem;
    throw new TakeForgeError(
      'usage',
      `${prefix}${flagName(name, spec)} ${typeof part === 'string' ? `${part} ` : ''}${problem}.`,
    );
  }
}

/** A flag's text as its option's value. A repeated list adds to what it had `earlier`. */
export function parseFlagValue(spec: OptionSpec, text: string, earlier: unknown): unknown {
  // PowerShell hands an unquoted `a,b` over as `a b`.
  const items = text.match(/[^\s,]+/g) ?? [];
  if (spec.type === 'number') return text.trim() ? Number(text) : NaN;
  if (spec.type === 'choices')
    return /^none$/i.test(items.join())
      ? []
      : [...((earlier ?? []) as string[]), ...items.map((item) => item.toLowerCase())];
  if (spec.type === 'steps') return [...((earlier ?? []) as string[]), text];
  if (spec.type !== 'numbers') return text;
  const pairs = items.map((pair) => pair.split('='));
  return {
    ...(earlier as object),
    ...Object.fromEntries(pairs.map(([name, value]) => [name, value ? Number(value) : NaN])),
  };
}

function isTool(word: string): boolean {
  return EDITING_TOOLS.some(({ id }) => id === word.toLowerCase());
}

function parseSteps(texts: readonly string[]): { id: string; given: Record<string, unknown> }[] {
  const words = texts.flatMap((text) =>
    (text.match(/"[^"]*"|'[^']*'|[^\s,]+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/, '$2')),
  );
  if (/^none$/i.test(words.join())) return [];
  const steps: ReturnType<typeof parseSteps> = [];
  for (let at = 0; at < words.length; at++) {
    const step = steps.at(-1);
    const specs = Object.entries(step ? findTool(step.id).options : {});
    const [name, spec] = specs.find((entry) => flagName(...entry) === words[at]) ?? [];
    if (step && name && spec) {
      let value = spec.type === 'boolean' ? '' : (words[++at] ?? '');
      // Commas part the items of a list as well as the steps.
      const isList = spec.type === 'choices' || spec.type === 'numbers';
      while (isList && /^[^-]/.test(words[at + 1] ?? '') && !isTool(words[at + 1]))
        value += `,${words[++at]}`;
      step.given[name] =
        spec.type === 'boolean' ? !spec.default : parseFlagValue(spec, value, step.given[name]);
    } else if (isTool(words[at])) steps.push({ id: words[at].toLowerCase(), given: {} });
    else {
      const flags =
        step && words[at].startsWith('-')
          ? `${step.id} takes ${specs.map((entry) => flagName(...entry)).join(', ')}`
          : undefined;
      const ids = EDITING_TOOLS.map(({ id }) => id)
        .filter((id) => !['foot-lock', 'sync-ik'].includes(id))
        .sort();
      throw new TakeForgeError(
        'usage',
        `--then has no "${words[at]}": ${flags ?? `give foot-lock, sync-ik or any of ${ids.join(', ')}, with commas between them, or none`}.`,
      );
    }
  }
  return steps;
}
