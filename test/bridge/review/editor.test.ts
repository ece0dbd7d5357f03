import { join } from 'node:path';
import { FIGURE } from '../../../bridge/demo/figure.js';
import { checkTake } from '../../../bridge/review/shared/findings.js';
import { unpack } from '../../../bridge/review/shared/packing.js';
import { resolveOptions } from '../../../bridge/review/shared/tool-call.js';
import { FIX } from '../../../core/tools/fix/tool.js';
import { sequencePackage, skeletonPackage } from '../../support/uasset-file.js';
import { afterOrder, openReview, startCore, unrealRunner } from './editor-client.js';
import { folderWith } from './folders.js';

const ID = '/Game/Anims/Run';
const SYNC = { tool: 'sync-ik', options: {} };
let core;

beforeAll(async () => void (core = await startCore()));
afterAll(() => core.stop());

async function opened() {
  const take = unrealRunner();
  const editor = await openReview(core, { id: ID, take });
  const apply = (call, fingerprint = 'first') =>
    core.post(`/review/api/${editor.review}/apply`, { source: ID, fingerprint, takes: [''], ...call });
  return { ...editor, take, apply };
}

async function fetchTake(review): Promise<any> {
  const headers = { authorization: `Bearer ${core.token}` };
  const reply = await fetch(`${core.url}/review/api/${review}/take?source=${ID}`, { headers });
  return unpack(await reply.arrayBuffer());
}

test('the one-file core serves the page at the address that it returns', async () => {
  const page = await fetch((await opened()).url);
  expect(await page.text()).toContain('<title>TakeForge Review');
  expect(page.headers.get('content-security-policy')).toContain("default-src 'none'");
});

test('an Apply reaches the editor once, and ends with its answer', async () => {
  const { take, apply, nextOrder, tell } = await opened();
  const applied = apply(SYNC);
  const order = await nextOrder();
  const { edits } = await core.post('/v1/sync-ik', { take });
  expect(order).toEqual({
    order: 1,
    id: ID,
    label: 'Sync IK Bones',
    fingerprint: 'first',
    edits,
  });
  expect((await tell('poll')).orders).toEqual([]);

  await tell('take', { id: ID, take: afterOrder(take, order) });
  await tell('answer', { order: 1, warnings: ['Mind the skeleton.'] });
  expect(await applied).toEqual({ status: 200, changed: 1, written: ID, warnings: ['Mind the skeleton.'] });
  expect((await apply(SYNC)).error.code).toBe('stale');
  expect((await apply(SYNC, 'second')).changed).toBe(0);
});

test('a leg bake asks for a duplicate, and a refusal reaches the page', async () => {
  const { apply, nextOrder, tell } = await opened();
  const applied = apply({ tool: 'leg-bake', options: { controls: { version: 1, left: { roll: 20 } } } });
  const { order, suffix } = await nextOrder();
  expect(suffix).toMatch(/^_\w+$/);
  await tell('answer', { order, error: 'Kim has it locked.' });
  expect((await applied).error).toEqual({ code: 'editor', message: 'Kim has it locked.' });
});

test('curves are set on the asset itself, and Fix makes no edit that needs a new one', async () => {
  const { review, apply, nextOrder, tell } = await opened();
  const applied = apply({ tool: 'curves', options: {} });
  const { order, suffix } = await nextOrder();
  await tell('answer', { order });
  expect([suffix, (await applied).written]).toEqual([undefined, ID]);

  const { stores } = resolveOptions(FIX, {}, await fetchTake(review));
  expect(stores).toContain('replace-tracks');
  expect(stores).not.toContain('retime');
});

test('a take is checked against the markers of the packages beside it', async () => {
  const markers = [
    ['L', 0],
    ['R', 0.03],
  ];
  const folder = folderWith({
    'Content/SK_Hero.uasset': skeletonPackage(FIGURE),
    'Content/Walk.uasset': sequencePackage({ name: 'Walk', keyCount: 2, tracks: [], markers }),
  });
  const source = join(folder, 'Content/Run.uasset');
  const { review } = await openReview(core, { id: ID, take: unrealRunner(), source });
  expect(checkTake(await fetchTake(review)).findings.map(({ code }) => code)).toContain('markers-missing');
});

test('an order carries any edit, with the label and suffix of its tool', async () => {
  const { apply, nextOrder, tell } = await opened();
  const applied = apply({ tool: 'trim', options: { frames: '2-8' } });
  const order = await nextOrder();
  expect(order).toMatchObject({ label: 'Trim', suffix: '_Trim' });
  expect(order.edits[0]).toMatchObject({ kind: 'retime', keyCount: 7 });
  await tell('answer', { order: order.order, id: `${ID}_Trim` });
  expect((await applied).written).toBe(`${ID}_Trim`);
  expect((await apply({ tool: 'trim', options: { frames: 'all' } })).error.field).toBe('frames');
  expect((await apply({ tool: 'retarget', options: { target: ID } })).error.message).toContain(
    'TakeForge menu',
  );
});

test('closing the review ends an Apply that is waiting', async () => {
  const { apply, nextOrder, tell } = await opened();
  const applied = apply(SYNC);
  await nextOrder();
  await tell('close');
  expect((await applied).error.message).toContain('closed this review');
  expect((await tell('poll')).open).toBe(false);
});

test('the editor learns that the page has closed, but not from a reload', async () => {
  const { review, tell, pollUntil } = await opened();
  const page = new AbortController();
  const headers = { authorization: `Bearer ${core.token}` };
  await fetch(`${core.url}/review/api/${review}/listing`, { headers, signal: page.signal });
  page.abort();
  expect((await tell('poll')).open).toBe(true);
  await pollUntil(({ open }) => !open);
  expect((await tell('take', { id: ID, error: 'Additive.' })).status).toBe(404);
});
