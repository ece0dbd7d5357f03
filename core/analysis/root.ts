import { positionAt, rotationAt } from '../animation/motion.js';
import type { Playback } from '../animation/playback.js';
import type { Body } from '../humanoid/body.js';
import * as quat from '../math/quat.js';
import { toDegrees } from '../math/scalar.js';
import * as vec3 from '../math/vec3.js';
import { emptyPath, inPathSpace, setPoint, type Path } from './contacts/paths.js';

/** The root bone on each frame. */
export interface RootPath {
  /** In leg lengths, like the other paths. Its height is that above its place in the reference pose. */
  readonly path: Path;
  /** Degrees from level. */
  readonly tilts: Float64Array;
}

export function traceRoot(playback: Playback, body: Body): RootPath | undefined {
  const { root, up } = body;
  if (root === undefined) return undefined;
  const reference = body.referencePose[root];
  const [path, tilts] = [emptyPath(playback.times.length), new Float64Array(playback.times.length)];
  const upInRoot = quat.rotate(quat.invert(reference.rotation), up);
  const raised = vec3.scale(up, vec3.dot(reference.translation, up));
  for (const [window, first] of playback.windows()) {
    const motion = window.component(root);
    for (let frame = 0; frame < window.times.length; frame++) {
      setPoint(path, first + frame, inPathSpace(body, vec3.subtract(positionAt(motion, frame), raised)));
      tilts[first + frame] = toDegrees(vec3.angle(quat.rotate(rotationAt(motion, frame), upInRoot), up));
    }
  }
  return { path, tilts };
}
