import type { Tool } from '../../../../core/pipeline/tool.js';
import { isPosingLegs } from '../app/leg-editing.js';
import { setOptions, store, type State } from '../app/state.js';
import { LEG_TOOL } from '../app/tools.js';
import { button, el, fill, type Child } from '../ui/dom.js';
import { sentence } from '../ui/words.js';
import { applyBar } from './apply-bar.js';
import { renderBlocks } from './blocks.js';
import { legPanel } from './leg-panel.js';
import { optionForm } from './option-form.js';
import { toolTabs } from './tool-tabs.js';

/** The chosen tool's form and report. It is previewed at once, and nothing is written before Apply. */
export function toolsPanel(): { element: HTMLElement; openMenu(): void } {
  const [tabs, form, report] = [toolTabs(), el('div'), el('div', 'tool-report')];
  const scroller = el('div', 'scrolling', form, report);
  const forms = new Map<Tool, HTMLElement>();
  store.watch(['tool'], ({ tool }) => {
    if (!forms.has(tool)) forms.set(tool, tool === LEG_TOOL ? legPanel() : optionForm(tool));
    fill(form, forms.get(tool));
    scroller.scrollTop = 0;
  });
  store.watch(['tool', 'shown', 'preview', 'refusal'], (state) => {
    form.hidden = !state.shown || (state.tool === LEG_TOOL && !isPosingLegs(state));
    fill(report, ...renderReport(state));
  });
  return {
    element: el('section', { class: 'tools', 'aria-label': 'Tools' }, tabs.element, scroller, applyBar()),
    openMenu: tabs.openMenu,
  };
}

function renderReport({ preview, refusal }: State): Child[] {
  if (refusal) return [el('p', refusal.isPrompt ? 'note' : 'note warning', refusal.text)];
  if (!preview) return [];
  const { confirmation, blocks } = preview;
  return [
    confirmation &&
      el(
        'div',
        'note warning question',
        el('p', {}, confirmation.question),
        el('p', 'dim', confirmation.detail),
        button('secondary', () => setOptions(confirmation.optionsIfYes), sentence(confirmation.yes)),
      ),
    ...renderBlocks(blocks),
  ];
}
