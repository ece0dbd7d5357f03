import { TakeForgeError } from '../errors.js';
import type { Tool } from '../pipeline/tool.js';
import * as registry from './registry.js';

/** What every door loops over. Tools that edit in place come first, as the commonest repairs, then the rest by id. */
export const TOOLS: readonly Tool[] = Object.values(registry).sort(
  (a, b) =>
    Number(b.output.mode === 'in-place') - Number(a.output.mode === 'in-place') || (a.id < b.id ? -1 : 1),
);

export function findTool(id: string, tools = TOOLS): Tool {
  const tool = tools.find((each) => each.id === id);
  if (tool) return tool;
  throw new TakeForgeError(
    'no-such-tool',
    `there is no tool "${id}". Choose from ${tools.map((each) => each.id).join(', ')}.`,
  );
}
