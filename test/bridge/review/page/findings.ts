import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isOutstanding } from '../../../../core/checks/accepted.js';
import { takeforge } from '../../../support/cli.js';
import { pick, settled } from '../browser.js';
import { folderWith, runnerNamed, runnerWithFaults } from '../folders.js';
import { accept, button, field, press, reviewing, sees, texts } from './session.js';

const codesShown = (page) => texts(page, '.finding:visible strong');

export function findings() {
  test('a finding is accepted into the baseline that check obeys, and is withdrawn', async () => {
    const folder = folderWith({ 'run.glb': await runnerNamed('Run'), 'jog.glb': await runnerNamed('Jog') });
    const statuses = () =>
      ['run.glb', 'jog.glb'].map((name) => takeforge(['check', name], { cwd: folder }).status);
    const { page, noise } = await reviewing(folder);
    await pick(page, 'run');
    await accept(page, 'ik-parked', 'The "rig" has no IK.');
    expect(await codesShown(page)).not.toContain('ik-parked');
    expect(await texts(page, '.take.error .name')).toEqual(['Jog']);
    expect(statuses()).toEqual([0, 1]);
    const { findings: entries } = JSON.parse(readFileSync(join(folder, 'takeforge-baseline.json'), 'utf8'));
    expect(entries[0]).toMatchObject({ file: 'run.glb', clip: 'Run', reason: 'The "rig" has no IK.' });

    await page.locator('.accepted summary').click();
    await press(page, 'Withdraw');
    await button(page, 'Errors 2').waitFor();
    expect(statuses()).toEqual([1, 1]);
    expect(noise).toEqual([]);
  });

  test('notes are folded away and count as no fault, and a finding brings the options of its repair', async () => {
    const folder = folderWith({
      'run.glb': await runnerWithFaults('root-tilt'),
      'takeforge.json': JSON.stringify({ version: 1, severities: { 'ik-parked': 'note' } }),
    });
    const { page } = await reviewing(folder);
    expect(await codesShown(page)).not.toContain('ik-parked');
    expect(await button(page, 'Errors 0').isVisible()).toBe(true);
    expect(await page.locator('.mark', { hasText: 'ik-parked' }).count()).toBe(0);
    await page.locator('.notes summary').click();
    expect(await codesShown(page)).toContain('ik-parked');

    await page.locator('.finding', { hasText: 'root-tilt' }).click();
    await settled(page);
    expect(await field(page, 'Mode').inputValue()).toBe('level');
    await sees(page, '.finding:has(.tag.clean)', 'root-tilt');
  });

  test('Fix shows each repair of a take or of the list, and makes only those that are ticked', async () => {
    const faulty = await runnerWithFaults('loop-seam', 'root-tilt');
    const folder = folderWith({
      'one.glb': faulty,
      'two.glb': faulty,
      'three.glb': await runnerNamed('Jog'),
    });
    const codesIn = (name) => {
      const { findings } = takeforge(['check', name, '--json'], { cwd: folder }).json.files[0].clips[0];
      return [...new Set(findings.filter(isOutstanding).map(({ code }) => code))].sort();
    };
    const { page, noise } = await reviewing(folder);
    await pick(page, 'one');
    await press(page, 'Fix Takes');
    expect(await texts(page, '.repair-choice')).toEqual([
      'ik-parkedSync IK Bones',
      'loop-seamClose Loop',
      'root-tiltRoot Motion',
    ]);
    await field(page, 'Repair root-tilt').click();
    await settled(page);
    expect(await texts(page, '.finding:has(.tag.clean) strong')).toEqual(['ik-parked', 'root-tilt']);
    await press(page, 'Apply');
    await button(page, 'Errors 2').waitFor();
    expect(codesIn('one.glb')).toEqual(['loop-seam']);

    await press(page, 'Apply to 3 takes…');
    const dialog = page.getByRole('dialog');
    await button(dialog, 'Apply to 2 takes').waitFor();
    await field(dialog, 'Repair ik-parked').click();
    await button(dialog, 'Apply to 1 take').waitFor();
    expect(await texts(dialog, '.forecasts li')).toEqual([expect.stringMatching(/two\.glb.*Root Motion$/)]);
    await press(dialog, 'Apply to 1 take');
    await sees(page, '.notice', 'changed 1 of 1 take');
    expect(codesIn('two.glb')).toEqual(['ik-parked', 'loop-seam']);
    expect(noise).toEqual([]);
  });
}
