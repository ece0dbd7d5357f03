import type { Options } from '../../../../core/options.js';
import type { Tool } from '../../../../core/pipeline/tool.js';
import type { Finding } from '../../../../schemas/generated/check-report.js';
import { setOptions, store } from './state.js';
import { findRepair } from './tools.js';

/** What the last finding set in each tool's form. It must not linger for the next. */
const setByFinding = new Map<Tool, Options>();

/** Opens the tool that the finding names, with the options that it names. */
export function openRepair(finding: Finding): void {
  const [tool, { repairOptions = {} }] = [findRepair(finding)!, finding];
  const dropped = Object.keys(setByFinding.get(tool) ?? {}).map((name) => [name, undefined] as const);
  setByFinding.set(tool, repairOptions);
  store.set({ tool });
  setOptions({ ...Object.fromEntries(dropped), ...repairOptions });
}
