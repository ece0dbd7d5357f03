import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expectInSync, expectShape, FEET, PROGRAM, readJson, workspace } from './release.js';

describe('the /v1 routes', () => {
  let child, greeting, take, map;
  beforeAll(async () => {
    const w = workspace();
    take = readJson(w.at('take.json'));
    map = { version: 1, bones: { hips: 'pelvis' } };
    child = spawn(process.execPath, [PROGRAM, 'serve', '--until-stdin-closes'], { env: w.env });
    greeting = JSON.parse((await once(createInterface(child.stdout), 'line'))[0]);
  });
  afterAll(async () => {
    child.stdin.end();
    expect((await once(child, 'exit'))[0]).toBe(0);
  });

  async function send(route, body?, headers = {}) {
    const response = await fetch(`${greeting.url}/v1/${route}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${greeting.token}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    return { status: response.status, reply: await response.json() };
  }

  /** Expects success, and a reply of the released shape. */
  async function call(route, body?) {
    const { status, reply } = await send(route, body);
    expect({ status, error: reply.error }).toEqual({ status: 200 });
    expectShape(`/v1/${route}`, reply);
    return reply;
  }

  const withTracks = (tracks, clip = {}) => ({ ...take, clip: { ...take.clip, tracks, ...clip } });

  test('the greeting and the version', async () => {
    expectShape('greeting', greeting);
    expect(greeting).toMatchObject({ url: `http://127.0.0.1:${greeting.port}`, protocol: 1 });
    expect(await call('version')).toMatchObject({ version: greeting.version, protocol: 1 });
  });

  test('sync-ik, from asking for bones to verifying the write', async () => {
    const options = { includeHands: false, onlyParked: true };
    const { reads, writes } = await call('sync-ik/bones', { skeleton: take.skeleton, options });
    expect(writes.toSorted()).toEqual(Object.keys(FEET));
    const tracks = take.clip.tracks.filter(({ bone }) => reads.includes(bone));
    const reply = await call('sync-ik', {
      take: { ...withTracks(tracks), keyPrecision: { cm: 0.001, degrees: 0.001 } },
      options,
    });
    expect(reply).toMatchObject({
      fingerprint: 'walk-1',
      report: { status: 'repaired' },
      edits: [{ kind: 'replace-tracks' }],
    });

    // On the first frame, the left ankle is 20 cm ahead of the root and 8 cm up.
    const expected = reply.edits[0].tracks;
    const { translation } = expected.find(({ bone }) => bone === 'ik_foot_l');
    expect(translation).toHaveLength(3 * 31);
    expect(translation.slice(0, 3)).toEqual([10, 8, 20].map((cm) => expect.closeTo(cm, 2)));

    expect((await call('verify', { take: withTracks([...tracks, ...expected]), expected })).ok).toBe(true);
    expect((await call('verify', { take, expected })).ok).toBe(false);
  });

  test('sync-ik with rules', async () => {
    const { report } = await call('sync-ik', {
      take,
      options: { rules: [{ bone: 'ik_foot_l', driver: 'foot_r' }] },
    });
    expect(report.bones).toMatchObject([{ bone: 'ik_foot_l', driver: 'foot_r', action: 'baked' }]);
  });

  test('a take in pieces gives the edits of the whole', async () => {
    const slice = (from, to) =>
      take.clip.tracks.map(({ bone, translation, rotation, scale }) => ({
        bone,
        translation: translation.slice(3 * from, 3 * to),
        rotation: rotation.slice(4 * from, 4 * to),
        scale: scale.slice(3 * from, 3 * to),
      }));
    const { piece } = await call('pieces', { tracks: slice(0, 20) });
    const pieced = await call('sync-ik', { take: withTracks(slice(20, 31), { earlierPieces: [piece] }) });
    expect(pieced.edits).toEqual((await call('sync-ik', { take })).edits);
  });

  test('foot-lock', async () => {
    const options = { stretch: true, map };
    const { reads } = await call('foot-lock/bones', { space: take.space, skeleton: take.skeleton, options });
    const tracks = take.clip.tracks.filter(({ bone }) => reads.includes(bone));
    const { report, edits } = await call('foot-lock', { take: withTracks(tracks), options });
    expect(report.status).toBe('locked');
    expect(new Set(edits.map(({ kind }) => kind))).toEqual(new Set(['replace-tracks']));
  });

  test('retarget', async () => {
    const options = { name: 'New', then: ['foot-lock', 'sync-ik'], rootMotion: 'remove', map };
    const reply = await call('retarget', {
      take,
      target: { name: 'SK', skeleton: take.skeleton },
      frameRate: 60,
      options,
    });
    expect(reply.edits).toMatchObject([
      { kind: 'add-clip', clip: { name: 'New', frameRate: 60, keyCount: 61 } },
    ]);
  });

  test('check', async () => {
    const { findings } = await call('check', {
      take,
      options: { ignore: ['foot-slide', 'root-scale'], map },
    });
    const codes = findings.map(({ code }) => code);
    expect(codes).toContain('ik-parked');
    expect(codes).not.toContain('foot-slide');
  });

  test('errors keep their statuses and codes', async () => {
    const skeleton = take.skeleton.map((bone) => (bone.name === 'foot_l' ? { ...bone, name: 'pied' } : bone));
    const results = await Promise.all([
      send('sync-ik', { take: withTracks([], { keyCount: undefined }) }),
      send('sync-ik', { take, options: { includeHands: 'yes' } }),
      send('sync-ik', '{'),
      send('version', undefined, { authorization: 'Bearer wrong' }),
      send('version', undefined, { origin: 'null' }),
      send('no-such-route', {}),
      send('sync-ik', '{}', { 'content-type': 'text/plain' }),
      send('sync-ik/bones', { skeleton }),
    ]);
    expect(results.map(({ status, reply: { error } }) => [status, error.code, error.field])).toEqual([
      [400, 'invalid-field', 'take.clip.keyCount'],
      [400, 'invalid-field', 'options.includeHands'],
      [400, 'bad-request', undefined],
      [401, 'unauthorized', undefined],
      [403, 'forbidden', undefined],
      [404, 'not-found', undefined],
      [415, 'media-type', undefined],
      [422, 'ik-naming', undefined],
    ]);
  });
});

describe('the MCP tools', () => {
  /** The required arguments, then the optional ones. */
  const ARGUMENTS = {
    check: [['path'], ['clip', 'ignore', 'map']],
    sync_ik: [['path'], ['clip', 'includeHands', 'onlyParked', 'rules', 'dryRun', 'out', 'force']],
    foot_lock: [['path'], ['clip', 'stretch', 'map', 'out', 'force']],
    retarget: [
      ['source', 'target'],
      ['clip', 'name', 'then', 'rootMotion', 'dropReferencePose', 'map', 'out', 'force'],
    ],
  };
  const client = new Client({ name: 'release-test', version: '1' });
  let w: ReturnType<typeof workspace>;
  beforeAll(() => {
    w = workspace();
    return client.connect(
      new StdioClientTransport({ command: process.execPath, args: [PROGRAM, 'mcp', w.folder], env: w.env }),
    );
  });
  afterAll(() => client.close());

  async function call(name, args, isError = false) {
    const result: any = await client.callTool({ name, arguments: args });
    expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
    if (Boolean(result.isError) !== isError)
      throw new Error(`isError is not ${isError}: ${result.content[0].text}`);
    return result.structuredContent;
  }

  test('keep their names and arguments', async () => {
    const { tools } = await client.listTools();
    for (const [name, [required, optional]] of Object.entries(ARGUMENTS)) {
      const { inputSchema } = tools.find((tool) => tool.name === name);
      expect(required).toEqual(expect.arrayContaining(inputSchema.required ?? []));
      expect(Object.keys(inputSchema.properties)).toEqual(expect.arrayContaining([...required, ...optional]));
    }
  });

  test('check', async () => {
    expectShape(
      'check',
      await call('check', { path: 'walk.glb', clip: 'Walk', ignore: ['foot-slide'], map: 'saved-map.json' }),
    );
  });

  test('sync_ik', async () => {
    const preview = await call('sync_ik', { path: 'frozen.glb', dryRun: true, rules: 'rules.json' });
    expect(preview.summary).toMatchObject({ repaired: 1, written: 0 });
    const options = { clip: 'Walk', includeHands: false, onlyParked: true, out: 'synced.glb', force: true };
    expectShape('sync-ik', await call('sync_ik', { path: 'walk.glb', ...options }));
    await expectInSync(w.at('synced.glb'), FEET);
  });

  test('foot_lock', async () => {
    const run = await call('foot_lock', {
      path: 'slide.glb',
      clip: 'Walk',
      stretch: true,
      map: 'saved-map.json',
      force: true,
    });
    expectShape('foot-lock', run);
    expect(run.files[0].output).toBe('slide_FootLock.glb');
  });

  test('retarget', async () => {
    const options = {
      clip: 'Walk',
      name: 'New',
      then: ['foot-lock', 'sync-ik'],
      rootMotion: 'keep',
      dropReferencePose: true,
    };
    const run = await call('retarget', { source: 'hero.glb', target: 'walk.glb', ...options, force: true });
    expectShape('retarget', run);
    expect(run.files[0]).toMatchObject({ output: 'walk_hero_Retarget.glb', clips: [{ name: 'New' }] });
  });

  test('mark failures as errors', async () => {
    expect((await call('check', { path: 'missing.glb' }, true)).files[0].error.code).toBe('not-found');
    expect((await call('sync_ik', { path: 'walk.glb', dryRun: 'yes' }, true)).error.code).toBe(
      'invalid-field',
    );
    const outside = await call('sync_ik', { path: 'walk.glb', out: workspace().at('o.glb') }, true);
    expect((outside.error ?? outside.files[0].error).code).toBe('outside-folder');
  });
});
