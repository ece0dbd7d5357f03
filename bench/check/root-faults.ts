import { buildMotion, positionAt, transformAt } from '../../core/animation/motion.js';
import type { Take } from '../../core/animation/take.js';
import * as quat from '../../core/math/quat.js';
import { toRadians } from '../../core/math/scalar.js';
import type { Transform } from '../../core/math/transform.js';
import * as vec3 from '../../core/math/vec3.js';
import { Fixture, type Injected, type Injector } from './fixture.js';
import { somePlant, travels, WALKS } from './foot-faults.js';

/** An injector for rigs that have a root. */
const onRoot =
  (inject: (fixture: Fixture, root: number) => Omit<Injected, 'bones'> | undefined): Injector =>
  (fixture) => {
    const { root } = fixture.body;
    const injected = root === undefined ? undefined : inject(fixture, root);
    return injected && { ...injected, bones: [root!] };
  };

/** Moves the root in component space, and leaves every other bone where it was. */
function moveRoot(
  fixture: Fixture,
  root: number,
  move: (pose: Transform, frame: number) => Partial<Transform>,
): Take {
  const { playback, take, last, random } = fixture;
  const moved = buildMotion(last + 1, (frame) => {
    const pose = transformAt(playback.component(root), frame);
    return { ...pose, ...move(pose, frame) };
  });
  let result = new Fixture(
    fixture.keyed(root, playback.relativeTo(take.skeleton[root].parent, moved)),
    random,
  );
  for (const [bone, { parent }] of take.skeleton.entries())
    if (parent === root)
      result = new Fixture(
        result.keyed(bone, result.playback.relativeTo(root, playback.component(bone))),
        random,
      );
  return result.take;
}

function rootTravel({ playback, last, cm }: Fixture, root: number): number {
  const motion = playback.component(root);
  return (
    Math.max(
      ...Array.from({ length: last + 1 }, (_, frame) =>
        vec3.distance(positionAt(motion, frame), positionAt(motion, 0)),
      ),
    ) / cm
  );
}

/** By 10° to 40°. */
export const tiltRoot = onRoot((fixture, root) => {
  const degrees = fixture.between(10, 40);
  const tilt = quat.fromAxisAngle(fixture.levelDirection(), toRadians(degrees));
  return {
    take: moveRoot(fixture, root, ({ rotation }) => ({ rotation: quat.multiply(tilt, rotation) })),
    note: `${degrees.toFixed(0)}°`,
  };
});

/** By 15 to 90 cm, under a body that stands. */
export const liftRoot = onRoot((fixture, root) => {
  if (!somePlant(fixture, 0.3)) return undefined;
  const cm = fixture.between(15, 90);
  const lift = vec3.scale(fixture.body.up, cm * fixture.cm);
  return {
    take: moveRoot(fixture, root, ({ translation }) => ({ translation: vec3.add(translation, lift) })),
    note: `${cm.toFixed(0)} cm`,
  };
});

/** A clip that is played in place stands 1.5 to 10 m from the origin. */
export const displaceRoot = onRoot((fixture, root) => {
  const { rootMotion, rootLocked } = fixture.take.clip.settings ?? {};
  if (rootMotion || rootLocked || rootTravel(fixture, root) > 10) return undefined;
  const cm = fixture.between(150, 1000);
  const offset = vec3.scale(fixture.levelDirection(), cm * fixture.cm);
  return { take: fixture.shifted(root, () => offset), note: `${cm.toFixed(0)} cm` };
});

/** The root follows hips that sway by 3 to 6 cm, as a naive extraction leaves it. */
export const swayRoot = onRoot((original, root) => {
  const { hips, up, left } = original.body;
  if (!WALKS.test(original.take.clip.name) || original.last < original.frameRate) return undefined;
  const [from, to] = [original.position(hips, 0), original.position(hips, original.last)];
  const across = travels(original) ? vec3.normalize(vec3.cross(up, vec3.subtract(to, from))) : left;
  const [cm, cycles] = [original.between(3, 6), Math.round(original.last / original.frameRate)];
  const sway = (frame: number): vec3.Vec3 =>
    vec3.scale(across, cm * original.cm * Math.sin((2 * Math.PI * cycles * frame) / original.last));
  const fixture = new Fixture(original.shifted(hips, sway), original.random);
  const take = moveRoot(fixture, root, ({ translation }, frame) => ({
    translation: vec3.add(
      translation,
      vec3.reject(vec3.subtract(fixture.position(hips, frame), translation), up),
    ),
  }));
  return { take, note: `${cm.toFixed(0)} cm` };
});

/** A walk has root motion off while its root travels, or on while its hips travel alone. */
export const flipRootMotion = onRoot((original, root) => {
  const { take, frameRate, random, body } = original;
  if (!WALKS.test(take.clip.name) || original.last < frameRate) return undefined;
  const walk = (frame: number): vec3.Vec3 =>
    vec3.scale(body.forward, (150 * original.cm * frame) / frameRate);
  const fixture = travels(original) ? original : new Fixture(original.shifted(root, walk), random);
  if (rootTravel(fixture, root) < 100 || !travels(fixture)) return undefined;
  const rootMotion = random() < 0.5;
  const start = fixture.position(root, 0);
  const moved = rootMotion
    ? new Fixture(
        moveRoot(fixture, root, () => ({ translation: start })),
        random,
      )
    : fixture;
  return {
    take: moved.withClip({ settings: { ...take.clip.settings, rootMotion, rootLocked: false } }),
    note: rootMotion ? 'on' : 'off',
  };
});
