import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { copyNode } from '../../../bridge/install/node-copy.js';
import { withPluginsEnabled } from '../../../bridge/install/uproject.js';
import { scratchFolder, takeforge } from '../../support/cli.js';

const UPROJECT =
  '{\n\t"FileVersion": 3,\n\t"Description": "Démo",\n\t"Plugins": [\n\t\t{\n\t\t\t"Name": "Water",\n\t\t\t"Enabled": false\n\t\t}\n\t]\n}\n';

function newProject(text = UPROJECT) {
  const folder = scratchFolder();
  const file = join(folder, 'My Game.uproject');
  writeFileSync(file, text);
  return { folder, file, inPlugin: (path) => join(folder, 'Plugins', 'TakeForge', path) };
}

test('a Node whose copy cannot start the core is refused, and leaves nothing behind', () => {
  const [home, project] = [scratchFolder(), scratchFolder()];
  const shim = join(home, 'node');
  writeFileSync(shim, '#!/bin/sh\necho "libnode is missing" >&2\n');
  expect(() => copyNode(Buffer.from(''), project, shim)).toThrow(/does not start by itself.*nodejs\.org/);
  expect(readdirSync(project)).toEqual([]);
});

describe('install-plugin', () => {
  test('copies the plugin with its core and licences, and enables what it needs', () => {
    const { folder, file, inPlugin } = newProject();
    expect(takeforge(['install-plugin', folder])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Installed'),
    });
    expect(readdirSync(inPlugin('.')).sort()).toEqual([
      'Content',
      'LICENSE',
      'Resources',
      'THIRD_PARTY_NOTICES.txt',
      'TakeForge.uplugin',
    ]);
    const enabled = JSON.parse(readFileSync(file, 'utf8')).Plugins.filter(({ Enabled }) => Enabled);
    expect(enabled.map(({ Name }) => Name)).toEqual([
      'PythonScriptPlugin',
      'EditorScriptingUtilities',
      'TakeForge',
    ]);
  });

  test("upgrades, drops old scripts, keeps the studio's files, and needs no unchanged file checked out", () => {
    const { file, inPlugin } = newProject();
    takeforge(['install-plugin', file]);
    const [core, old, node] = [
      'Resources/core.cjs',
      'Content/Python/takeforge/old.py',
      'ThirdParty/node/Win64/node.exe',
    ].map(inPlugin);
    const current = readFileSync(core);
    mkdirSync(dirname(node), { recursive: true });
    for (const path of [core, old, node]) writeFileSync(path, 'old');
    chmodSync(file, 0o444);

    expect(takeforge(['install-plugin', file]).stdout).toContain('Upgraded');
    expect([readFileSync(core).equals(current), existsSync(old), existsSync(node)]).toEqual([
      true,
      false,
      true,
    ]);
    expect(takeforge(['install-plugin', file]).stdout).toContain('up to date');
  });

  test('a read-only project file stops it before anything is written', () => {
    const { folder, file } = newProject();
    chmodSync(file, 0o444);
    expect(takeforge(['install-plugin', folder])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/uproject is read-only/),
    });
    expect(readdirSync(folder)).toEqual(['My Game.uproject']);
  });

  test('so does a read-only file of the plugin', () => {
    const { file, inPlugin } = newProject();
    takeforge(['install-plugin', file]);
    const paths = ['Resources/core.cjs', 'TakeForge.uplugin'].map(inPlugin);
    for (const path of paths) writeFileSync(path, 'old');
    chmodSync(paths[1], 0o444);
    expect(takeforge(['install-plugin', file]).stderr).toMatch(/uplugin is read-only/);
    expect(readFileSync(paths[0], 'utf8')).toBe('old');
  });

  test('names what is wrong with the project', () => {
    const twice = newProject();
    writeFileSync(join(twice.folder, 'Other.UPROJECT'), '{}');
    for (const [path, cause] of [
      [scratchFolder(), /holds no \.uproject/],
      [join(scratchFolder(), 'gone'), /gone: there is no such/],
      [twice.folder, /several projects/],
      [newProject('{"Plugins": [').folder, /Game\.uproject: it is not a valid project file/],
      [newProject('{"Plugins": {}}').folder, /not a valid project file/],
    ] as const) {
      expect(takeforge(['install-plugin', path])).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(cause),
      });
      expect(existsSync(join(path, 'Plugins'))).toBe(false);
    }
  });
});

describe('enabling a plugin in a .uproject', () => {
  const ENABLED = UPROJECT.replace(
    '\t\t}\n',
    '\t\t},\n\t\t{\n\t\t\t"Name": "TakeForge",\n\t\t\t"Enabled": true,\n\t\t\t"TargetAllowList": [\n\t\t\t\t"Editor"\n\t\t\t]\n\t\t}\n',
  );

  test.each([
    ['tabs', (text) => Buffer.from(text)],
    ['spaces', (text) => Buffer.from(text.replaceAll('\t', '  '))],
    ['CRLF and a byte-order mark', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['a trailing comma', (text) => Buffer.from(text.replace('}\n\t]', '},\n\t]'))],
    ['ANSI', (text) => Buffer.from(text, 'latin1')],
  ])('keeps %s', (_, saved) => {
    expect(withPluginsEnabled(saved(UPROJECT), ['TakeForge'])).toEqual(saved(ENABLED));
    expect(withPluginsEnabled(saved(ENABLED), ['TakeForge'])).toEqual(saved(ENABLED));
  });

  test('enables for the editor only, but leaves an engine plugin that the game may need', () => {
    const Plugins = [
      { Name: 'Water', Enabled: false },
      { Name: 'PythonScriptPlugin', Enabled: true },
      { Name: 'TakeForge', Enabled: true },
    ];
    const names = ['water', 'PythonScriptPlugin', 'TakeForge'];
    expect(JSON.parse(String(withPluginsEnabled(Buffer.from(JSON.stringify({ Plugins })), names)))).toEqual({
      Plugins: [
        { Name: 'Water', Enabled: true, TargetAllowList: ['Editor'] },
        { Name: 'PythonScriptPlugin', Enabled: true },
        { Name: 'TakeForge', Enabled: true, TargetAllowList: ['Editor'] },
      ],
    });
  });

  test.each(['{\n\t"FileVersion": 3\n}', '{\n\t"FileVersion": 3,\n\t"Plugins": []\n}'])(
    'starts the list in %j',
    (text) => {
      const expected = {
        FileVersion: 3,
        Plugins: [{ Name: 'TakeForge', Enabled: true, TargetAllowList: ['Editor'] }],
      };
      expect(String(withPluginsEnabled(Buffer.from(text), ['TakeForge']))).toBe(
        JSON.stringify(expected, null, '\t'),
      );
    },
  );
});
