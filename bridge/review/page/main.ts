import { commitFieldsOnPress } from './app/controls.js';
import { listenToKeyboard } from './app/keyboard.js';
import { followUnbakedEdits } from './app/leg-history.js';
import { followLibrary } from './app/library.js';
import { pause, runClock } from './app/player.js';
import { previewChanges } from './app/previewing.js';
import { keepSession } from './app/session.js';
import { showSelected } from './app/showing.js';
import { store } from './app/state.js';
import { LEG_TOOL } from './app/tools.js';
import { findingsPanel } from './panels/findings.js';
import { header } from './panels/header.js';
import { takeList } from './panels/take-list.js';
import { toolsPanel } from './panels/tools-panel.js';
import { timeline } from './timeline/timeline.js';
import { transport } from './timeline/transport.js';
import { el } from './ui/dom.js';
import { notices } from './ui/notices.js';
import { cameraButtons, toolbar } from './viewport/toolbar.js';
import { Viewport } from './viewport/viewport.js';

keepSession();
const [viewport, list, tools] = [new Viewport(), takeList(), toolsPanel()];
const showHelp = listenToKeyboard({
  focusSearch: list.focusSearch,
  frameCharacter: () => viewport.camera.frame(),
  nextAngle: () => viewport.camera.nextAngle(),
  openToolMenu: tools.openMenu,
});

viewport.element.append(notices);
document.body.replaceChildren(
  header(showHelp),
  list.element,
  el('main', {}, toolbar(), viewport.element, transport(cameraButtons(viewport.camera)), timeline()),
  el('aside', 'inspector', findingsPanel(), tools.element),
);

// Posing needs a still frame and the whole viewport. The other tools are judged beside the original.
store.watch(['tool'], ({ tool }) => {
  store.set({ compare: tool === LEG_TOOL ? 'preview' : 'both', picking: undefined });
  if (tool === LEG_TOOL) pause();
});
addEventListener('beforeunload', (event) => {
  if (store.state.applying) event.preventDefault();
});

commitFieldsOnPress();
runClock();
followUnbakedEdits();
previewChanges();
showSelected();
followLibrary();
