import { flagName } from '../../bridge/operations/command-line.js';

export const CONTROLS = { version: 1, pelvis: { position: [0, 80, 0] } };

/**
 * Options with which any tool runs on the generated runner, apart from its target: a value for each required one, and
 * another than the default for each plain number.
 * @param own Values for those of them that the tool has, such as the path of a file that holds `CONTROLS`.
 */
export function sampleOptions(tool, own = {}) {
  const entries = Object.entries<any>(tool.options).flatMap(([name, spec]) => {
    if (name in own) return [[name, own[name]]];
    if (spec.type === 'number' && spec.default && !spec.advanced) return [[name, 2 * spec.default]];
    if (!spec.required || spec.type === 'rig') return [];
    if (spec.type === 'document') return [[name, CONTROLS]];
    return [[name, spec.example?.replace('40', '20') ?? spec.choices[0]]];
  });
  return Object.fromEntries(entries);
}

/** The arguments that run a tool on a file. */
export function commandFor(tool, path, options): string[] {
  const flags = Object.entries(options).flatMap(([name, value]) => [
    flagName(name, tool.options[name]),
    String(value),
  ]);
  return [...(tool.command ?? tool.id).split(' '), path, ...flags];
}
