import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { mcpCheckSchema } from '../../schemas/generated/mcp-check.js';
import { mcpFootLockSchema } from '../../schemas/generated/mcp-foot-lock.js';
import { mcpRetargetSchema } from '../../schemas/generated/mcp-retarget.js';
import { mcpSyncIkSchema } from '../../schemas/generated/mcp-sync-ik.js';
import type { Schema } from '../../schemas/schema.js';
import { mayWrite } from '../workspace/confinement.js';
import { mapAt, rulesAt } from '../workspace/option-files.js';
import { checkOperation } from '../operations/check.js';
import { footLockOperation } from '../operations/foot-lock.js';
import { retargetOperation } from '../operations/retarget.js';
import { runOperation, type RunDocument } from '../operations/run.js';
import { syncIkOperation } from '../operations/sync-ik.js';
import { validate } from '../validate.js';

export interface McpTool {
  readonly declaration: Tool;
  /** Paths are relative to the working directory, which is the project's folder. */
  call(args: unknown): Promise<RunDocument<unknown>>;
}

export const MCP_TOOLS: readonly McpTool[] = [
  tool(
    {
      name: 'check',
      description:
        'Finds faults in animation clips that a preview hides: parked IK bones, sliding feet, pops, export mistakes. ' +
        'Each finding names the tool that repairs it, if one does. Changes nothing.',
      annotations: { readOnlyHint: true },
    },
    mcpCheckSchema,
    async ({ path, map, ...rest }) =>
      runOperation(checkOperation, [path], {
        ...rest,
        mapPath: map,
        map: await mapAt(map),
      }),
  ),
  tool(
    {
      name: 'sync_ik',
      description:
        "Bakes the Unreal mannequin's IK bones (ik_foot_l/r, ik_hand_gun, ik_hand_l/r) to follow the feet and hands. " +
        'Edits glTF files in place; "takeforge undo <file>" restores one.',
      annotations: { idempotentHint: true },
    },
    mcpSyncIkSchema,
    async ({ path, rules, ...rest }) =>
      runOperation(syncIkOperation, [path], { ...rest, rules: await rulesAt(rules) }),
  ),
  tool(
    {
      name: 'foot_lock',
      description: 'Removes foot sliding from humanoid clips, and writes the result as a _FootLock copy.',
    },
    mcpFootLockSchema,
    async ({ path, map, out = homeUnlessBeside(path), ...rest }) =>
      runOperation(footLockOperation, [path], { ...rest, out, map: await mapAt(map) }),
  ),
  tool(
    {
      name: 'retarget',
      description:
        "Puts a humanoid's clips on another humanoid, with no bone map or matching pose needed, then locks the feet " +
        'and syncs the IK bones. Writes a copy of the target with the clips added.',
    },
    mcpRetargetSchema,
    async ({ source, target, map, out = homeUnlessBeside(target), ...rest }) =>
      runOperation(retargetOperation, [source], {
        ...rest,
        target,
        out,
        map: await mapAt(map),
      }),
  ),
];

function tool<Args>(
  about: Omit<Tool, 'inputSchema'>,
  schema: Schema<Args>,
  run: (args: Args) => Promise<RunDocument<unknown>>,
): McpTool {
  return {
    declaration: { ...about, inputSchema: { ...schema, type: 'object' } },
    call: (args) => run(validate(schema, args)),
  };
}

/** A copy normally goes beside its original. Where that is outside the project, it goes into the project's folder. */
function homeUnlessBeside(original: string): string | undefined {
  return mayWrite(original) ? undefined : '.';
}
