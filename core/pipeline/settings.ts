import type { Edit } from '../animation/transaction.js';
import type { Surroundings } from '../checks/surroundings.js';
import type { Options, OptionSpecs } from '../options.js';

/** What a project file says of one file. Without a clip's name, of the file as a whole. */
export interface FileSettings {
  /** In place of the file's own unit. */
  readonly cmPerUnit?: number;
  readonly skeletonPath?: string;
  isExcluded(clip?: string): boolean;
  /** By the names that tools have for them, with `HostOptions`. */
  optionsFor(clip?: string): Options;
}

/** What a host adds to any tool's options. No user gives these. */
export interface HostOptions extends Surroundings {
  /** The kinds of edit that the result's host can store, where that is not all of them. */
  readonly stores?: readonly Edit['kind'][];
}

/**
 * A call's options over the project's. A list or a table of numbers is merged. Any other stated value counts where the
 * call leaves that option at its default.
 */
export function withSettings(specs: OptionSpecs, given: Options, stated: Options | undefined): Options {
  if (!stated) return given;
  const options: Record<string, unknown> = {
    projectSkeleton: stated.projectSkeleton,
    accepted: stated.accepted,
    ...given,
  };
  // A value that the call puts in one list must not stay in another.
  const listed = Object.keys(specs).flatMap((name) =>
    specs[name].type === 'choices' ? (given[name] as string[]) : [],
  );
  for (const [name, spec] of Object.entries(specs)) {
    const [own, value] = [given[name], stated[name]];
    if (value === undefined) continue;
    if (spec.type === 'numbers')
      options[name] = { ...pick(value as Options, spec.defaults), ...(own as Options) };
    else if (spec.type === 'choices')
      options[name] = [...(own as string[]), ...(value as string[]).filter((each) => !listed.includes(each))];
    else if (own === undefined || ('default' in spec && own === spec.default)) options[name] = value;
  }
  return options;
}

function pick(values: Options, known: object): Options {
  return Object.fromEntries(Object.entries(values).filter(([name]) => name in known));
}
