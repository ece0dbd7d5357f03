import type { Operation } from './operation.js';

/** The operations that worker threads can load by name. Any other runs on the main thread alone. */
export const THREADED_OPERATIONS: Record<string, () => Promise<Operation<never, unknown>>> = {
  'sync-ik': async () => (await import('./sync-ik.js')).syncIkOperation,
  'foot-lock': async () => (await import('./foot-lock.js')).footLockOperation,
  retarget: async () => (await import('./retarget.js')).retargetOperation,
  check: async () => (await import('./check.js')).checkOperation,
  'add-ik-bones': async () => (await import('./add-ik-bones.js')).addIkBonesOperation,
};
