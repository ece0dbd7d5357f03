// The Review server: the page's routes over a folder, those of the editor, and damaged files under review.
import assert from 'node:assert';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileReview } from '../../bridge/review/server/file-review.js';
import { FileSources } from '../../bridge/review/server/file-sources.js';
import { checkTake, identifyFinding } from '../../bridge/review/shared/findings.js';
import { unpack } from '../../bridge/review/shared/packing.js';
import { readAsset } from '../../bridge/workspace/read.js';
import { targetOption } from '../../core/pipeline/tool.js';
import { TOOLS } from '../../core/tools/index.js';
import { writeTree } from '../support/cli.js';
import { packGlb } from '../support/gltf-file.js';
import { sampleOptions } from '../support/tool-options.js';
import { checkScene } from './expectations.js';
import { mutateRecords, mutateTree } from './mutations.js';
import { bvhSample, fbxSample, gltfSample, requestSamples } from './samples.js';

const TAKE = '0:Run';

/** A call of each tool, with its options' defaults spelled out, so that those are damaged too. */
function listCalls(tools) {
  return tools.map((tool) => {
    const defaults = Object.entries<any>(tool.options).map(([name, spec]) => [name, spec.default]);
    const target = targetOption(tool) && { [targetOption(tool)]: 'take.glb' };
    return {
      tool: tool.id,
      options: { ...Object.fromEntries(defaults), ...sampleOptions(tool, { frames: '1-' }), ...target },
    };
  });
}

export async function reviewTargets(reviews, { send, runCase }) {
  const { json, binary } = await gltfSample();
  const fbx = fbxSample(7400);
  const sound = { 'take.glb': packGlb(json, binary), 'take.fbx': fbx.binary(), 'take.bvh': bvhSample() };
  const { take } = requestSamples()[0][1];
  const post = (path, body = {}) => send(path, JSON.stringify(body));

  /** Runs a case on a review of these files, once all are checked. A refusal must leave them as they are. */
  const reviewing = async (folder, files, run) => {
    writeTree(folder, files);
    const review = new FileReview(new FileSources(folder));
    const id = reviews.add(review);
    try {
      await review.refresh();
      const sources = await whenChecked(review.listing);
      const ending = await run(`/review/api/${id}`, sources);
      await whenChecked(review.listing);
      for (const name of new Set([...readdirSync(folder), ...Object.keys(files)])) {
        if (name in files && readFileSync(join(folder, name)).equals(Buffer.from(files[name]))) continue;
        assert.equal(ending, 'done', `a refusal wrote ${name}`);
        if (name.endsWith('.json')) JSON.parse(readFileSync(join(folder, name), 'utf8'));
        else checkScene(await readAsset(join(folder, name)));
      }
      return ending;
    } finally {
      reviews.remove(id);
    }
  };

  return {
    'review-page': (folder, random?) =>
      reviewing(folder, sound, async (base, sources) => {
        const { id: source, fingerprint } = sources[random?.pick(['take.glb', 'take.fbx']) ?? 'take.glb'];
        const calls = listCalls(TOOLS).map((call) => ({ source, fingerprint, takes: [TAKE], ...call }));
        const writes = calls.map((call) => [`${base}/apply`, call]);
        const reviewed = await send(`${base}/take?${new URLSearchParams({ source, take: TAKE })}`);
        const findings = checkTake(unpack(reviewed)).findings.slice(0, 2).map(identifyFinding);
        const acceptance = {
          source,
          fingerprint,
          take: TAKE,
          findings,
          accepted: true,
          reason: 'It is meant.',
        };
        const samples = [
          ...calls.map((call) => [`${base}/forecast`, call]),
          // Each of these outdates the fingerprint, so a sound run makes only one.
          ...(random ? [...writes, ...Array(4).fill([`${base}/accept`, acceptance])] : writes.slice(0, 1)),
          [`${base}/undo`, { write: 0 }],
          [`${base}/unit`, { source: 'take.bvh', cmPerUnit: 2 }],
          [`${base}/refresh`, {}],
        ];
        return runCase(samples, random);
      }),

    'review-files': (folder, random?) => {
      const files = random?.oneIn(2)
        ? { 'take.fbx': mutateRecords(random, fbx, 'binary') }
        : { 'take.glb': packGlb(random ? mutateTree(random, json) : json, binary) };
      return reviewing(folder, files, async (base, sources) => {
        const [source] = Object.keys(files);
        const query = new URLSearchParams({ source, take: sources[source]?.takes[0]?.id ?? TAKE });
        const replies = await Promise.all(
          ['take', 'target', 'model'].map((route) => send(`${base}/${route}?${query}`)),
        );
        for (const reply of replies.filter(Boolean)) unpack(reply);
        return replies.includes(undefined) ? 'refused' : 'done';
      });
    },

    'review-editor': async (_folder, random?) => {
      const { review } = await post('/review/editor', { title: '/Game' });
      const [editor, page] = [`/review/editor/${review}`, `/review/api/${review}`];
      const sent = { id: '/Game/Run', take };
      await post(`${editor}/take`, sent);
      const calls = listCalls(TOOLS.filter((tool) => !targetOption(tool)));
      const [call] = random ? [random.pick(calls)] : calls;
      const request = { source: sent.id, fingerprint: take.fingerprint, takes: [''], ...call };
      const samples = [
        [`${editor}/take`, sent],
        [`${page}/forecast`, request],
        [`${page}/apply`, request],
        [`${editor}/take`, { id: sent.id, error: 'It is additive.' }],
        ...(random ? [[`${editor}/answer`, { order: 1, id: sent.id, warnings: ['A warning.'] }]] : []),
      ];
      // An Apply waits for the editor's answer.
      let isRunning = true;
      const running = runCase(samples, random).finally(() => (isRunning = false));
      running.catch(() => {});
      while (isRunning)
        for (const { order } of (await post(`${editor}/poll`)).orders)
          await post(`${editor}/answer`, { order });
      await whenChecked(reviews.get(review).listing);
      await post(`${editor}/close`);
      return running;
    },
  };
}

/** The listed sources by id. None may have met a bug. */
async function whenChecked(listing) {
  for (;;) {
    let listed;
    listing.follow({ send: (message) => (listed = message) })();
    if (listed.pending === 0) {
      assert.doesNotMatch(JSON.stringify(listed), /"code":"internal"|"cm":null/);
      return Object.fromEntries(listed.sources.map((source) => [source.id, source]));
    }
    await new Promise(setImmediate);
  }
}
