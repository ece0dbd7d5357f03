import { el } from '../ui/dom.js';
import { dialog } from '../ui/notices.js';
import type { Viewport } from '../viewport/viewport.js';
import { applyPreview } from './applying.js';
import { toggleKeys, travel } from './leg-editing.js';
import { selectBy } from './library.js';
import { goTo, playOrPause, step } from './player.js';
import { store, type State } from './state.js';

/** One line of the help, and the keys that it stands for. */
type Shortcut = readonly [keys: string, does: string, actions: Readonly<Record<string, () => void>>];

const NEXT_COMPARISON = { both: 'original', original: 'preview', preview: 'both' } as const;

const flip = (key: keyof State) => () => store.set({ [key]: !store.state[key] });
const inLegTool = (act: () => void) => (): void => {
  if (store.state.tool === 'leg-bake' && store.state.shown && !store.state.refusal) act();
};

function shortcutsOf({ camera }: Viewport, focusSearch: () => void): Shortcut[] {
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
    ['F', 'Frame the character', { f: () => camera.frame() }],
    ['V', 'Next camera angle', { v: () => camera.nextAngle() }],
    [
      '1 2 3',
      'Sync IK Bones, Foot Lock, Leg',
      {
        1: () => store.set({ tool: 'sync-ik' }),
        2: () => store.set({ tool: 'foot-lock' }),
        3: () => store.set({ tool: 'leg-bake' }),
      },
    ],
    ['K', 'Key the leg', { k: inLegTool(toggleKeys) }],
    [
      'Ctrl Z',
      'Undo a leg edit; with Shift, redo',
      { 'ctrl+z': inLegTool(() => travel(-1)), 'ctrl+shift+z': inLegTool(() => travel(1)) },
    ],
    ['Ctrl Enter', 'Apply', { 'ctrl+enter': () => void applyPreview() }],
  ];
}

/** Listens for the shortcuts, and returns the action that lists them. */
export function listenToKeyboard(viewport: Viewport, focusSearch: () => void): () => void {
  const shortcuts = shortcutsOf(viewport, focusSearch);
  const showHelp = (): void => void dialog('Shortcuts', helpOf(shortcuts));
  const actions = new Map([['?', showHelp], ...shortcuts.flatMap(([, , keys]) => Object.entries(keys))]);
  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.altKey || document.querySelector('dialog') || belongsToTarget(event))
      return;
    const key = event.key.toLowerCase();
    const ctrl = event.ctrlKey || event.metaKey ? 'ctrl+' : '';
    // Many layouts need Shift for digits and signs.
    const act = (event.shiftKey && actions.get(`${ctrl}shift+${key}`)) || actions.get(ctrl + key);
    if (!act) return;
    event.preventDefault();
    act();
  });
  // A control that was clicked gives the keys back, so that Space plays and does not press it again.
  addEventListener('click', ({ detail, target }) => {
    if (detail > 0 && target instanceof Element)
      target.closest<HTMLElement>('button, [type=checkbox], [type=range]')?.blur();
  });
  return showHelp;
}

/** Whether the focused control has its own use for the key. */
function belongsToTarget({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches('[type=search]')) return key !== 'ArrowUp' && key !== 'ArrowDown';
  if (target.matches('[type=range]')) return /^(Arrow|Page|Home|End)/.test(key);
  return target.matches('button, [type=checkbox]') ? key === ' ' : target.matches('input, select');
}

function helpOf(shortcuts: readonly Shortcut[]): HTMLElement {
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
