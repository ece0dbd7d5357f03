import type { Color, InterleavedBufferAttribute, Vector3 } from 'three';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';

const MOST_SEGMENTS = 4096;

/** Lines of an even width on screen, drawn anew for each pane. */
export class Strokes {
  readonly object: LineSegments2;
  private readonly positions = new Float32Array(6 * MOST_SEGMENTS);
  private readonly colours = new Float32Array(6 * MOST_SEGMENTS);

  constructor(pixels: number) {
    const geometry = new LineSegmentsGeometry().setPositions(this.positions).setColors(this.colours);
    this.object = new LineSegments2(geometry, new LineMaterial({ linewidth: pixels, vertexColors: true }));
    this.object.frustumCulled = false;
  }

  clear(): void {
    const { geometry } = this.object;
    geometry.instanceCount = 0;
    for (const name of ['instanceStart', 'instanceColorStart'])
      (geometry.getAttribute(name) as InterleavedBufferAttribute).data.needsUpdate = true;
  }

  line(from: Vector3, to: Vector3, colour: Color): void {
    const { geometry } = this.object;
    if (geometry.instanceCount === MOST_SEGMENTS) return;
    const at = 6 * geometry.instanceCount++;
    from.toArray(this.positions, at);
    to.toArray(this.positions, at + 3);
    colour.toArray(this.colours, at);
    colour.toArray(this.colours, at + 3);
  }

  dashed(from: Vector3, to: Vector3, colour: Color, dashLength: number): void {
    const steps = 2 * Math.min(Math.round(from.distanceTo(to) / dashLength / 2), 60) + 1;
    const at = (step: number): Vector3 => from.clone().lerp(to, step / steps);
    for (let step = 0; step < steps; step += 2) this.line(at(step), at(step + 1), colour);
  }
}
