// npm run test:install. Apart from `npm test`, because it needs the npm registry and rebuilds dist/.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execSync, spawn, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { targetOption } from '../../core/pipeline/tool.js';
import { TOOLS } from '../../core/tools/index.js';
import { scratchCopy, scratchFolder, writeTree } from '../support/cli.js';
import { expectOnDrivers, writeRunner } from '../support/rigs.js';
import { PROJECT } from '../support/shared.js';
import { commandFor, CONTROLS, sampleOptions } from '../support/tool-options.js';

const GIT_URL = `git+${pathToFileURL(PROJECT).href.replace(/\/$/, '')}`;

/** What the tools' own runs do not reach, in order, each with its exit status and a file that it leaves. */
const COMMANDS = [
  ['check run.glb --report faults.html --report faults.xml', 1, 'faults.html'],
  ['check run.glb --baseline accepted.json --update-baseline', 0, 'accepted.json'],
  ['sync-ik run.glb', 0, 'run.glb'],
  ['undo run.glb', 0, 'run.glb'],
  ['convert run.glb --out run.fbx', 0, 'run.fbx'],
  ['retarget run.fbx --to run.glb --out moved.fbx', 0, 'moved.fbx'],
  ['leg extract run.glb --clip Run --out legs.json', 0, 'legs.json'],
  ['init fresh', 0, 'fresh/takeforge.json'],
  ['run recipe', 0, 'recipe/made/run.glb'],
  ['install-plugin Game.uproject', 0, 'Plugins/TakeForge/TakeForge.uplugin'],
] as const;
/** Those that keep running have tests of their own. */
const SERVERS = ['serve', 'review', 'mcp'];

function tarball() {
  const folder = scratchFolder();
  execSync(`npm pack --silent --pack-destination "${folder}"`, { cwd: PROJECT });
  return join(folder, readdirSync(folder)[0]);
}

describe.each([
  ['a tarball', tarball],
  ['a git URL', () => GIT_URL],
])('installed from %s', (_, source) => {
  let cwd, program;
  const shell = (command) => spawnSync(command, { cwd, shell: true, encoding: 'utf8' });

  async function firstLineOf(args, use) {
    const child = spawn(process.execPath, [program, ...args], { cwd, stdio: ['pipe', 'pipe', 'inherit'] });
    try {
      await use((await createInterface(child.stdout)[Symbol.asyncIterator]().next()).value);
    } finally {
      child.kill();
    }
  }

  beforeAll(async () => {
    cwd = scratchFolder();
    // By the name that the first release gave it. `shell` runs it by its command.
    program = join(cwd, 'node_modules', 'takeforge', 'dist', 'takeforge.js');
    writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
    writeFileSync(join(cwd, 'Game.uproject'), '{"FileVersion": 3}');
    execSync(`npm install --silent "${source()}"`, { cwd });
    await writeRunner(join(cwd, 'run.glb'));
    writeTree(cwd, {
      'controls.json': JSON.stringify(CONTROLS),
      'fresh/run.glb': readFileSync(join(cwd, 'run.glb')),
      'recipe/raw/run.glb': readFileSync(join(cwd, 'run.glb')),
      'recipe/takeforge.json': JSON.stringify({
        version: 1,
        recipes: [{ files: 'raw', steps: ['sync-ik'], out: 'made' }],
      }),
    });
  }, 900_000);

  test('it brings no other package, and has its licence and notices', () => {
    expect(readdirSync(join(cwd, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
      'takeforge',
    ]);
    const read = (path) => readFileSync(join(cwd, 'node_modules', 'takeforge', path), 'utf8');
    expect(read('LICENSE')).toContain('MIT License');
    for (const name of ['express', 'three', 'ajv', '@gltf-transform/core'])
      expect(read('dist/THIRD_PARTY_NOTICES.txt')).toContain(`\n${name} `);
  });

  test('each command that it lists is run here', () => {
    const { stdout } = shell('npx --no-install takeforge --help');
    const listed = stdout.split('Commands:')[1].match(/(?<=^ {2})[a-z-]+/gm);
    const lines = [
      ...TOOLS.map(({ id, command = id }) => command),
      ...COMMANDS.map(([line]) => line),
      ...SERVERS,
      'help',
    ];
    expect(new Set(listed)).toEqual(new Set(lines.map((line) => line.split(' ')[0])));
  });

  test.each(TOOLS.map((tool) => [tool.id, tool] as const))('the tool %s', (id, tool) => {
    const [rig, input] = [targetOption(tool), scratchCopy(join(cwd, 'run.glb'), join(cwd, id, 'run.glb'))];
    const options = {
      ...sampleOptions(tool, { controls: 'controls.json' }),
      ...(rig && { [rig]: 'run.glb' }),
    };
    const out = tool.output.mode === 'none' ? [] : ['--out', join(id, 'result.glb')];
    const args = [program, ...commandFor(tool, input, options), ...out, '--json'];
    const { stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
    const { summary, files } = JSON.parse(stdout);
    expect([stderr, summary]).toMatchObject(['', { files: 1, failed: 0 }]);
    expect(existsSync(resolve(cwd, files[0].output ?? input))).toBe(true);
  });

  test.each(COMMANDS)('takeforge %s', (command, status, output) => {
    expect(shell(`npx --no-install takeforge ${command}`)).toMatchObject({ status, stderr: '' });
    expect(existsSync(join(cwd, output))).toBe(true);
  });

  test('takeforge serve', () =>
    firstLineOf(['serve'], async (line) => {
      const { url, token } = JSON.parse(line);
      const reply = await fetch(`${url}/v1/version`, { headers: { authorization: `Bearer ${token}` } });
      expect(await reply.json()).toMatchObject({ protocol: 1 });
    }));

  test('takeforge review', () =>
    firstLineOf(['review', 'run.glb', '--no-open'], async (line) => {
      const page = /http\S+/.exec(line)[0];
      const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(page)).text())[1];
      expect(await (await fetch(new URL(script, page))).text()).toContain('WebGLRenderer');
    }));

  test('takeforge mcp', async () => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [program, 'mcp'], cwd }),
    );
    const { structuredContent } = await client.callTool({ name: 'check', arguments: { path: 'run.glb' } });
    await client.close();
    expect(structuredContent).toMatchObject({ summary: { files: 1, failed: 0 } });
  });

  test('a strict TypeScript program compiles against the API, and runs', async () => {
    const lines = [
      "import { read, syncIk, write } from 'takeforge';",
      "const { file, reports } = syncIk(await read('run.glb'), { includeHands: true });",
      '// @ts-expect-error A gap is a number.',
      'export const gap: string = reports[0].bones[0].gapCm.after;',
      "await write(file, 'api.glb');",
    ];
    writeFileSync(join(cwd, 'use.ts'), lines.join('\n'));
    const tsc = join(PROJECT, 'node_modules', 'typescript', 'bin', 'tsc');
    expect(shell(`node "${tsc}" --strict --module nodenext use.ts && node use.js`)).toMatchObject({
      status: 0,
      stdout: '',
    });
    await expectOnDrivers(join(cwd, 'api.glb'));
  });
});

test('a global install from a git URL works with --install-links, and asks for it otherwise', () => {
  const prefix = scratchFolder();
  const shell = (command) => spawnSync(command, { cwd: prefix, shell: true, encoding: 'utf8' });
  const install = `npm install --global --loglevel error --prefix "${prefix}" "${GIT_URL}"`;
  expect(shell(install)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('again with --install-links'),
  });
  expect(shell(`${install} --install-links`).status).toBe(0);
  const program = join(prefix, process.platform === 'win32' ? '' : 'bin', 'takeforge');
  expect(shell(`"${program}" --help`).stdout).toContain('sync-ik');
}, 900_000);
