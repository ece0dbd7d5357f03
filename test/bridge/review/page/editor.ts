import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { settled } from '../browser.js';
import { afterOrder, openReview, startCore, unrealRunner } from '../editor-client.js';
import { folderWith } from '../folders.js';
import {
  accept,
  afterTest,
  button,
  comeBack,
  field,
  opened,
  openTool,
  press,
  sees,
  texts,
  type,
} from './session.js';

const ID = '/Game/Run';

async function editorWith(take, source?) {
  const core = await startCore();
  afterTest(core.stop);
  const openAnother = () => openReview(core, { id: ID, take, source });
  const first = await openAnother();
  return { ...first, ...(await opened(first.url)), openAnother };
}

export function editor() {
  test('a take is repaired through the editor, and is parked again after an undo there', async () => {
    const take = unrealRunner();
    const { page, noise, tell, pollUntil, nextOrder } = await editorWith(take);
    await press(page, 'Apply');
    const order = await nextOrder();
    await tell('take', { id: ID, take: afterOrder(take, order) });
    await tell('answer', { order: order.order });
    await sees(page, '.pane.original', 'IK bones in sync');

    await comeBack(page);
    expect((await pollUntil(({ resend }) => resend.length > 0)).resend).toEqual([ID]);
    await tell('take', { id: ID, take });
    await sees(page, '.pane.original', 'IK bones parked');
    await settled(page);
    expect(await button(page, 'Apply').isEnabled()).toBe(true);

    await openTool(page, 'Retarget');
    await sees(page, '.tool-report', 'TakeForge → Retarget');
    await tell('close');
    expect(await page.getByRole('alert').textContent()).toContain('has ended');
    expect(noise).toEqual([]);
  });

  test("a finding is accepted into the baseline of the asset's project, and the asset can still be changed", async () => {
    const [take, folder] = [unrealRunner(), folderWith({ 'Game.uproject': '{}', 'Content/Run.uasset': '' })];
    const { page, nextOrder, tell } = await editorWith(take, join(folder, 'Content/Run.uasset'));
    await accept(page, 'ik-parked');
    expect(readFileSync(join(folder, 'takeforge-baseline.json'), 'utf8')).toContain('"Content/Run.uasset"');
    await press(page, 'Apply');
    const order = await nextOrder();
    expect(order.fingerprint).toBe(take.fingerprint);
    await tell('answer', { order: order.order });
    await sees(page, '.notice', 'applied');
  });

  test('the page follows the worst take until the user acts, and leg edits reach a second review', async () => {
    const { page, tell, openAnother } = await editorWith(unrealRunner());
    const worse = unrealRunner('Worse');
    worse.skeleton.find(({ name }) => name === 'ik_foot_root').translation = [500, 0, 0];
    await tell('take', { id: '/Game/Worse', take: worse });
    await sees(page, '.place', '/Game/Worse');

    await page.locator('.take', { hasText: 'Run' }).click();
    await settled(page);
    await page.keyboard.press('l');
    await type(page, 'Foot up', '9');
    await tell('close');
    const second = await page.context().newPage();
    afterTest(() => second.close());
    await second.goto((await openAnother()).url);
    await settled(second);
    await second.keyboard.press('l');
    expect(await field(second, 'Foot up').inputValue()).toBe('9');
    expect(await texts(second, '.unbaked:visible')).toEqual(['edited']);
  });
}
