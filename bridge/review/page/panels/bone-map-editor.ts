import { canBeBone } from '../../../../core/animation/skeleton.js';
import type { Rig } from '../../../../core/animation/take.js';
import { ROLES, type Role } from '../../../../core/humanoid/roles.js';
import { kebabCase } from '../../../../core/names.js';
import { targetOption, type Tool } from '../../../../core/pipeline/tool.js';
import type { RoleNames } from '../../../../schemas/generated/bone-map.js';
import { assignRole, findSection, resolveRoles } from '../app/bone-mapping.js';
import { choice } from '../app/controls.js';
import { latestOnly } from '../app/latest.js';
import { pause } from '../app/player.js';
import { loadTarget } from '../app/previewing.js';
import { store, type MappedRig } from '../app/state.js';
import { button, el, fillKeepingFocus, onApproach } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { sentence } from '../ui/words.js';

const FILE_NAME = 'bone-map.json';

/** Every role with its bone, to be corrected from a list or by a click in the viewport, and saved. */
export function boneMapEditor(tool: Tool): HTMLElement {
  const hasTarget = targetOption(tool) !== undefined;
  const rows = el('div', 'form');
  const rigChoice = choice('mappedRig', 'Rig', [
    ['source', 'Source'],
    ['target', 'Target'],
  ]);
  const save = button(
    { class: 'secondary', title: `Download ${FILE_NAME}, for --map or Load` },
    () => void saveMap(),
    'Save…',
  );
  const editor = el(
    'details',
    'fold bone-map',
    el('summary', {}, 'Correct the bone map'),
    el('div', 'entry', hasTarget && rigChoice, save),
    rows,
  );

  const draw = latestOnly(async (isStale) => {
    const which = hasTarget ? store.state.mappedRig : 'source';
    const rig = (await loadRigs())[which];
    if (isStale()) return;
    const roles = rig && resolveRoles(rig, which);
    fillKeepingFocus(
      rows,
      ...(roles
        ? ROLES.map((role) => roleRow(rig, which, role, roles))
        : [el('p', 'dim', 'Choose a file first.')]),
    );
  });
  const update = (): void => void (editor.open && store.state.tool === tool && draw());
  editor.addEventListener('toggle', () => (editor.open ? update() : store.set({ picking: undefined })));
  store.watch(['tool', 'shown', 'options', 'mappedRig', 'picking'], update);
  return editor;
}

async function loadRigs(): Promise<Partial<Record<MappedRig, Rig>>> {
  // The preview says why a target cannot be read.
  return { source: store.state.shown?.take, target: await loadTarget(store.state).catch(() => undefined) };
}

function roleRow(rig: Rig, which: MappedRig, role: Role, roles: RoleNames): HTMLElement {
  const label = sentence(kebabCase(role).replaceAll('-', ' '));
  const names = [roles[role] ?? []].flat();
  const shown = el(
    'option',
    { value: 'shown', hidden: '' },
    names.length > 1 ? `${names.at(-1)} (${names.length})` : (names[0] ?? 'None'),
  );
  const select = el('select', { 'aria-label': label, title: names.join(', ') }, shown);
  // A rig may have hundreds of bones, so each list is filled only when it is approached.
  const offer = (): void => {
    if (select.length > 1) return;
    const bones = rig.skeleton.flatMap(({ name, kind }, bone) =>
      name && canBeBone({ kind }) ? el('option', { value: bone }, name) : [],
    );
    select.append(el('option', { value: '' }, 'None'), ...bones);
  };
  onApproach(select, offer);
  select.addEventListener('change', () =>
    assignRole(rig, which, role, select.value === '' ? undefined : Number(select.value)),
  );

  const isPicking = store.state.picking?.role === role && store.state.picking.rig === which;
  const startPicking = (): void => {
    pause();
    store.set({ picking: isPicking ? undefined : { role, rig: which }, compare: 'both' });
  };
  const pick = button(
    {
      class: 'toggle',
      title: 'Pick its joint in the viewport',
      'aria-label': `Pick ${label}`,
      'aria-pressed': isPicking,
    },
    startPicking,
    icon('pick'),
  );
  return el('div', 'field', el('span', {}, label), el('span', 'entry', select, pick));
}

/** The file names every role, as `--save-map` does. */
async function saveMap(): Promise<void> {
  const sections = Object.entries(await loadRigs()).flatMap(([which, rig]) =>
    rig ? [[findSection(which as MappedRig), resolveRoles(rig, which as MappedRig)]] : [],
  );
  const text = `${JSON.stringify({ version: 1, ...Object.fromEntries(sections) }, undefined, 2)}\n`;
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  el('a', { href, download: FILE_NAME }).click();
  URL.revokeObjectURL(href);
}
