import type { DocumentFormat, OptionSpec, OptionSpecs } from '../../core/options.js';
import type { Tool } from '../../core/pipeline/tool.js';
import { mcpArguments } from './arguments.js';

const DOCUMENT_SCHEMAS: Record<DocumentFormat, string> = {
  'bone-map': 'bone-map.schema.json',
  'follow-rules': 'follow-rules.schema.json#/definitions/rules',
  'leg-controls': 'leg-controls.schema.json',
};

/** A JSON Schema that says what `checkOptions` takes, for clients to read. */
export function optionsSchema(
  specs: OptionSpecs,
  documents: 'inline' | 'paths',
): { type: 'object' } & Record<string, unknown> {
  const properties = Object.entries(specs).map(([name, spec]) => [
    name,
    spec.type === 'document' && documents === 'inline'
      ? { $ref: DOCUMENT_SCHEMAS[spec.format] }
      : { description: spec.help, ...valueSchema(spec), ...('default' in spec && { default: spec.default }) },
  ]);
  return {
    type: 'object',
    required: Object.keys(specs).filter((name) => specs[name].required),
    additionalProperties: false,
    properties: Object.fromEntries(properties),
  };
}

export function mcpSchema(tool: Tool): ReturnType<typeof optionsSchema> {
  return optionsSchema(mcpArguments(tool), 'paths');
}

function valueSchema(spec: OptionSpec): object {
  switch (spec.type) {
    case 'boolean':
      return { type: 'boolean' };
    case 'number':
      return {
        type: 'number',
        description: `${spec.help} In ${spec.unit}.`,
        exclusiveMinimum: spec.above,
        maximum: spec.max,
      };
    case 'choice':
      return { enum: spec.choices };
    case 'choices':
      return { type: 'array', items: { enum: spec.choices } };
    case 'text':
      return { type: 'string', minLength: 1, pattern: spec.pattern };
    case 'numbers': {
      const properties = Object.entries(spec.defaults).map(([name, { value, unit, help }]) => [
        name,
        { type: 'number', minimum: 0, default: value, description: `${help} In ${unit}.` },
      ]);
      return { type: 'object', additionalProperties: false, properties: Object.fromEntries(properties) };
    }
    case 'steps':
      return { type: 'array', items: { type: 'string' } };
    case 'document':
    case 'rig':
      return { type: 'string', minLength: 1, description: `${spec.help} A file's path.` };
  }
}
