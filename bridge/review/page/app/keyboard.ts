import { openDialog } from '../ui/dialog.js';
import { el } from '../ui/dom.js';
import { applyPreview } from './applying.js';
import { isPosingLegs, toggleKeys } from './leg-editing.js';
import { stepHistory } from './leg-history.js';
import { selectBy } from './library.js';
import { goTo, playOrPause, step } from './player.js';
import { store, type State } from './state.js';
import { LEG_TOOL, NUMBERED_TOOLS, PAGE_TOOLS } from './tools.js';

/** One line of the help, and the keys that it stands for. */
type Shortcut = readonly [keys: string, does: string, actions: Readonly<Record<string, () => void>>];

/** What the keys do to parts of the page that hold their own state. */
export interface PageActions {
  focusSearch(): void;
  frameCharacter(): void;
  nextAngle(): void;
  openToolMenu(): void;
}

const NEXT_COMPARISON = { both: 'original', original: 'preview', preview: 'both' } as const;

const flip = (key: keyof State) => () => store.set({ [key]: !store.state[key] });
const inLegTool = (act: () => void) => (): void => {
  if (isPosingLegs(store.state)) act();
};

function listShortcuts({ focusSearch, frameCharacter, nextAngle, openToolMenu }: PageActions): Shortcut[] {
  return [
    ['Space', 'Play or pause', { ' ': playOrPause }],
    ['← →', 'Step a frame', { arrowleft: () => step(-1), arrowright: () => step(1) }],
    [
      'Shift ← →',
      'Step ten frames',
      { 'shift+arrowleft': () => step(-10), 'shift+arrowright': () => step(10) },
    ],
    ['Home End', 'First or last frame', { home: () => goTo(0), end: () => goTo(Infinity) }],
    ['↑ ↓', 'Previous or next take', { arrowup: () => selectBy(-1), arrowdown: () => selectBy(1) }],
    ['PgUp PgDn', 'Ten takes up or down', { pageup: () => selectBy(-10), pagedown: () => selectBy(10) }],
    ['/', 'Search', { '/': focusSearch }],
    ['G', 'In-game view', { g: flip('inGame') }],
    [
      'C',
      'Original, preview or both',
      { c: () => store.set({ compare: NEXT_COMPARISON[store.state.compare] }) },
    ],
    [
      'M B I T',
      'Mesh, bones, IK bones, trails',
      { m: flip('showsMesh'), b: flip('showsBones'), i: flip('showsIk'), t: flip('showsTrails') },
    ],
    ['F', 'Frame the character', { f: frameCharacter }],
    ['V', 'Next camera angle', { v: nextAngle }],
    [
      `1 … ${NUMBERED_TOOLS}`,
      'The tools, as their menu numbers them',
      Object.fromEntries(
        PAGE_TOOLS.slice(0, NUMBERED_TOOLS).map((tool, at) => [at + 1, () => store.set({ tool })]),
      ),
    ],
    ['L', 'Pose the legs', { l: () => store.set({ tool: LEG_TOOL }) }],
    ['A', 'All tools', { a: openToolMenu }],
    ['K', 'Key the leg', { k: inLegTool(toggleKeys) }],
    ['Ctrl Z', 'Undo a leg edit', { 'ctrl+z': inLegTool(() => stepHistory(-1)) }],
    [
      'Ctrl Y',
      'Redo it',
      { 'ctrl+y': inLegTool(() => stepHistory(1)), 'ctrl+shift+z': inLegTool(() => stepHistory(1)) },
    ],
    ['Ctrl Enter', 'Apply', { 'ctrl+enter': () => void applyPreview() }],
  ];
}

/** Listens for the shortcuts, and returns the action that lists them. */
export function listenToKeyboard(page: PageActions): () => void {
  const shortcuts = listShortcuts(page);
  const showHelp = (): void => void openDialog('Shortcuts', shortcutList(shortcuts));
  const actions = new Map([['?', showHelp], ...shortcuts.flatMap(([, , keys]) => Object.entries(keys))]);
  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.altKey || document.querySelector('dialog') || belongsToTarget(event))
      return;
    const key = event.key.toLowerCase();
    if (key === 'escape') store.set({ picking: undefined });
    const ctrl = event.ctrlKey || event.metaKey ? 'ctrl+' : '';
    // Many layouts need Shift for digits and signs.
    const act = (event.shiftKey && actions.get(`${ctrl}shift+${key}`)) || actions.get(ctrl + key);
    if (!act) return;
    event.preventDefault();
    act();
  });
  // A control that was clicked loses the focus, so that Space plays and does not press it again.
  addEventListener('click', ({ detail, target }) => {
    if (detail > 0 && target instanceof Element)
      target.closest<HTMLElement>('button, summary, [type=checkbox], [type=range]')?.blur();
  });
  return showHelp;
}

/** Whether the focused control has its own use for the key. */
function belongsToTarget({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches('[type=search]')) return key !== 'ArrowUp' && key !== 'ArrowDown';
  if (target.matches('[type=range]')) return /^(Arrow|Page|Home|End)/.test(key);
  return target.matches('button, summary, [type=checkbox]') ? key === ' ' : target.matches('input, select');
}

function shortcutList(shortcuts: readonly Shortcut[]): HTMLElement {
  const line = (does: string, ...keys: (Node | string)[]): HTMLElement =>
    el('div', {}, el('dt', {}, does), el('dd', {}, ...keys));
  return el(
    'dl',
    'shortcuts',
    ...shortcuts.map(([keys, does]) => line(does, ...keys.split(' ').map((key) => el('kbd', {}, key)))),
    line('Orbit, pan', 'Drag, right-drag'),
    line('Zoom the view or the timeline', 'Wheel'),
  );
}
