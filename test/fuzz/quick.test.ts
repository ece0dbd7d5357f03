import { spawnSync } from 'node:child_process';
import { PROJECT } from '../support/shared.js';

test('seeded mutations of each format and of requests end in a sound result or a clear refusal', () => {
  const args = ['--no-warnings', '--loader', 'ts-node/esm', 'test/fuzz/run.ts', '--cases', '240'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: PROJECT, encoding: 'utf8' });
  expect(stdout + stderr).not.toContain('FAULT');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  // Mutations that were all refused, or all harmless, would test nothing.
  for (const target of [
    'glb',
    'gltf',
    'gltf-with-bin',
    'fbx-binary',
    'fbx-ascii',
    'bvh',
    'uasset',
    'fbx-writer',
    'bridge',
    'review-page',
    'review-files',
    'review-editor',
  ]) {
    expect(stdout).toMatch(new RegExp(`^${target}: [1-9]\\d* done, [1-9]\\d* refused, 0 faults`, 'm'));
  }
});
