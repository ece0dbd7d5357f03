import type { Tool } from '../../../../core/pipeline/tool.js';
import { TOOLS } from '../../../../core/tools/index.js';

/** The one tool with a panel of its own: its option is a document of leg controls, which the user poses. */
export const LEG_TOOL = TOOLS.find(({ options }) =>
  Object.values(options).some((spec) => spec.type === 'document' && spec.format === 'leg-controls'),
)!;

/** Those that edit in place come first, and among them those that are for fewer findings. */
const REPAIRS = TOOLS.filter(({ repairs }) => repairs).sort(
  (a, b) =>
    Number(b.output.mode === 'in-place') - Number(a.output.mode === 'in-place') ||
    (a.output.mode === 'in-place' ? a.repairs!.length - b.repairs!.length : 0),
);

export const TOOL_GROUPS: readonly (readonly [title: string, tools: readonly Tool[]])[] = [
  ['Repair', [...REPAIRS, LEG_TOOL]],
  ['Edit', TOOLS.filter((tool) => !tool.repairs && tool !== LEG_TOOL && tool.output.mode !== 'none')],
  ['Report', TOOLS.filter(({ output }) => output.mode === 'none')],
];

/** In the order of the tabs, the menu and the number keys. */
export const PAGE_TOOLS = TOOL_GROUPS.flatMap(([, tools]) => tools);

/** A finding, or the list's summary of one. */
interface Repairable {
  readonly repair?: string;
}

export function isRepairedBy({ id }: Tool, { repair }: Repairable): boolean {
  return repair === id;
}

/** The tool that the finding names. It names none where only an artist can mend it. */
export function findRepair({ repair }: Repairable): Tool | undefined {
  return TOOLS.find(({ id }) => id === repair);
}
