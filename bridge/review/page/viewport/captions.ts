import { TOOL_NAMES, type Shown, type State } from '../app/state.js';
import { hasIkFeet } from '../study/cast.js';
import { el, type Child } from '../ui/dom.js';
import { icon, type IconName } from '../ui/icons.js';
import { figure } from '../ui/words.js';
import { isPosingLegs, type PaneKind } from './panes.js';

/** A pane's name, and the state of its IK bones. */
export function captionOf(kind: PaneKind, state: State, shown: Shown): HTMLElement {
  const isPreview = kind === 'preview';
  if (isPreview && isPosingLegs(state))
    return el('div', 'caption', el('strong', {}, 'Leg preview'), el('span', {}, 'Drag a foot or a pole'));
  const { findings } = (isPreview && state.preview?.study) || shown.study;
  const has = (code: string): boolean => findings.some((finding) => finding.code === code);
  const [status, words]: [IconName, string] = has('ik-parked')
    ? ['error', 'IK bones parked']
    : has('ik-drift')
      ? ['warning', 'IK bones drift']
      : ['clean', 'IK bones in sync'];
  const name = isPreview
    ? `After ${TOOL_NAMES[state.tool]}`
    : shown.isRestPose
      ? 'Rest pose'
      : state.preview?.study || isPosingLegs(state)
        ? 'Original'
        : shown.row.name;
  const isJudged = shown.cast.ikBones.length > 0 && !shown.isRestPose;
  return el('div', 'caption', el('strong', {}, name), isJudged && el('span', status, icon(status), words));
}

/** What the marks in the viewport mean, and what it lacks. */
export function legendOf({ inGame, showsIk }: State, { cast, notes }: Shown, cellMetres: number): Child[] {
  return [
    cast.body && el('span', 'swatch left', 'Left'),
    cast.body && el('span', 'swatch right', 'Right'),
    showsIk && cast.ikBones.length > 0 && el('span', {}, icon('key'), 'IK bone'),
    showsIk && inGame && hasIkFeet(cast) && el('span', 'ghost', 'As animated'),
    el('span', {}, `Grid ${cellMetres >= 1 ? `${cellMetres} m` : `${Number(figure(100 * cellMetres))} cm`}`),
    ...notes.map((note) =>
      el('span', { class: 'warning clipped', title: note }, icon('warning'), el('span', 'clipped', note)),
    ),
    inGame && hasIkFeet(cast) && el('span', 'mode', 'In-game view: legs follow the IK bones'),
  ];
}

/** What stands in for the character, if anything does. */
export function placeholderOf({ shown, failure, listing, rows, lost }: State): HTMLElement | undefined {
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
        `${listing.title} holds no glTF, FBX or BVH file. Export one into it, and it will be listed.`,
      );
}
