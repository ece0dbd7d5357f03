import { isOutstanding } from '../../../../core/checks/accepted.js';
import { round } from '../../../../core/math/scalar.js';
import { counted } from '../../../../core/words.js';
import { hasIkFeet, hasIkHands } from '../analysis/rig-info.js';
import { isPosingLegs } from '../app/leg-editing.js';
import type { ShownTake, State } from '../app/state.js';
import { el, type Child } from '../ui/dom.js';
import { icon, type IconName } from '../ui/icons.js';
import { formatNumber } from '../ui/words.js';
import type { PaneKind } from './panes.js';

const IN_SYNC_CM = 1;

/** A pane's name, the state of its IK bones, and its length where the preview changes that. */
export function caption(kind: PaneKind, state: State, shown: ShownTake): HTMLElement {
  const isPreview = kind === 'preview';
  if (isPreview && isPosingLegs(state))
    return el(
      'div',
      'caption',
      el('strong', 'clipped', 'Leg preview'),
      el('span', {}, 'Drag a foot or a pole'),
    );
  if (state.picking && (state.picking.rig === 'target') === isPreview)
    return el(
      'div',
      'caption',
      el('strong', 'clipped', 'Click a joint'),
      el('span', {}, 'For a chain, its last. Escape cancels.'),
    );
  const result = state.preview?.result;
  const { metrics, rig } = (isPreview && result) || shown;
  const has = (code: string): boolean =>
    metrics.findings.some((finding) => finding.code === code && isOutstanding(finding));
  const [status, words]: [IconName, string] = has('ik-parked')
    ? ['error', 'IK bones parked']
    : has('ik-drift')
      ? ['warning', 'IK bones drift']
      : ['clean', 'IK bones in sync'];
  const ownName = shown.isRestPose
    ? 'Rest pose'
    : result || isPosingLegs(state)
      ? 'Original'
      : shown.row.name;
  // A clip whose IK bones the check passes over has no finding, and need not be in sync.
  const isInSync = Object.values(metrics.gaps).every((gaps) => gaps.every((cm) => cm < IN_SYNC_CM));
  const isJudged = rig.ikBones.length > 0 && !shown.isRestPose && (status !== 'clean' || isInSync);
  const { frameCount, rate } = metrics.grid;
  return el(
    'div',
    'caption',
    el('strong', 'clipped', isPreview ? `After ${state.tool.label}` : ownName),
    isJudged && el('span', status, icon(status), words),
    result &&
      result.metrics.grid.frameCount !== shown.metrics.grid.frameCount &&
      el('span', {}, `${counted(frameCount, 'frame')} at ${round(rate, 2)} fps`),
  );
}

/** What the marks in the viewport mean, and what it lacks. */
export function legend(
  { inGame, solvesArms, showsIk, showsTrails }: State,
  { rig, metrics, meshNotes }: ShownTake,
  cellMetres: number,
): Child[] {
  const limbs = [hasIkFeet(rig) && 'legs', solvesArms && hasIkHands(rig) && 'arms'].filter(Boolean);
  const isSolved = inGame && limbs.length > 0;
  return [
    rig.body && el('span', 'swatch left', 'Left'),
    rig.body && el('span', 'swatch right', 'Right'),
    showsTrails && metrics.trajectory && el('span', 'swatch root', 'Root'),
    showsIk && rig.ikBones.length > 0 && el('span', {}, icon('key'), 'IK bone'),
    showsIk && isSolved && el('span', 'ghost', 'As animated'),
    el(
      'span',
      {},
      `Grid ${cellMetres >= 1 ? `${cellMetres} m` : `${Number(formatNumber(100 * cellMetres))} cm`}`,
    ),
    ...meshNotes.map((note) =>
      el('span', { class: 'warning clipped', title: note }, icon('warning'), el('span', 'clipped', note)),
    ),
    isSolved && el('span', 'mode', `In-game view: ${limbs.join(' and ')} follow the IK bones`),
  ];
}

/** What stands in for the character, if anything does. */
export function placeholder({ shown, failure, listing, rows, lost }: State): HTMLElement | undefined {
  const message = (name: IconName, title: string, text?: string): HTMLElement =>
    el('div', `placeholder ${name}`, icon(name), el('h2', {}, title), text && el('p', {}, text));
  if (shown) return undefined;
  if (lost) return message('error', 'Not connected');
  if (failure) return message('error', 'This cannot be shown', failure);
  if (!listing || listing.pending > 0 || rows.length > 0) return message('checking', 'Reading takes…');
  return listing.host === 'editor'
    ? message('checking', 'Waiting for the editor…')
    : message(
        'folder',
        'No takes here',
        `${listing.title} holds no glTF, FBX or BVH file, and no Unreal clip. Export a take into it, and it will be listed.`,
      );
}
