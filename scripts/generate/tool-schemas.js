const $schema = 'http://json-schema.org/draft-07/schema#';

const ref = (name, definition) => ({
  $ref: `${name}.schema.json${definition ? `#/definitions/${definition}` : ''}`,
});
const list = (items) => ({ type: 'array', items });

/** Each tool's request, reply, run and MCP schemas, by name. */
export function toolSchemas(declarations, written) {
  const { TOOLS, FILE_TOOLS, mcpSchema, pascalCase } = declarations;
  const entries = [
    ...Object.entries(projectFileParts(declarations)),
    ...TOOLS.flatMap((tool) => Object.entries(routeSchemas(tool, declarations, written))),
    ...FILE_TOOLS.flatMap((tool) => [
      [`${tool.id}-run`, runSchema(tool, declarations, written)],
      [`mcp-${tool.id}`, mcpSchema(tool)],
    ]),
  ];
  return Object.fromEntries(
    entries.map(([name, schema]) => [name, { $schema, title: pascalCase(name), ...schema }]),
  );
}

/** What takeforge.json can say of the tools. */
function projectFileParts({ TOOLS, optionsSchema }) {
  const defaults = Object.assign({}, ...TOOLS.map(({ options }) => options.thresholds?.defaults));
  const { thresholds } = optionsSchema(
    { thresholds: { type: 'numbers', help: 'Limits of analysis and of the checks.', defaults } },
    'paths',
  ).properties;
  const editing = TOOLS.filter(({ output }) => output.mode !== 'none');
  const step = ({ id, options }) => {
    const { properties, ...rest } = optionsSchema(options, 'paths');
    return {
      ...rest,
      required: ['tool'],
      properties: { tool: { const: id }, clips: ref('takeforge', 'patterns'), ...properties },
    };
  };
  const ids = { enum: editing.map(({ id }) => id) };
  return {
    thresholds,
    step: {
      title: 'RecipeStep',
      tsType: 'string | { tool: string; clips?: string | string[]; [option: string]: unknown }',
      if: { type: 'object' },
      then: {
        required: ['tool'],
        properties: { tool: ids },
        allOf: editing.map((tool) => ({
          if: { required: ['tool'], properties: { tool: { const: tool.id } } },
          then: step(tool),
        })),
      },
      else: ids,
    },
  };
}

function routeSchemas(tool, { optionsSchema, pascalCase, targetOption }, written) {
  const { id } = tool;
  const target = targetOption(tool);
  const specs = Object.fromEntries(Object.entries(tool.options).filter(([name]) => name !== target));
  const options = ref(`${id}-request`, 'options');
  const extending = (name, description, properties, required = []) => ({
    ...written[name],
    title: pascalCase(name.replace('tool', id)),
    description,
    required: [...written[name].required, ...required],
    properties: { ...written[name].properties, ...properties },
  });
  return {
    [`${id}-request`]: {
      ...extending(
        'tool-request',
        `POST /v1/${id}`,
        { options: { $ref: '#/definitions/options' } },
        target ? ['target'] : [],
      ),
      definitions: { options: { title: `${pascalCase(id)}Options`, ...optionsSchema(specs, 'inline') } },
    },
    [`${id}-bones-request`]: extending('tool-bones-request', `POST /v1/${id}/bones`, { options }),
    // The reply of a tool that changes nothing is its report.
    ...(tool.output.mode !== 'none' && {
      [`${id}-reply`]: extending('tool-reply', `The transaction of ${tool.label}.`, {
        report: ref(`${id}-report`),
      }),
    }),
  };
}

function runSchema({ id, command = id }, { pascalCase }, written) {
  const report = written[`${id}-report`] ? ref(`${id}-report`) : { type: 'object' };
  const result = written[`${id}-result`]
    ? ref(`${id}-result`)
    : {
        title: `${pascalCase(id)}Result`,
        type: 'object',
        required: ['clips'],
        properties: { clips: list(report) },
      };
  const file = { allOf: [ref('run', 'file'), { $ref: '#/definitions/result' }] };
  const { required, properties } = written.run;
  return {
    description: `takeforge ${command} --json`,
    type: 'object',
    required,
    properties: { ...properties, tool: { const: id }, files: list({ anyOf: [file, ref('failed-file')] }) },
    definitions: { result },
  };
}
