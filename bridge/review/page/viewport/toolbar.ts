import { store } from '../app/state.js';
import { hasIkFeet } from '../study/cast.js';
import { choice, toggle } from '../ui/controls.js';
import { button, el } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { ANGLE_NAMES, type Camera } from './camera.js';
import { isPosingLegs } from './panes.js';

const IN_GAME = 'Solve the legs toward ik_foot_l and ik_foot_r, as the game does (G)';

export function toolbar(): HTMLElement {
  const inGame = toggle('inGame', IN_GAME, icon('game'), 'In-game view');
  const compare = choice('compare', 'Compare', [
    ['original', 'Original'],
    ['both', 'Side by side', 'Original beside preview (C)'],
    ['preview', 'Preview'],
  ]);
  const layers = {
    mesh: toggle('showsMesh', 'The mesh, or else the skeleton (M)', 'Mesh'),
    clay: toggle('showsClay', "Plain grey in place of the file's colours", 'Clay'),
    bones: toggle('showsBones', 'The bones, through the mesh (B)', 'Bones'),
    ik: toggle('showsIk', 'IK bones, and their gaps (I)', 'IK'),
    trails: toggle('showsTrails', 'Foot trails (T)', 'Trails'),
  };
  inGame.classList.add('lead');
  store.watch(['shown', 'preview', 'tool', 'refusal', 'showsMesh'], (state) => {
    const { shown, preview, showsMesh } = state;
    inGame.disabled = !shown || !hasIkFeet(shown.cast);
    inGame.title =
      shown && inGame.disabled ? 'This rig has no legs with ik_foot_l or ik_foot_r to solve toward' : IN_GAME;
    for (const option of compare.querySelectorAll('button'))
      option.disabled = !preview?.study && !isPosingLegs(state);
    layers.mesh.disabled = !shown?.figure;
    layers.clay.disabled = layers.bones.disabled = !shown?.figure || !showsMesh;
    layers.ik.disabled = !shown?.cast.ikBones.length;
    layers.trails.disabled = !shown?.cast.body;
  });
  return el(
    'div',
    'toolbar',
    inGame,
    compare,
    el('div', { class: 'layers', role: 'group', 'aria-label': 'Show' }, ...Object.values(layers)),
  );
}

export function cameraButtons(camera: Camera): HTMLElement {
  return el(
    'div',
    { class: 'camera', role: 'group', 'aria-label': 'Camera' },
    ...ANGLE_NAMES.map((angle) =>
      button(
        { class: 'quiet', title: `${angle} view (V)` },
        () => camera.lookFrom(angle),
        angle === 'Three-quarter' ? '¾' : angle,
      ),
    ),
    button({ class: 'quiet', title: 'Frame the character (F)' }, () => camera.frame(), icon('frame')),
  );
}
