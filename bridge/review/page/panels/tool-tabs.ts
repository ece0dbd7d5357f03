import { isOutstanding } from '../../../../core/checks/accepted.js';
import type { Tool } from '../../../../core/pipeline/tool.js';
import { FIX } from '../../../../core/tools/fix/tool.js';
import { store, type State } from '../app/state.js';
import { isRepairedBy, NUMBERED_TOOLS, PAGE_TOOLS, TOOL_GROUPS } from '../app/tools.js';
import { button, el, fill } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

/** As many as fit the narrowest panel. A finding also leads to its own repair. */
const MOST_TABS = 2;

/** Tabs for the likeliest tools, and a menu of every tool. */
export function toolTabs(): { element: HTMLElement; openMenu(): void } {
  const menu = el('div', { class: 'menu', popover: 'auto', 'aria-label': 'All tools', role: 'group' });
  const item = (tool: Tool): HTMLElement => {
    const number = PAGE_TOOLS.indexOf(tool) + 1;
    const choose = (): void => {
      menu.hidePopover();
      store.set({ tool });
    };
    return button(
      { 'aria-label': tool.label, title: tool.summary },
      choose,
      el('strong', {}, tool.label),
      el('span', 'dim clipped', tool.summary),
      number <= NUMBERED_TOOLS && el('kbd', {}, String(number)),
    );
  };
  fill(menu, ...TOOL_GROUPS.flatMap(([title, tools]) => [el('h3', {}, title), ...tools.map(item)]));
  const more = el(
    'button',
    { class: 'quiet more', title: 'All tools (A)', 'aria-label': 'All tools' },
    'All',
    icon('more'),
  );
  more.popoverTargetElement = menu;

  const tabs = el('div', { class: 'tabs', role: 'group', 'aria-label': 'Tool' });
  store.watch(['tool', 'shown'], (state) => fill(tabs, ...chooseTabs(state).map((tool) => tab(tool, state))));
  return { element: el('div', 'tab-bar', tabs, more, menu), openMenu: () => menu.showPopover() };
}

/** Fix and the chosen tool, then those that repair the take's findings, then the first of the rest. */
function chooseTabs(state: State): Tool[] {
  const wanted = [
    ...new Set([FIX, state.tool, ...PAGE_TOOLS.filter((tool) => isNeeded(tool, state)), ...PAGE_TOOLS]),
  ].slice(0, MOST_TABS);
  return PAGE_TOOLS.filter((tool) => wanted.includes(tool));
}

function isNeeded(tool: Tool, { shown }: State): boolean {
  return (
    shown?.metrics.findings.some((finding) => isOutstanding(finding) && isRepairedBy(tool, finding)) ?? false
  );
}

function tab(tool: Tool, state: State): HTMLElement {
  const attributes = {
    class: isNeeded(tool, state) ? 'needed' : '',
    title: tool.summary,
    'aria-pressed': tool === state.tool,
  };
  return button(attributes, () => store.set({ tool }), el('span', 'clipped', tool.label));
}
