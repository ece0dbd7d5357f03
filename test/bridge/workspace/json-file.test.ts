import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readDocument } from '../../../bridge/workspace/document-files.js';
import { scratchFolder } from '../../support/cli.js';

const RULES = [{ bone: 'épée', driver: 'hand_r', follow: 'position', keepOffset: true }];
const TEXT = JSON.stringify(RULES, null, 2);

function read(content) {
  const path = join(scratchFolder(), 'rules.json');
  writeFileSync(path, content);
  return readDocument('follow-rules', path).then(({ value }) => value);
}

test.each([
  ['a bare list', TEXT],
  ['version 1', JSON.stringify({ $schema: 'follow-rules.schema.json', version: 1, rules: RULES })],
  ['a byte-order mark and CRLF', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`],
  ['UTF-16 from PowerShell', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['ANSI', Buffer.from(TEXT, 'latin1')],
  [
    'other letter case',
    TEXT.replace('"bone"', '"Bone"').replace('keepOffset', 'KEEP_OFFSET').replace('position', 'Position'),
  ],
  ['comments and a trailing comma', `// Props\n/* v2 */ ${TEXT.replace('true', 'true,')} // end`],
])('rules are read from %s', async (_, content) => {
  expect(await read(content)).toEqual(RULES);
});

test.each([
  [TEXT.replace('"driver"', '"drivr"'), /rules\.json: line 2: rules\[0\]\.driver is missing/],
  [TEXT.replace('"follow"', '"folow"'), /line 5: rules\[0\]\.folow is not a known field; use "bone"/],
  [
    TEXT.replace('"position"', '"place"'),
    /line 5: rules\[0\]\.follow must be one of "transform", "position"/,
  ],
  [TEXT.replace('"driver"', '"BONE"'), /line 4: "bone" is given twice/],
  [TEXT.replace('"hand_r"', '“hand_r”'), /line 4: it is not valid JSON.*straight double quotes/],
  ['', /it is empty/],
  ['['.repeat(100_000), /nested too deeply/],
  ['{"version": 2, "rules": []}', /version 2 of its format.*Upgrade/],
])('a fault is named with its line (%#)', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});
