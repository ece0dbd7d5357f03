import type { PerspectiveCamera } from 'three';
import { assignRole } from '../app/bone-mapping.js';
import { store, type DrawnTake, type State } from '../app/state.js';
import { button, el, fill } from '../ui/dom.js';
import { toPanePosition } from './camera.js';
import { posePane, type PaneKind } from './panes.js';
import type { Placement } from './placement.js';

/** While a role is being picked, a button on each joint of that rig. */
export class JointPicker {
  readonly element = el('div', 'handles');
  private drawn?: DrawnTake;

  constructor(private readonly lens: PerspectiveCamera) {}

  /** The pane that shows the rig, if one does. A target is seen only in a preview. */
  static findPane({ picking, shown, preview }: State): PaneKind | undefined {
    if (!picking || !shown) return undefined;
    return picking.rig === 'source' ? 'original' : preview?.result?.isOnTarget ? 'preview' : undefined;
  }

  update(state: State, pane: PaneKind, findPlacement: (drawn: DrawnTake) => Placement): void {
    const { drawn, time, solved } = posePane(pane, state);
    if (drawn !== this.drawn)
      fill(this.element, ...drawn.rig.drawnBones.map((bone) => jointButton(drawn, bone)));
    this.drawn = drawn;
    const placement = findPlacement(drawn);
    const anchor = placement.anchorAt(time);
    drawn.rig.drawnBones.forEach((bone, at) => {
      const position = toPanePosition(placement.jointIn(solved, bone).sub(anchor), this.lens);
      Object.assign((this.element.children[at] as HTMLElement).style, position);
    });
  }
}

function jointButton({ take }: DrawnTake, bone: number): HTMLElement {
  const pick = (): void => {
    const { role, rig } = store.state.picking!;
    assignRole(take, rig, role, bone);
    store.set({ picking: undefined });
  };
  return button({ class: 'joint', 'aria-label': take.skeleton[bone].name }, pick);
}
