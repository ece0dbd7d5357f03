import { Box3, Matrix4, Vector3 } from 'three';
import { positionAt } from '../../../../core/animation/motion.js';
import { Playback } from '../../../../core/animation/playback.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import { timeToSample } from '../analysis/clock.js';
import type { DrawnTake } from '../app/state.js';

/** The camera follows the hips' mean over this long on each side, so that it does not sway with every step. A fall stops short. */
const STEADY_SECONDS = { level: 0.5, height: 0.1 };
/** The camera follows hips that range over more than this many leg lengths. A jump or a crouch stays under `height`. */
const TRAVEL_LEGS = { level: 0.8, height: 2 };
const FRAMES_FITTED = 24;

/** How a take stands on the stage, whose space is in metres, with Y up, the floor at 0 and the body facing +Z. */
export class Placement {
  /** From component space. It mirrors a left-handed one. */
  readonly matrix: Matrix4;
  /** What the camera has to take in, about the anchor. */
  readonly bounds: Box3;
  /** The leg's length or the like, which markers are sized by. */
  readonly size: number;
  /** Running sums of the point under the hips that the camera follows, for a body that travels. */
  private readonly sums?: Vector3[];
  private readonly centre = new Vector3();

  /** @param original Of the take that this is a preview of, on the same rig. Both then stand alike, to be compared. */
  constructor(
    private readonly drawn: DrawnTake,
    original?: Placement,
  ) {
    const { rig, take, metrics } = drawn;
    const metres = take.space.cmPerUnit / 100;
    this.matrix =
      original?.matrix ??
      new Matrix4()
        .set(...rig.left, 0, ...rig.up, -rig.floor, ...rig.forward, 0, 0, 0, 0, 1)
        .premultiply(new Matrix4().makeScale(metres, metres, metres));

    const legLength = rig.body && rig.body.legLength * metres;
    const hips = toGround(
      (metrics.paths?.hips ?? []).map((point) => this.place(point)),
      legLength ?? 0,
    );
    const range = new Box3().setFromPoints(hips);
    if (original && !original.sums) this.centre.copy(original.centre);
    else range.getCenter(this.centre);
    if (legLength && range.getSize(new Vector3()).length() > TRAVEL_LEGS.level * legLength) {
      const sum = new Vector3();
      this.sums = [new Vector3(), ...hips.map((point) => sum.add(point).clone())];
    }
    this.bounds = original?.bounds ?? this.measureBounds();
    if (!rig.body && !original) {
      // Nothing says where its floor is, so what would reach under the grid is lifted onto it.
      const lift = Math.max(0, -this.bounds.min.y);
      this.matrix.premultiply(new Matrix4().makeTranslation(0, lift, 0));
      this.bounds.getCenter(this.centre).setY(0);
      this.bounds.translate(this.centre.clone().negate().setY(lift));
    }
    this.size = legLength ?? this.bounds.getSize(new Vector3()).length() / 2.5;
  }

  place(point: Vec3): Vector3 {
    return new Vector3(...point).applyMatrix4(this.matrix);
  }

  jointIn(pose: Playback, bone: number): Vector3 {
    return this.place(positionAt(pose.component(bone), 0));
  }

  /** For a direction or a velocity of component space. */
  direction(vector: Vec3): Vector3 {
    return this.place(vector).sub(this.place(vec3.ZERO));
  }

  /** The point that the camera follows. It is on the floor, unless the body climbs or falls far. */
  anchorAt(time: number): Vector3 {
    const { sums } = this;
    if (!sums) return this.centre.clone();
    const { metrics } = this.drawn;
    const [sample, last] = [timeToSample(metrics, time), sums.length - 2];
    const meanAt = (at: number, seconds: number): Vector3 => {
      const reach = Math.min(Math.round(seconds * metrics.grid.rate), at, last - at);
      return sums[at + reach + 1]
        .clone()
        .sub(sums[at - reach])
        .divideScalar(2 * reach + 1);
    };
    const [level, height] = [STEADY_SECONDS.level, STEADY_SECONDS.height].map((seconds) =>
      meanAt(Math.floor(sample), seconds).lerp(
        meanAt(Math.min(Math.floor(sample) + 1, last), seconds),
        sample % 1,
      ),
    );
    return level.setY(height.y);
  }

  private measureBounds(): Box3 {
    const { take, rig, metrics, mesh } = this.drawn;
    const bounds = new Box3();
    const last = metrics.times.length - 1;
    const times = Float64Array.from(
      { length: FRAMES_FITTED },
      (_, step) => metrics.times[Math.round((last * step) / (FRAMES_FITTED - 1))],
    );
    const playback = Playback.of(take, times);
    // A scene's empty nodes may lie anywhere, and are not seen beside its meshes.
    const bones = rig.drawnBones.filter((bone) => !mesh || rig.body || take.skeleton[bone].kind);
    times.forEach((time, step) => {
      const anchor = this.anchorAt(time);
      for (const bone of bones)
        bounds.expandByPoint(this.place(positionAt(playback.component(bone), step)).sub(anchor));
    });
    if (mesh)
      bounds.union(
        mesh.measureBounds(playback).applyMatrix4(this.matrix).translate(this.anchorAt(times[0]).negate()),
      );
    if (rig.body) {
      // The standing height too, so that the camera holds still from one take of a rig to the next.
      const { referencePose, ground } = rig.body;
      const heights = rig.drawnBones.map(
        (bone) => this.direction(vec3.addScaled(referencePose[bone].translation, rig.up, -ground)).y,
      );
      bounds.expandByPoint(new Vector3()).expandByPoint(new Vector3(0, 1.12 * Math.max(0, ...heights), 0));
    }
    const extent = bounds.getSize(new Vector3()).length();
    return extent > 0 && Number.isFinite(extent)
      ? bounds
      : new Box3(new Vector3(-0.5, 0, -0.5), new Vector3(0.5, 1, 0.5));
  }
}

/** Moves each position of the hips down to the floor, or by a leg's length where they climb or fall far. */
function toGround(hips: Vector3[], legLength: number): Vector3[] {
  const { min, max } = new Box3().setFromPoints(hips);
  const climbs = max.y - min.y > TRAVEL_LEGS.height * legLength;
  return hips.map((point) => point.setY(climbs ? point.y - legLength : 0));
}
