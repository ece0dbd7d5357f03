import { format, resolveConfig } from 'prettier';

/** docs/tools.md: every tool with its options, at each door. */
export function toolsPage(declarations) {
  const { FILE_TOOLS, TOOLS, FILE_OPTIONS, camelCase, snakeCase } = declarations;
  const shared = sharedOptions(TOOLS);
  const overview = FILE_TOOLS.map((tool) => [
    `[\`${tool.command ?? tool.id}\`](#${tool.label.toLowerCase().replaceAll(' ', '-')})`,
    tool.summary,
    writes(tool),
  ]);
  const sections = FILE_TOOLS.map((tool) => {
    const own = Object.entries({ ...tool.options, ...tool.runOptions }).filter(
      ([, spec]) => !shared.has(spec),
    );
    const others = Object.entries(tool.options).filter(([, spec]) => shared.has(spec));
    const doors = TOOLS.includes(tool)
      ? `API \`${camelCase(tool.id)}\`, MCP and Python \`${snakeCase(tool.id)}\`, route \`/v1/${tool.id}\`.`
      : `MCP \`${snakeCase(tool.id)}\`. It works on files alone.`;
    return [
      `## ${tool.label}`,
      `\`takeforge ${tool.command ?? tool.id}\`. ${doors}`,
      tool.summary + (tool.repairs ? ` It repairs ${codes(tool.repairs)}.` : ''),
      own.length > 0 && optionTable(own, declarations),
      others.length > 0 &&
        `It also takes these [shared options](#shared-options): ${codes(others.map(([name]) => name))}.`,
    ];
  });
  const page = [
    '# Tools',
    "<!-- The build writes this page from the tools' declarations. -->",
    'Each tool has a command, a function in the [API](programs.md), an [MCP tool](programs.md#mcp), a [route](bridge.md), a ' +
      '[Python call](editor-scripting.md), a menu entry, and a tab in the [Review page](review.md). An option has its name in the ' +
      'API, MCP and the bridge, and that name in snake case in Python.',
    table(['Command', 'Does', 'Writes'], overview),
    ...sections.flat(),
    '## Shared options',
    optionTable(
      [...shared].map(([spec, name]) => [name, spec]),
      declarations,
    ),
    '## Options of a run over files',
    'The command line and MCP have these, where they apply. [The command line](command-line.md) explains them.',
    optionTable(Object.entries(FILE_OPTIONS), declarations),
  ];
  return toMarkdown(page);
}

/** docs/codes.md: what `check` can find, and the sizes at which it warns. */
export function codesPage({ CODES, CHECK_THRESHOLDS }) {
  const findings = Object.entries(CODES).map(([code, { summary, severity, repair }]) => [
    codes([code]),
    summary,
    severity,
    repair ? codes([repair]) : 'none',
  ]);
  const thresholds = Object.entries(CHECK_THRESHOLDS).map(([name, { value, unit, help }]) => [
    codes([name]),
    `${value} ${unit}`,
    help,
  ]);
  return toMarkdown([
    '# Codes',
    "<!-- The build writes this page from the checks' declarations. -->",
    'A small case of a warning is a note. A finding may name another repair than its code does, or none. ' +
      '[Check](check.md) says how each is measured.',
    table(['Code', 'Means', 'Severity', 'Repair'], findings),
    '## Thresholds',
    'Below these sizes a finding is a note. Set one with `--threshold name=value`, or in the [project file](project-file.md). ' +
      "A body size is an adult's leg, 85 cm, at the rig's scale.",
    table(['Name', 'Default', 'Why'], thresholds),
  ]);
}

async function toMarkdown(parts) {
  return format(parts.filter(Boolean).join('\n\n'), {
    ...(await resolveConfig('docs/tools.md')),
    parser: 'markdown',
  });
}

/** The names of the specs that several tools have. */
function sharedOptions(tools) {
  const all = tools.flatMap(({ options }) => Object.entries(options));
  return new Map(
    all
      .filter(([, spec]) => all.filter(([, other]) => other === spec).length > 1)
      .map(([name, spec]) => [spec, name]),
  );
}

function writes({ output: { mode, suffix } }) {
  return mode === 'none'
    ? 'nothing'
    : mode === 'in-place'
      ? 'in place'
      : `a ${suffix && `\`${suffix}\` `}copy`;
}

function optionTable(options, { flagName }) {
  const rows = options.map(([name, spec]) => [
    `\`${name}\`${spec.python ? ` (Python: \`${spec.python}\`)` : ''}`,
    `\`${flagName(name, spec)}\``,
    spec.help +
      (spec.choices?.length < 8
        ? ` ${spec.type === 'choice' ? 'One' : 'Any'} of ${codes(spec.choices)}.`
        : spec.unit
          ? ` In ${spec.unit}.`
          : ''),
    spec.required ? 'required' : spec.default === undefined ? '' : codes([spec.default].flat()),
  ]);
  return table(['Option', 'Flag', 'Meaning', 'Default'], rows);
}

function codes(words) {
  return words.map((word) => `\`${word}\``).join(', ');
}

function table(header, rows) {
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}
