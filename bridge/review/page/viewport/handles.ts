import { Matrix3, Plane, Raycaster, Vector2, Vector3, type PerspectiveCamera } from 'three';
import { SIDES, type Side } from '../../../../core/humanoid/body.js';
import { round } from '../../../../core/math/scalar.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import { Playback } from '../../../../core/animation/playback.js';
import { Legs } from '../../../../core/solvers/leg/legs.js';
import { poseControl } from '../app/leg-editing.js';
import { commitLegEdits } from '../app/leg-history.js';
import { pause, playheadTime } from '../app/player.js';
import { store, type State } from '../app/state.js';
import { controlValue } from '../analysis/leg-edits.js';
import { el, onDrag, svg } from '../ui/dom.js';
import { toPanePosition } from './camera.js';
import { posePane } from './panes.js';
import type { Placement } from './placement.js';

interface Handle {
  readonly side: Side;
  readonly control: 'offset' | 'poleOffset';
  readonly element: HTMLElement;
  /** Where it is on the stage, about the anchor. */
  readonly at: Vector3;
}

/** The foot and pole handles, laid over the pane in which the legs are posed. */
export class Handles {
  readonly element = el('div', 'handles');
  private readonly leaders = svg('svg', { 'aria-hidden': true });
  private readonly handles: readonly Handle[];
  private placement?: Placement;

  constructor(private readonly lens: PerspectiveCamera) {
    this.handles = SIDES.flatMap((side) =>
      (['offset', 'poleOffset'] as const).map((control) => {
        const part = control === 'offset' ? 'foot' : 'pole';
        const title = `Drag the ${side} ${part}. With Shift it stays level.`;
        return {
          side,
          control,
          element: el('div', { class: `handle ${part} ${side}`, title }),
          at: new Vector3(),
        };
      }),
    );
    this.element.append(this.leaders, ...this.handles.map(({ element }) => element));
    for (const handle of this.handles) onDrag(handle.element, (press) => this.drag(handle, press));
  }

  update(state: State, placement: Placement): void {
    const { take, rig } = state.shown!;
    const time = playheadTime(state);
    const clip = new Legs(take, rig.body!).match(Playback.of(take, Float64Array.of(time)), 0);
    const anchor = placement.anchorAt(time);
    const { solved } = posePane('preview', state);
    this.placement = placement;
    this.leaders.replaceChildren();
    for (const { side, control, element, at } of this.handles) {
      const own = control === 'offset' ? clip[side].target : clip[side].pole!;
      const cm = vec3.add(own, controlValue(state.legEdits, side, control, time) as Vec3);
      at.copy(placement.place(vec3.scale(cm, 1 / take.space.cmPerUnit))).sub(anchor);
      const joint = rig.body!.legs[side][control === 'offset' ? 'ankle' : 'knee'];
      const from = toPanePosition(at, this.lens);
      const to = toPanePosition(placement.jointIn(solved, joint).sub(anchor), this.lens);
      Object.assign(element.style, from);
      element.classList.toggle('chosen', side === state.side);
      this.leaders.append(svg('line', { class: side, x1: from.left, y1: from.top, x2: to.left, y2: to.top }));
    }
  }

  /** The handle moves in the plane that faces the camera. */
  private drag(
    { side, control, at }: Handle,
    press: PointerEvent,
  ): { move(event: PointerEvent): void; end(): void } {
    press.stopPropagation();
    pause();
    store.set({ side });
    const from = controlValue(store.state.legEdits, side, control, playheadTime(store.state)) as Vec3;
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.lens.getWorldDirection(new Vector3()), at);
    const toComponent = new Matrix3().setFromMatrix4(this.placement!.matrix).invert();
    const { cmPerUnit } = store.state.shown!.take.space;
    const start = this.pointOn(plane, press);
    return {
      move: (event) => {
        const moved = this.pointOn(plane, event).sub(start);
        if (event.shiftKey) moved.y = 0;
        const [x, y, z] = vec3.addScaled(from, moved.applyMatrix3(toComponent).toArray(), cmPerUnit);
        poseControl(side, control, [round(x, 2), round(y, 2), round(z, 2)]);
      },
      end: () => commitLegEdits(),
    };
  }

  private pointOn(plane: Plane, { clientX, clientY }: PointerEvent): Vector3 {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.lens,
    );
    return caster.ray.intersectPlane(plane, new Vector3()) ?? plane.coplanarPoint(new Vector3());
  }
}
