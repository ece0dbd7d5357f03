import type { Tool } from '../../../../core/pipeline/tool.js';
import { TOOLS } from '../../../../core/tools/index.js';

/** The one tool with a panel of its own: its option is a document of leg controls, which the user poses. */
export const LEG_TOOL = TOOLS.find(({ options }) =>
  Object.values(options).some((spec) => spec.type === 'document' && spec.format === 'leg-controls'),
)!;

export const TOOL_GROUPS: readonly (readonly [title: string, tools: readonly Tool[]])[] = [
  ['Repair', [...TOOLS.filter(({ repairs }) => repairs), LEG_TOOL]],
  ['Edit', TOOLS.filter((tool) => !tool.repairs && tool !== LEG_TOOL && tool.output.mode !== 'none')],
  ['Report', TOOLS.filter(({ output }) => output.mode === 'none')],
];

/** In the order of the tabs, the menu and the number keys. */
export const PAGE_TOOLS = TOOL_GROUPS.flatMap(([, tools]) => tools);

/** A finding, or the list's summary of one. */
interface Coded {
  readonly code: string;
}

export function isRepairedBy({ repairs }: Tool, { code }: Coded): boolean {
  return repairs?.some((each) => each === code) ?? false;
}
