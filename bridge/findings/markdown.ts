import { escapeMarkdown as escape } from './escape.js';
import { explain, type CheckedFile, type Results } from './results.js';

/** For a pull request or a job's summary. No name begins a line, where more would count as markup. */
export function toMarkdown(results: Results): string {
  const rows = results.byCode.map(
    ({ code, errors, warnings }) => `| \`${code}\` | ${errors} | ${warnings} |`,
  );
  return [
    `# TakeForge check ${results.verdict}`,
    results.summary,
    ...(rows.length > 0
      ? [['| Code | Errors | Warnings |', '| --- | ---: | ---: |', ...rows].join('\n')]
      : []),
    ...results.faultyFiles.flatMap(describeFile),
  ].join('\n\n');
}

function describeFile({ name, sections, failure }: CheckedFile): string[] {
  return [
    `## ${escape(name)}`,
    ...(failure ? [`**Not checked:** ${escape(failure.message)}`] : []),
    ...sections.flatMap(({ name, findings }) => [
      `### ${escape(name)}`,
      explain(findings)
        .map(({ worst, text }) => `- **${worst.severity}** \`${worst.code}\` ${escape(text)}`)
        .join('\n'),
    ]),
  ];
}
