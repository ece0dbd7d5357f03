import type { Tool } from '../shared/repair.js';

/** How the name of each tool's copy ends. Sync IK Bones makes one only of a file that it cannot edit. */
export const SUFFIXES: Readonly<Record<Tool, string>> = {
  'sync-ik': '_Synced',
  'foot-lock': '_FootLock',
  'leg-bake': '_Legs',
};
