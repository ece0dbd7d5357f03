const DOCUMENT_TYPES = {
  'bone-map': 'BoneMap',
  'follow-rules': 'FollowRule[]',
  'leg-controls': 'ControlsFile',
};

const HEADER = `// Generated from the tools' declarations.
import { callTool, type AnimationFile, type ToolResult } from '../../bridge/api/files.js';
import type { BoneMap } from './bone-map.js';
import type { FollowRule } from './follow-rules.js';
import type { ControlsFile } from './leg-controls.js';
`;

/** One typed function for each tool. They import its code outright, because they are synchronous. */
export function apiSource(declarations, written) {
  return HEADER + declarations.TOOLS.map((tool) => toolSource(tool, declarations, written)).join('');
}

function toolSource(tool, { camelCase, pascalCase, targetOption }, written) {
  const { id } = tool;
  const [name, Name, target] = [camelCase(id), pascalCase(id), targetOption(tool)];
  const specs = Object.entries(tool.options).filter(([option]) => option !== target);
  const fields = specs.map(
    ([option, spec]) =>
      `  /** ${spec.help} */\n  readonly ${option}${spec.required ? '' : '?'}: ${typeOf(spec)};`,
  );
  const hasResult = `${id}-result` in written;
  const returns =
    tool.output.mode === 'none'
      ? `${Name}Result`
      : hasResult
        ? `ToolResult<${Name}Result['clips'][number]> & Omit<${Name}Result, 'clips'>`
        : `ToolResult<${Name}Report>`;
  const parameters = [
    'file: AnimationFile',
    ...(target ? [`${target}: AnimationFile`] : []),
    `options: ${Name}Options${specs.some(([, spec]) => spec.required) ? '' : ' = {}'}`,
  ];
  return `
import * as ${name}Code from '../../core/tools/${id}/run.js';
import type { ${Name}Report } from './${id}-report.js';
import type { ${Name}Result } from './${id}-run.js';

export type { ${Name}Report, ${Name}Result };

export interface ${Name}Options {
  /** Only this clip. */
  readonly clip?: string;
${fields.join('\n')}
}

/** ${tool.summary} */
export function ${name}(${parameters.join(', ')}): ${returns} {
  return callTool('${id}', ${name}Code, file, options${target ? `, ${target}` : ''}) as never;
}
`;
}

function typeOf(spec) {
  const union = (words) => words.map((word) => JSON.stringify(word)).join(' | ');
  switch (spec.type) {
    case 'text':
      return 'string';
    case 'choice':
      return union(spec.choices);
    case 'choices':
      return `readonly (${union(spec.choices)})[]`;
    case 'numbers':
      return `{ readonly [Name in ${union(Object.keys(spec.defaults))}]?: number }`;
    case 'document':
      return DOCUMENT_TYPES[spec.format];
    default:
      return spec.type;
  }
}
