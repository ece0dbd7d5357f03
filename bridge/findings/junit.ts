import type { Finding } from '../../schemas/generated/check-report.js';
import { escapeMarkup as escape } from './escape.js';
import { explain, type CheckedFile, type Results } from './results.js';

interface TestCase {
  readonly name: string;
  readonly result?: 'failure' | 'error';
  readonly elements: readonly string[];
}

/** A suite for each file, and a case for each clip. A case fails just where the run does. */
export function toJUnit(results: Results): string {
  const suites = results.files.map((file) => ({ name: file.name, cases: listCases(file, results) }));
  if (results.failsForNoFiles)
    suites.push({ name: 'Inputs', cases: [errorCase('no-files', 'Found no file to check.')] });
  return [
    `<testsuites name="TakeForge check" ${countAttributes(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(({ name: suite, cases }) => [
      `  <testsuite name="${escape(suite)}" ${countAttributes(cases)}>`,
      ...cases.map(({ name, elements }) => {
        const content = elements.map((element) => `\n      ${element}`).join('');
        return `    <testcase classname="${escape(suite)}" name="${escape(name)}"${content ? `>${content}\n    </testcase>` : '/>'}`;
      }),
      '  </testsuite>',
    ]),
    '</testsuites>',
  ].join('\n');
}

function listCases({ sections, failure }: CheckedFile, results: Results): TestCase[] {
  if (failure) return [errorCase(failure.code, failure.message)];
  const lines = (findings: readonly Finding[]): string =>
    explain(findings)
      .map(({ worst, text }) => escape(`${worst.severity} ${worst.code}: ${text}`))
      .join('\n');
  return sections.map(({ name, findings }) => {
    const [failing, others] = [true, false].map((fails) =>
      findings.filter((each) => results.fails(each) === fails),
    );
    const [first] = failing;
    return {
      name,
      result: first && 'failure',
      elements: [
        ...(first
          ? [`<failure type="${first.code}" message="${escape(first.message)}">${lines(failing)}</failure>`]
          : []),
        ...(others.length > 0 ? [`<system-out>${lines(others)}</system-out>`] : []),
      ],
    };
  });
}

function errorCase(code: string, message: string): TestCase {
  const element = `<error type="${escape(code)}" message="${escape(message)}">${escape(message)}</error>`;
  return { name: 'The file', result: 'error', elements: [element] };
}

function countAttributes(cases: readonly TestCase[]): string {
  const count = (kind: TestCase['result']): number => cases.filter(({ result }) => result === kind).length;
  return `tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
}
