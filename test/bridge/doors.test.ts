// Every registered tool through every door. Nothing here names a tool, so a new one is tested as it is registered.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as api from '../../bridge/api/index.js';
import { validate } from '../../bridge/validate.js';
import { previewTool } from '../../bridge/review/page/analysis/preview.js';
import { tracksToWire } from '../../bridge/wire/edits.js';
import { readAsset } from '../../bridge/workspace/read.js';
import { frameTimes, findFrameRate } from '../../core/animation/timeline.js';
import { camelCase, snakeCase } from '../../core/names.js';
import { targetOption } from '../../core/pipeline/tool.js';
import { TOOLS } from '../../core/tools/index.js';
import { spawnBridge } from '../support/bridge.js';
import { scratchCopy, scratchFolder, takeforge } from '../support/cli.js';
import { connectMcp } from '../support/mcp.js';
import { writeRunner } from '../support/rigs.js';
import { PROJECT } from '../support/shared.js';
import { commandFor, CONTROLS, sampleOptions } from '../support/tool-options.js';
import { runToolsInEditor } from '../ue_plugin/editor.js';
import { unrealRunner } from './review/editor-client.js';
import { reviewClient } from './review/page-client.js';

const folder = scratchFolder();
const [runner, controls] = [join(folder, 'runner.glb'), join(folder, 'controls.json')];
/** It holds a copy of the runner for each tool, since some edit in place. */
const reviewed = scratchFolder();
const REVIEWED_TARGET = 'target/runner.glb';
let bridge, mcp, review, inEditor;

async function readLastTake(path) {
  const { space, skeleton, clips } = await readAsset(path);
  return { space, skeleton, clip: clips.at(-1)! };
}

/** A take as the bridge would carry it. */
function toWire({ space, skeleton, clip }) {
  const frames = frameTimes(clip);
  const tracks = tracksToWire(
    { space, skeleton, clip },
    clip.tracks.map(({ bone }) => bone),
    frames,
  );
  return {
    fingerprint: 'file',
    space,
    skeleton: skeleton.map(({ name, parent, rest }) => ({ name, parent, ...rest })),
    clip: { name: clip.name, frameRate: findFrameRate(clip), keyCount: frames.length, tracks },
  };
}

async function throughBridge(tool, take) {
  const target = targetOption(tool) && { name: 'Target', skeleton: take.skeleton };
  const { status, json } = await bridge.call(`/v1/${tool.id}`, {
    take,
    options: sampleOptions(tool),
    target,
  });
  expect([status, json.error]).toEqual([200, undefined]);
  let { tracks } = take.clip;
  for (const edit of json.edits ?? []) {
    if (edit.kind === 'add-clip') tracks = edit.clip.tracks;
    const gone = edit.bones ?? edit.tracks?.map(({ bone }) => bone) ?? [];
    tracks = [...tracks.filter(({ bone }) => !gone.includes(bone)), ...(edit.tracks ?? [])];
  }
  return { report: json, tracks };
}

/** What the page's worker previews, and the file that its Apply writes. */
async function throughReview(tool) {
  const [source, rig] = [`${tool.id}/runner.glb`, targetOption(tool)];
  const call = {
    tool: tool.id,
    options: { ...sampleOptions(tool), ...(rig && { [rig]: REVIEWED_TARGET }) },
  };
  const original = await review.get('take', source);
  const target = rig && (await review.get('target', REVIEWED_TARGET));
  const { result, blocks } = await previewTool({ original, findings: [], call, target });
  const { error, written = source } = await review.apply(source, call);
  expect(error).toBeUndefined();
  return { blocks, previewed: toWire((result ?? original).take), written: join(reviewed, written) };
}

/** A bone that has no track holds its rest transform. A quaternion and its negative are one rotation. */
function expectSameKeys({ skeleton }, actual, expected, tolerance) {
  const count = expected[0].scale.length / 3;
  for (const bone of skeleton) {
    for (const [channel, width] of Object.entries({ translation: 3, rotation: 4, scale: 3 })) {
      const [a, b] = [actual, expected].map(
        (tracks) =>
          tracks.find((track) => track.bone === bone.name)?.[channel] ??
          Array(count).fill(bone[channel]).flat(),
      );
      expect(a).toHaveLength(b.length);
      const apart = (key, sign) =>
        Math.hypot(
          ...b.slice(key * width, (key + 1) * width).map((value, i) => value - sign * a[key * width + i]),
        );
      const gaps = Array.from({ length: count }, (_, key) =>
        Math.min(apart(key, 1), width === 4 ? apart(key, -1) : Infinity),
      );
      if (!(Math.max(...gaps) < tolerance))
        throw new Error(`${bone.name}'s ${channel} is ${Math.max(...gaps)} off`);
    }
  }
}

beforeAll(async () => {
  await writeRunner(runner);
  writeFileSync(controls, JSON.stringify(CONTROLS));
  for (const source of [REVIEWED_TARGET, ...TOOLS.map(({ id }) => `${id}/runner.glb`)])
    scratchCopy(runner, join(reviewed, source));
  [bridge, mcp, review] = await Promise.all([spawnBridge(), connectMcp(folder), reviewClient(reviewed)]);
  const take = unrealRunner();
  const outcomes = runToolsInEditor(
    TOOLS.map((tool) => ({
      tool: tool.id,
      options: sampleOptions(tool),
      take,
      target: targetOption(tool) && take,
    })),
  );
  inEditor = new Map(TOOLS.map((tool, at) => [tool, outcomes[at]]));
});

afterAll(() => Promise.all([bridge.stop(), mcp.client.close(), review.stop()]));

describe.each(TOOLS.map((tool) => [tool.id, tool] as const))('%s', (id, tool) => {
  const rig = targetOption(tool);
  const reads = tool.output.mode === 'none';
  const paths = () => ({ ...sampleOptions(tool, { controls }), ...(rig && { [rig]: runner }) });
  const command = (options, ...more) => takeforge([...commandFor(tool, runner, options), ...more, '--json']);
  const callApi = async (options) => {
    const file = await api.read(runner);
    return api[camelCase(id)](file, ...(rig ? [await api.read(runner)] : []), options);
  };

  test('gives the same result from the command line, MCP, the API, the bridge and the Review page', async () => {
    const [byCommand, byMcp, byApi] = ['command', 'mcp', 'api'].map((door) =>
      join(folder, `${id}-${door}.glb`),
    );
    const { json } = command(paths(), ...(reads ? [] : ['--out', byCommand]));
    validate((await import(`../../schemas/generated/${id}-run.js`))[`${camelCase(id)}RunSchema`], json);
    const viaMcp = await mcp.call(snakeCase(id), {
      [rig ? 'source' : 'path']: runner,
      ...paths(),
      ...(!reads && { out: byMcp }),
    });
    const viaApi = await callApi(sampleOptions(tool));
    const take = toWire(await readLastTake(runner));
    const viaBridge = await throughBridge(tool, take);
    const viaReview = await throughReview(tool);
    const [{ clips, output }] = json.files;
    expect([viaMcp.files[0].clips, viaApi.reports ?? viaApi.clips]).toEqual([clips, clips]);
    if (reads) {
      expect(viaReview.blocks).toEqual((await tool.load()).describe(clips[0]));
      return expect(viaBridge.report).toMatchObject({ clip: clips[0].clip, frames: clips[0].frames });
    }

    await api.write(viaApi.file, byApi);
    const expected = readFileSync(output ?? runner);
    const files = output ? [byMcp, byApi, viaReview.written] : [viaReview.written];
    expect(files.filter((path) => !readFileSync(path).equals(expected))).toEqual([]);
    const { tracks } = toWire(await readLastTake(output ?? runner)).clip;
    expectSameKeys(take, viaBridge.tracks, tracks, 2e-4);
    expectSameKeys(take, viaReview.previewed.clip.tracks, tracks, 2e-4);
  });

  test('gives the same result in the editor', async () => {
    const take = unrealRunner('Take');
    const { report, tracks } = await throughBridge(tool, take);
    const { error, clip, report: own } = inEditor.get(tool);
    expect(error).toBe('');
    if (reads) expect(own).toMatchObject({ frames: report.frames, frameRate: report.frameRate });
    else expectSameKeys(take, clip.tracks, tracks, 0.01);
  });

  test('refuses a wrong option alike at every door', async () => {
    const [name] = Object.entries(tool.options).find(([, { type }]) =>
      ['number', 'choice', 'boolean'].includes(type),
    ) ?? ['misspelt'];
    const wrong = { [name]: 'Wrong' };
    const take = unrealRunner();
    const target = rig && { name: 'Target', skeleton: take.skeleton };
    const errors = [
      await callApi({ ...sampleOptions(tool), ...wrong }).catch((error) => error),
      (await mcp.call(snakeCase(id), { [rig ? 'source' : 'path']: runner, ...paths(), ...wrong })).error,
      (await bridge.call(`/v1/${id}`, { take, target, options: { ...sampleOptions(tool), ...wrong } })).json
        .error,
      (
        await review.apply(`${id}/runner.glb`, {
          tool: id,
          options: { ...sampleOptions(tool), ...(rig && { [rig]: REVIEWED_TARGET }), ...wrong },
        })
      ).error,
    ];
    expect(errors.map(({ code, field }) => [code, field.replace('options.', '')])).toEqual(
      Array(4).fill(['invalid-field', name]),
    );
  });

  test('has its row in the reference', () => {
    expect(readFileSync(join(PROJECT, 'docs/tools.md'), 'utf8')).toContain(`## ${tool.label}`);
  });
});
