import { Box3, MathUtils, MOUSE, PerspectiveCamera, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

/** Where each looks from. */
const ANGLES = {
  'Three-quarter': new Vector3(1, 0.24, 0.62),
  Side: new Vector3(1, 0.06, 0),
  Front: new Vector3(0, 0.08, 1),
  Top: new Vector3(0.001, 1, 0),
};

export type Angle = keyof typeof ANGLES;
export const ANGLE_NAMES = Object.keys(ANGLES) as Angle[];

const FIELD_DEGREES = 28;
/** The share of a pane that the character may fill. */
const FILL = 0.83;

/** One orbiting camera for both panes. It keeps the character framed until the user zooms or pans. */
export class Camera {
  readonly lens = new PerspectiveCamera(FIELD_DEGREES);
  private readonly orbit: OrbitControls;
  private bounds = new Box3(new Vector3(), new Vector3(1, 1, 1));
  private angle: Angle = 'Three-quarter';
  private isFramed = true;

  constructor(surface: HTMLElement, onMove: () => void) {
    this.lens.position.copy(ANGLES[this.angle]);
    this.orbit = new OrbitControls(this.lens, surface);
    this.orbit.mouseButtons.MIDDLE = MOUSE.PAN;
    this.orbit.addEventListener('change', onMove);
    this.orbit.addEventListener('start', () => {
      const [distance, target] = [this.orbit.getDistance(), this.orbit.target.clone()];
      const noteEnd = (): void => {
        this.isFramed &&=
          Math.abs(this.orbit.getDistance() / distance - 1) < 1e-6 && target.equals(this.orbit.target);
        this.orbit.removeEventListener('end', noteEnd);
      };
      this.orbit.addEventListener('end', noteEnd);
    });
  }

  /** A new rig is always framed. Another take of the same one leaves the user's close-up alone. */
  follow(bounds: Box3, isNewRig: boolean): void {
    this.bounds = bounds;
    if (isNewRig || this.isFramed) this.frame();
  }

  setAspect(aspect: number): void {
    if (aspect === this.lens.aspect) return;
    this.lens.aspect = aspect;
    this.lens.updateProjectionMatrix();
    if (this.isFramed) this.frame();
  }

  lookFrom(angle: Angle): void {
    this.angle = angle;
    this.frame(ANGLES[angle]);
  }

  nextAngle(): void {
    this.lookFrom(ANGLE_NAMES[(ANGLE_NAMES.indexOf(this.angle) + 1) % ANGLE_NAMES.length]);
  }

  /** Fits the upright cylinder round the bounds, which looks the same from every side. */
  frame(from = this.lens.position.clone().sub(this.orbit.target)): void {
    const { lens, orbit, bounds } = this;
    const direction = from.clone().normalize();
    const half = bounds.getSize(new Vector3()).divideScalar(2);
    const radius = Math.max(half.x, half.z);
    const halfHeight = Math.hypot(half.y * Math.hypot(direction.x, direction.z), radius * direction.y);
    const slope = FILL * Math.tan(MathUtils.degToRad(FIELD_DEGREES / 2));
    const distance = Math.max(halfHeight, radius / lens.aspect) / slope + 0.6 * radius;

    // The floor in front of the feet needs room too.
    bounds.getCenter(orbit.target).y -= 0.05 * half.y;
    lens.position.copy(orbit.target).addScaledVector(direction, distance);
    [lens.near, lens.far] = [distance / 100, distance * 40];
    [orbit.minDistance, orbit.maxDistance] = [distance / 25, distance * 10];
    lens.updateProjectionMatrix();
    orbit.update();
    this.isFramed = true;
  }
}

/** Where a point of the stage appears in its pane, as CSS percentages. */
export function toPanePosition(point: Vector3, lens: PerspectiveCamera): { left: string; top: string } {
  const { x, y } = point.clone().project(lens);
  return { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` };
}
