import { listenToKeyboard } from './app/keyboard.js';
import { hasUnbakedEdits } from './app/leg-editing.js';
import { followLibrary } from './app/library.js';
import { pause, runClock } from './app/player.js';
import { previewChanges } from './app/previewing.js';
import { showSelected } from './app/showing.js';
import { store } from './app/state.js';
import { findingsPanel } from './panels/findings.js';
import { header } from './panels/header.js';
import { takeList } from './panels/take-list.js';
import { toolsPanel } from './panels/tools.js';
import { timeline } from './timeline/timeline.js';
import { transport } from './timeline/transport.js';
import { el } from './ui/dom.js';
import { notices } from './ui/notices.js';
import { cameraButtons, toolbar } from './viewport/toolbar.js';
import { Viewport } from './viewport/viewport.js';

const [viewport, list] = [new Viewport(), takeList()];
const showHelp = listenToKeyboard(viewport, list.focusSearch);

viewport.element.append(notices);
document.body.replaceChildren(
  header(showHelp),
  list.element,
  el('main', {}, toolbar(), viewport.element, transport(cameraButtons(viewport.camera)), timeline()),
  el('aside', 'inspector', findingsPanel(), toolsPanel()),
);

// Posing wants a still frame and the whole viewport. The other tools are judged against the original.
store.watch(['tool'], ({ tool }) => {
  store.set({ compare: tool === 'leg-bake' ? 'preview' : 'both' });
  if (tool === 'leg-bake') pause();
});
addEventListener('beforeunload', (event) => {
  if (hasUnbakedEdits() || store.state.applying) event.preventDefault();
});

runClock();
previewChanges();
showSelected();
followLibrary();
