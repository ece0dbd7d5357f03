import { Box3, Matrix4, Vector3 } from 'three';
import { positionAt } from '../../../../core/animation/motion.js';
import { Playback } from '../../../../core/animation/playback.js';
import * as vec3 from '../../../../core/math/vec3.js';
import type { Vec3 } from '../../../../core/math/vec3.js';
import type { Shown } from '../app/state.js';

/** The camera follows the hips' mean over this long on each side, so that it does not sway with every step. */
const STEADY_SECONDS = 0.5;
const FRAMES_FITTED = 24;

/** How a take stands on the stage, whose space is in metres, with Y up, the floor at 0 and the body facing +Z. */
export class Staging {
  /** From component space. It mirrors a left-handed one. */
  readonly matrix: Matrix4;
  /** What the camera has to take in, about the anchor. */
  readonly bounds = new Box3();
  /** The leg's length or the like, which markers are sized by. */
  readonly size: number;
  /** Running sums of the hips' level place, for a body that travels. */
  private readonly sums?: Vector3[];
  private readonly centre = new Vector3();

  constructor(private readonly shown: Shown) {
    const { cast, take, study } = shown;
    const metres = take.space.cmPerUnit / 100;
    this.matrix = new Matrix4()
      .set(...cast.left, 0, ...cast.up, -cast.ground, ...cast.forward, 0, 0, 0, 0, 1)
      .premultiply(new Matrix4().makeScale(metres, metres, metres));

    const hips = (study.paths?.hips ?? []).map((point) => this.place(point).setY(0));
    const range = new Box3().setFromPoints(hips);
    const legLength = cast.body && cast.body.legLength * metres;
    range.getCenter(this.centre);
    if (legLength && range.getSize(new Vector3()).length() > 0.8 * legLength) {
      const sum = new Vector3();
      this.sums = [new Vector3(), ...hips.map((point) => sum.add(point).clone())];
    }
    this.fit();
    if (!cast.body) {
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

  /** A direction or a velocity of component space. */
  turn(vector: Vec3): Vector3 {
    return this.place(vector).sub(this.place(vec3.ZERO));
  }

  /** The point of the floor that the camera follows. */
  anchorAt(frame: number): Vector3 {
    const { sums } = this;
    if (!sums) return this.centre.clone();
    const last = sums.length - 2;
    const meanAt = (at: number): Vector3 => {
      const reach = Math.min(Math.round(STEADY_SECONDS * this.shown.study.frameRate), at, last - at);
      return sums[at + reach + 1]
        .clone()
        .sub(sums[at - reach])
        .divideScalar(2 * reach + 1);
    };
    return meanAt(Math.floor(frame)).lerp(meanAt(Math.min(Math.floor(frame) + 1, last)), frame % 1);
  }

  private fit(): void {
    const { take, cast, study, figure } = this.shown;
    const last = study.times.length - 1;
    const frames = Array.from({ length: FRAMES_FITTED }, (_, step) =>
      Math.round((last * step) / (FRAMES_FITTED - 1)),
    );
    const playback = Playback.of(
      take,
      Float64Array.from(frames, (frame) => study.times[frame]),
    );
    // A scene's empty nodes may lie anywhere, and are not seen beside its meshes.
    const bones = cast.drawn.filter((bone) => !figure || take.skeleton[bone].kind);
    frames.forEach((frame, step) => {
      const anchor = this.anchorAt(frame);
      for (const bone of bones)
        this.bounds.expandByPoint(this.place(positionAt(playback.component(bone), step)).sub(anchor));
    });
    if (figure) {
      figure.group.removeFromParent();
      figure.pose(playback);
      this.bounds.union(figure.bounds().applyMatrix4(this.matrix).translate(this.anchorAt(0).negate()));
    }
    if (cast.body) {
      // The standing height too, so that the camera holds still from one take of a rig to the next.
      const top = cast.drawn.reduce(
        (most, bone) =>
          Math.max(
            most,
            this.turn(vec3.addScaled(cast.body!.referencePose[bone].translation, cast.up, -cast.body!.ground))
              .y,
          ),
        0,
      );
      this.bounds.expandByPoint(new Vector3()).expandByPoint(new Vector3(0, 1.12 * top, 0));
    }
    const extent = this.bounds.getSize(new Vector3()).length();
    if (!(extent > 0 && Number.isFinite(extent)))
      this.bounds.set(new Vector3(-0.5, 0, -0.5), new Vector3(0.5, 1, 0.5));
  }
}
