import { Group, Scene, Vector2, WebGLRenderer, type PerspectiveCamera } from 'three';
import { timeOf } from '../app/player.js';
import type { Shown, State } from '../app/state.js';
import { Bones } from './bones.js';
import { drawAuthoredLegs, drawIkBones, drawTrails } from './overlays.js';
import { isPosingLegs, poseOf, type PaneKind } from './panes.js';
import { Stage } from './stage.js';
import { Staging } from './staging.js';
import { Strokes } from './strokes.js';

/** Draws the panes. They share one character, which is posed again for each. */
export class Scenery {
  readonly stage = new Stage();
  private readonly renderer: WebGLRenderer;
  /** What hides behind the body, and what shows through it. Both move so that the anchor is at the origin. */
  private readonly solid = new Group();
  private readonly through = new Group();
  private readonly scenes = { solid: new Scene(), through: new Scene() };
  private readonly componentSpace = new Group();
  private readonly trails = new Strokes(2);
  private readonly markers = new Strokes(1.5);
  private onStage?: { shown: Shown; staging: Staging; bones: Bones };

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.setClearColor(0, 0);
    this.renderer.autoClear = false;
    this.renderer.shadowMap.enabled = true;

    this.componentSpace.matrixAutoUpdate = false;
    this.scenes.solid.add(this.stage.group, this.solid.add(this.componentSpace, this.trails.object));
    this.scenes.through.add(this.through.add(this.markers.object));
  }

  put(shown: Shown): Staging {
    this.onStage?.bones.group.removeFromParent();
    this.onStage?.bones.dispose();
    const staging = new Staging(shown);
    const bones = new Bones(shown, staging);
    this.onStage = { shown, staging, bones };
    this.solid.add(bones.group);
    this.componentSpace.clear().matrix.copy(staging.matrix);
    if (shown.figure) this.componentSpace.add(shown.figure.group);
    this.stage.fit(staging.bounds);
    return staging;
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

  private arrange(kind: PaneKind, state: State): void {
    const { shown, staging, bones } = this.onStage!;
    const { figure, cast } = shown;
    const { study, authored, solved } = poseOf(kind, state, shown);
    const anchor = staging.anchorAt(state.frame);
    for (const group of [this.solid, this.through]) group.position.copy(anchor).negate();
    this.stage.slideTo(
      anchor.addScaledVector(staging.turn(study.groundVelocity), study.times[0] - timeOf(state)),
    );

    const hasMesh = figure !== undefined && state.showsMesh;
    this.componentSpace.visible = hasMesh;
    if (hasMesh) figure.pose(solved);
    figure?.shade(state.showsClay);
    bones.group.visible = !hasMesh;
    if (!hasMesh) bones.pose(solved);

    this.trails.clear();
    this.markers.clear();
    if (state.showsTrails) drawTrails(this.trails, staging, study, state.frame);
    if (hasMesh && state.showsBones) bones.trace(this.markers, solved);
    if (state.showsIk && !(kind === 'preview' && isPosingLegs(state))) {
      drawAuthoredLegs(this.markers, staging, cast, authored, solved);
      drawIkBones(this.markers, staging, cast, authored);
    }
  }
}
