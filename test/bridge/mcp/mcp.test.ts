import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FILE_TOOLS } from '../../../bridge/operations/arguments.js';
import { scratchFolder } from '../../support/cli.js';
import { connectMcp } from '../../support/mcp.js';
import { loadOracle } from '../../support/oracle.js';
import { expectOnDrivers, writeRunner } from '../../support/rigs.js';

let client, call, project, outside;

beforeAll(async () => {
  [project, outside] = [scratchFolder(), await writeRunner()];
  ({ client, call } = await connectMcp(project));
});
afterAll(() => client.close());

test('it lists its tools with their arguments', async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(FILE_TOOLS.map(({ id }) => id.replaceAll('-', '_')));
  expect(tools.find(({ name }) => name === 'retarget').inputSchema.properties.source.description).toMatch(
    /FBX/,
  );
});

test('a result comes as text too, whether it is a report or an error', async () => {
  for (const args of [{ path: outside }, {}]) {
    const { content, structuredContent } = await client.callTool({ name: 'check', arguments: args });
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  }
});

test('check finds the parked bones, and sync_ik repairs them', async () => {
  const path = await writeRunner(join(project, 'parked.glb'));
  const codes = async () =>
    (await call('check', { path: 'parked.glb' })).files[0].clips[0].findings.map(({ code }) => code);
  expect(await codes()).toContain('ik-parked');
  expect(await call('sync_ik', { path: 'parked.glb' })).toMatchObject({
    isError: false,
    summary: { repaired: 1 },
  });
  await expectOnDrivers(path);
  expect(await codes()).not.toContain('ik-parked');
});

test('foot_lock reads from outside, and writes its copy into the project', async () => {
  expect((await call('foot_lock', { path: outside })).files[0].output).toBe('runner_FootLock.glb');
  expect((await loadOracle(join(project, 'runner_FootLock.glb'))).clips).toHaveLength(1);
});

test('retarget adds a named clip to a copy of the target', async () => {
  await writeRunner(join(project, 'hero.glb'));
  const { files } = await call('retarget', {
    source: outside,
    target: 'hero.glb',
    clip: 'Run',
    name: 'Dash',
    dropReferencePose: true,
  });
  expect(readFileSync(join(project, files[0].output), 'latin1')).toContain('"dropReferencePose":true');
  expect((await loadOracle(join(project, files[0].output))).clips.map(({ name }) => name)).toEqual([
    'Run',
    'Dash',
  ]);
});

test('nothing outside the project is written, by path or through a link', async () => {
  const before = readFileSync(outside);
  await writeRunner(join(project, 'own.glb'));
  symlinkSync(dirname(outside), join(project, 'link'), 'junction');
  for (const [name, args] of [
    ['sync_ik', { path: outside }],
    ['sync_ik', { path: 'link' }],
    ['foot_lock', { path: 'own.glb', out: '../escaped.glb' }],
    ['retarget', { source: 'own.glb', target: 'own.glb', out: 'link/new/escaped.glb' }],
  ]) {
    expect(await call(name, args)).toMatchObject({
      isError: true,
      files: [{ error: { code: 'outside-folder' } }],
    });
  }
  expect([readdirSync(dirname(outside)), readFileSync(outside).equals(before)]).toEqual([
    ['runner.glb'],
    true,
  ]);
});

test('a wrong argument is named, and the server lives on', async () => {
  expect(await call('retarget', { source: 'a.glb' })).toMatchObject({
    isError: true,
    error: { field: 'target' },
  });
  await expect(client.callTool({ name: 'delete' })).rejects.toThrow(/no tool named delete/);
  expect((await client.listTools()).tools).toHaveLength(FILE_TOOLS.length);
});
