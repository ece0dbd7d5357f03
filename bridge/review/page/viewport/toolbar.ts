import { isPosingLegs } from '../app/leg-editing.js';
import { store, type DrawnTake } from '../app/state.js';
import { hasIkFeet, hasIkHands } from '../analysis/rig-info.js';
import { choice, toggle } from '../app/controls.js';
import { button, el } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { ANGLE_NAMES, type Camera } from './camera.js';

const IN_GAME = 'Solve the limbs toward their IK bones, as the game does (G)';

export function toolbar(): HTMLElement {
  const inGame = toggle('inGame', IN_GAME, icon('game'), 'In-game view');
  const arms = toggle('solvesArms', 'Solve the arms too, toward ik_hand_l and ik_hand_r', 'Arms');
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
    trails: toggle('showsTrails', 'Foot trails, and the root’s path and heading (T)', 'Trails'),
  };
  inGame.classList.add('lead');
  store.watch(['shown', 'preview', 'tool', 'showsMesh', 'inGame'], (state) => {
    const { shown, preview, showsMesh } = state;
    const anyPane = (holds: (drawn: DrawnTake) => unknown): boolean =>
      [shown, preview?.result].some((drawn) => drawn && holds(drawn));
    inGame.disabled = !anyPane(({ rig }) => hasIkFeet(rig) || hasIkHands(rig));
    inGame.title = shown && inGame.disabled ? 'This rig has no IK bones to solve toward' : IN_GAME;
    arms.disabled = !state.inGame || !anyPane(({ rig }) => hasIkHands(rig));
    for (const option of compare.querySelectorAll('button'))
      option.disabled = !preview?.result && !isPosingLegs(state);
    layers.mesh.disabled = !anyPane(({ mesh }) => mesh);
    layers.clay.disabled = layers.bones.disabled = layers.mesh.disabled || !showsMesh;
    layers.ik.disabled = !anyPane(({ rig }) => rig.ikBones.length);
    layers.trails.disabled = !anyPane(({ rig }) => rig.body);
  });
  return el(
    'div',
    'toolbar',
    el('div', 'joined', inGame, arms),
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
