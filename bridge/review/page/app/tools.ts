import type { Tool } from '../../../../core/pipeline/tool.js';
import { FIX } from '../../../../core/tools/fix/tool.js';
import { TOOLS } from '../../../../core/tools/index.js';
import { LEG_BAKE } from '../../../../core/tools/leg-bake/tool.js';
import { SYNC_IK } from '../../../../core/tools/sync-ik/tool.js';
import type { ListedFault } from '../../../../schemas/generated/review-listing.js';

/** The one tool with a panel of its own: its option is a document of leg controls, which the user poses. */
export const LEG_TOOL = LEG_BAKE;

/** The page opens with it: its fault is the commonest, and its preview the quickest. */
export const FIRST_TOOL = SYNC_IK;

const REPAIRS = [...new Set([FIX, FIRST_TOOL, ...TOOLS.filter(({ repairs }) => repairs), LEG_TOOL])];

export const TOOL_GROUPS: readonly (readonly [title: string, tools: readonly Tool[]])[] = [
  ['Repair', REPAIRS],
  ['Edit', TOOLS.filter((tool) => !REPAIRS.includes(tool) && tool.output.mode !== 'none')],
  ['Report', TOOLS.filter(({ output }) => output.mode === 'none')],
];

/** In the order of the tabs, the menu and the number keys. */
export const PAGE_TOOLS = TOOL_GROUPS.flatMap(([, tools]) => tools);

/** How many of those have a number key. */
export const NUMBERED_TOOLS = 9;

/** A finding, or the list's summary of one. */
export type Fault = Omit<ListedFault, 'cm'>;

/** Fix repairs whatever names a tool. */
export function isRepairedBy(tool: Tool, { repair }: Fault): boolean {
  return repair !== undefined && (tool === FIX || repair === tool.id);
}

/** Whether it is meant for the takes that have certain faults, and not for any. */
export function isRepair(tool: Tool): boolean {
  return tool === FIX || tool.repairs !== undefined;
}

/** The tool that the finding names. It names none where only an artist can mend it. */
export function findRepair({ repair }: Fault): Tool | undefined {
  return TOOLS.find(({ id }) => id === repair);
}
