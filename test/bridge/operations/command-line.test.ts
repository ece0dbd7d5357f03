import { execFileSync } from 'node:child_process';
import { commandLine } from '../../../bridge/operations/command-line.js';
import { describeUnless } from '../../support/shared.js';

describeUnless(process.platform === 'win32' && 'there is no POSIX shell', 'a POSIX shell', () => {
  test('gets every word as text', () => {
    const words = [
      "it's",
      'a b',
      '$HOME',
      '`echo x`',
      '$(echo x)',
      '"q"',
      'a;b',
      '*',
      '~',
      'a\\b',
      '#1',
      'ходьба',
      '',
    ];
    const printed = execFileSync('sh', ['-c', commandLine(['printf', '[%s]', ...words], 'linux')!], {
      encoding: 'utf8',
    });
    expect(printed).toBe(words.map((word) => `[${word}]`).join(''));
  });
});

test('Windows gets double quotes, which cmd.exe and PowerShell both honour', () => {
  expect(
    commandLine(['takeforge', 'C:\\Anim\\run.glb', 'My Run', 'root|Take 1', "it's", 'a&b', 'a,b'], 'win32'),
  ).toBe('takeforge C:\\Anim\\run.glb "My Run" "root|Take 1" "it\'s" "a&b" "a,b"');
});

test.each(['%PATH%', '$x', 'a`b', 'say "hi"', '“smart”', 'a b\\', 'go!'])(
  'Windows gets no command with %s in it',
  (word) => {
    expect(commandLine(['takeforge', word], 'win32')).toBeUndefined();
  },
);

test('no system gets a command with a control character in it', () => {
  for (const platform of ['linux', 'win32'])
    expect(commandLine(['takeforge', 'a\nb'], platform)).toBeUndefined();
});
