import type { BoneMap } from '../schemas/generated/bone-map.js';
import type { FollowRule } from '../schemas/generated/follow-rules.js';
import type { ControlsFile } from '../schemas/generated/leg-controls.js';
import type { Origin } from '../schemas/generated/provenance.js';
import type { Scene } from './animation/take.js';
import { FieldError } from './errors.js';
import { quotedList } from './words.js';

/** The JSON files that an option can name. A program may give the document itself instead. */
export interface Documents {
  'bone-map': BoneMap;
  'follow-rules': FollowRule[];
  'leg-controls': ControlsFile;
}

export type DocumentFormat = keyof Documents;

/** The value of an option of type `rig`. The tool's new clips are for it, so the output is a copy of it. */
export interface TargetRig extends Scene {
  readonly origin: Origin;
  /** The host stores one key on each whole frame, at this rate or, with `source`, at the source's own. */
  readonly frameRate?: number | 'source';
}

/** One option of a tool. Its flag, schema, type, Python keyword and form field are all made from this. */
export type OptionSpec = {
  /** For a form: `Include hands`. */
  readonly label: string;
  /** One or two full sentences. */
  readonly help: string;
  readonly required?: boolean;
  /** Forms fold it away. */
  readonly advanced?: boolean;
  /** The flag without its dashes, where that is not the name in kebab case. A switch that is on by default gets `--no-`. */
  readonly flag?: string;
  /** The Python keyword, where that is not the name in snake case. */
  readonly python?: string;
} & (
  | { readonly type: 'boolean'; readonly default: boolean }
  | {
      readonly type: 'number';
      /** As in `--speed <cm/s>`. */
      readonly unit: string;
      readonly default?: number;
      /** Exclusive. */
      readonly above?: number;
      readonly max?: number;
    }
  | { readonly type: 'choice'; readonly choices: readonly string[]; readonly default?: string }
  | { readonly type: 'choices'; readonly choices: readonly string[]; readonly default: readonly string[] }
  /** `example` shows the shape that `pattern` asks for. */
  | { readonly type: 'text'; readonly pattern?: string; readonly example?: string }
  /** Numbers by name, each of which may be left out. On a command line: `--flag name=number`, repeated. */
  | { readonly type: 'numbers'; readonly defaults: Readonly<Record<string, NamedNumber>> }
  /** Tools to chain, each with its flags. Only a run over files has it. */
  | { readonly type: 'steps' }
  | { readonly type: 'document'; readonly format: DocumentFormat }
  /** Another character: a file's path, an editor's skeleton, or a file that the API has read. */
  | { readonly type: 'rig' }
);

export interface NamedNumber {
  readonly value: number;
  readonly unit: string;
  readonly help: string;
}

/** By the name that the API, the bridge and MCP use. */
export type OptionSpecs = Readonly<Record<string, OptionSpec>>;

export type Options = Readonly<Record<string, unknown>>;

/** What a tool's code is given for these options. */
export type OptionValues<Specs extends OptionSpecs> = {
  readonly [Name in keyof Specs as Specs[Name] extends AlwaysSet ? Name : never]: OptionValue<Specs[Name]>;
} & {
  readonly [Name in keyof Specs as Specs[Name] extends AlwaysSet ? never : Name]?: OptionValue<Specs[Name]>;
};

type AlwaysSet = { readonly default: unknown } | { readonly required: true };

type OptionValue<Spec extends OptionSpec> = {
  boolean: boolean;
  number: number;
  text: string;
  choice: Choice<Spec>;
  choices: readonly Choice<Spec>[];
  numbers: Readonly<Record<string, number>>;
  document: Spec extends { format: DocumentFormat } ? Documents[Spec['format']] : never;
  rig: TargetRig;
  steps: readonly string[];
}[Spec['type']];

type Choice<Spec> = Spec extends { choices: readonly (infer Each)[] } ? Each : never;

/**
 * The options with their defaults filled in, or a FieldError for the first wrong one. Every door calls this. It passes
 * over documents and rigs, which a door may still hold as paths.
 */
export function checkOptions(specs: OptionSpecs, given: unknown, path: readonly string[] = []): Options {
  const values = checkFields(given, Object.keys(specs), path);
  const entries = Object.entries(specs).flatMap(([name, spec]) => {
    const value = values[name] === undefined && 'default' in spec ? spec.default : values[name];
    if (value === undefined && spec.required) throw new FieldError([...path, name], 'is missing');
    if (value !== undefined) checkValue(spec, value, [...path, name]);
    return value === undefined ? [] : [[name, value] as const];
  });
  return Object.fromEntries(entries);
}

function checkFields(given: unknown, names: readonly string[], path: readonly string[]): Options {
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw new FieldError(path.length > 0 ? path : ['options'], 'must be an object');
  const [unknown] =
    Object.entries(given).find(([name, value]) => value !== undefined && !names.includes(name)) ?? [];
  if (unknown !== undefined)
    throw new FieldError([...path, unknown], `is not a known field; use ${quotedList(names)}`);
  return given as Options;
}

function checkValue(spec: OptionSpec, value: unknown, path: readonly string[]): void {
  const demand = (holds: unknown, what: string, at: readonly (string | number)[] = path): void => {
    if (!holds) throw new FieldError(at, `must be ${what}`);
  };
  switch (spec.type) {
    case 'boolean':
      return demand(typeof value === 'boolean', 'boolean: true or false');
    case 'number': {
      const { above = -Infinity, max = Infinity } = spec;
      const bounds = [above > -Infinity && ` above ${above}`, max < Infinity && ` up to ${max}`].filter(
        Boolean,
      );
      const isInRange = Number.isFinite(value) && (value as number) > above && (value as number) <= max;
      return demand(isInRange, `a number${bounds.join(' and')}, in ${spec.unit}`);
    }
    case 'choice':
      return demand(spec.choices.includes(value as string), `one of ${quotedList(spec.choices)}`);
    case 'choices':
      demand(Array.isArray(value), `a list of ${quotedList(spec.choices)}`);
      return (value as string[]).forEach((item, at) =>
        demand(spec.choices.includes(item), `one of ${quotedList(spec.choices)}`, [...path, at]),
      );
    case 'text': {
      const isText = typeof value === 'string' && new RegExp(spec.pattern ?? '\\S').test(value);
      return demand(isText, spec.example ? `written like "${spec.example}"` : 'text that is not empty');
    }
    case 'steps':
      return demand(
        Array.isArray(value) && value.every((step) => typeof step === 'string' && step.trim()),
        'a list of tools',
      );
    case 'numbers':
      for (const [name, number] of Object.entries(checkFields(value, Object.keys(spec.defaults), path)))
        demand(Number.isFinite(number) && (number as number) >= 0, 'a number, 0 or more', [...path, name]);
  }
}

/** The defaults of a `numbers` option, with the user's values in their place. */
export function resolveNumbers<Name extends string>(
  defaults: Readonly<Record<Name, NamedNumber>>,
  stated: Partial<Record<NoInfer<Name>, number>> = {},
): Record<Name, number> {
  const names = Object.keys(defaults) as Name[];
  return Object.fromEntries(names.map((name) => [name, stated[name] ?? defaults[name].value])) as Record<
    Name,
    number
  >;
}
