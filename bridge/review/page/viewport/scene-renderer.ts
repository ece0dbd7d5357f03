import { Box3, Group, Scene, Vector2, WebGLRenderer, type PerspectiveCamera } from 'three';
import { isPosingLegs } from '../app/leg-editing.js';
import type { DrawnTake, State } from '../app/state.js';
import { Bones } from './bones.js';
import { drawAuthoredLimbs, drawIkBones, drawTrails, drawTrajectory } from './overlays.js';
import { posePane, type PaneKind } from './panes.js';
import { Placement } from './placement.js';
import { Stage } from './stage.js';
import { Strokes } from './strokes.js';

interface OnStage {
  readonly placement: Placement;
  readonly bones: Bones;
}

/** Draws the panes. They share one scene, which is arranged again for each. */
export class SceneRenderer {
  readonly stage = new Stage();
  private readonly renderer: WebGLRenderer;
  /** What hides behind the body, and what shows through it. Both move so that the anchor is at the origin. */
  private readonly solid = new Group();
  private readonly through = new Group();
  private readonly scenes = { solid: new Scene(), through: new Scene() };
  private readonly componentSpace = new Group();
  private readonly skeleton = new Group();
  private readonly trails = new Strokes(2);
  private readonly markers = new Strokes(1.5);
  private readonly onStage = new Map<DrawnTake, OnStage>();

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.setClearColor(0, 0);
    this.renderer.autoClear = false;
    this.renderer.shadowMap.enabled = true;

    this.componentSpace.matrixAutoUpdate = false;
    this.scenes.solid.add(
      this.stage.group,
      this.solid.add(this.componentSpace, this.skeleton, this.trails.object),
    );
    this.scenes.through.add(this.through.add(this.markers.object));
  }

  /** Puts the shown take and its preview on the stage, and returns what the camera has to take in. */
  put({ shown, preview }: State): Box3 | undefined {
    const result = preview?.result;
    for (const [drawn, { bones }] of this.onStage) {
      if (drawn === shown || drawn === result) continue;
      bones.dispose();
      this.onStage.delete(drawn);
    }
    if (!shown) return undefined;
    const original = this.add(shown);
    const bounds = new Box3().copy(original.bounds);
    if (result) bounds.union(this.add(result, result.isOnTarget ? undefined : original).bounds);
    this.stage.fit(bounds);
    return bounds;
  }

  findPlacement(drawn: DrawnTake): Placement {
    return this.onStage.get(drawn)!.placement;
  }

  draw(
    state: State,
    panes: readonly PaneKind[],
    lens: PerspectiveCamera,
    width: number,
    height: number,
  ): void {
    const { renderer } = this;
    const { x, y } = renderer.getSize(new Vector2());
    const ratio = Math.min(devicePixelRatio, 2);
    if (x !== width || y !== height || renderer.getPixelRatio() !== ratio)
      renderer.setDrawingBufferSize(width, height, ratio);
    renderer.clear();
    panes.forEach((kind, index) => {
      renderer.setViewport((index * width) / panes.length, 0, width / panes.length, height);
      this.arrange(kind, state);
      renderer.render(this.scenes.solid, lens);
      renderer.clearDepth();
      renderer.render(this.scenes.through, lens);
    });
  }

  private add(drawn: DrawnTake, original?: Placement): Placement {
    if (!this.onStage.has(drawn)) {
      const placement = new Placement(drawn, original);
      this.onStage.set(drawn, { placement, bones: new Bones(drawn, placement) });
    }
    return this.findPlacement(drawn);
  }

  private arrange(kind: PaneKind, state: State): void {
    const { drawn, time, authored, solved } = posePane(kind, state);
    const { placement, bones } = this.onStage.get(drawn)!;
    const { rig, metrics } = drawn;
    const isPosed = kind === 'preview' && isPosingLegs(state);
    // The handles are placed about the original's anchor, which a leg edit does not move.
    const anchor = (isPosed ? this.findPlacement(state.shown!) : placement).anchorAt(time);
    for (const group of [this.solid, this.through]) group.position.copy(anchor).negate();
    this.stage.slideTo(
      anchor.addScaledVector(placement.direction(metrics.groundVelocity), metrics.grid.start - time),
    );

    const mesh = state.showsMesh && !state.picking ? drawn.mesh : undefined;
    this.componentSpace.clear().matrix.copy(placement.matrix);
    this.componentSpace.matrixWorldNeedsUpdate = true;
    this.skeleton.clear();
    if (mesh) {
      this.componentSpace.add(mesh.group);
      mesh.pose(solved);
      mesh.shade(state.showsClay);
    } else {
      this.skeleton.add(bones.group);
      bones.pose(solved);
    }

    this.trails.clear();
    this.markers.clear();
    if (state.showsTrails) {
      drawTrails(this.trails, placement, metrics, time);
      drawTrajectory(this.trails, placement, metrics, time);
    }
    if (mesh && state.showsBones) bones.trace(this.markers, solved);
    if (state.showsIk && !isPosed) {
      drawAuthoredLimbs(this.markers, placement, rig, authored, solved);
      drawIkBones(this.markers, placement, rig, authored);
    }
  }
}
