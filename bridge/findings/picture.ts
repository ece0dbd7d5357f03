import * as vec3 from '../../core/math/vec3.js';
import type { Vec3 } from '../../core/math/vec3.js';
import type { Pose, Segment, Snapshot } from './snapshot.js';

/** Each of the three views, in the picture's units. */
const [WIDTH, HEIGHT, MARGIN] = [170, 190, 16];
/** The least width of the close view, in body sizes. */
const CLOSE_WIDTH = 0.6;

export const PICTURE_STYLE = `
figure > svg { display: block; width: 100%; margin-top: 8px } svg text { font-size: 10px; fill: var(--dim); stroke: var(--page); stroke-width: 4; paint-order: stroke }
svg path, svg circle { fill: none; stroke-width: 2; stroke-linecap: round } svg rect { fill: var(--page) }
.middle { stroke: var(--dim) } .left { stroke: #3b82d6 } .right { stroke: #2f9e6e } .ghost { opacity: 0.3 }
svg .fault { stroke: #e5382f; stroke-width: 2.5 } svg .gap { stroke: #e5382f; stroke-width: 1; stroke-dasharray: 3 3 }
svg .axis { stroke: #d98a00; stroke-width: 1.25 } svg .floor { stroke: var(--dim); stroke-width: 0.75 }`;

/** Which way is right, on the picture. Up is up in both. */
const DIRECTIONS = { front: vec3.X, side: vec3.Z } as const;
type Direction = keyof typeof DIRECTIONS;

/** An SVG of the pose from the front, from the side, and close to the joint at fault. */
export function drawPicture(snapshot: Snapshot): string {
  const { pose, ghost, driver, sizeCm } = snapshot;
  const marks = [pose.joint, ghost?.joint, driver].filter((point) => point !== undefined);
  const whole = bound(
    [...marks, ...pose.bones.flatMap(({ from, to }) => [from, to])],
    sizeCm,
    snapshot.hasFloor,
  );
  const near = marks.length > 0 ? bound(marks, CLOSE_WIDTH * sizeCm) : whole;
  const [across, , along] = marks.length > 1 ? vec3.subtract(marks[1], marks[0]) : vec3.ZERO;
  const closeFrom = Math.abs(across) > Math.abs(along) ? 'front' : 'side';
  const views = [
    drawView(snapshot, 'front', whole, `Frame ${pose.frame}, front`),
    drawView(snapshot, 'side', whole, 'Side'),
    drawView(
      snapshot,
      closeFrom,
      near,
      ghost ? `Close, with frame ${ghost.frame} faint` : `Close, ${closeFrom}`,
    ),
  ];
  const placed = views.map(
    (view, at) => `<svg x="${at * (WIDTH + 4)}" width="${WIDTH}" height="${HEIGHT}">${view}</svg>`,
  );
  return `<svg viewBox="0 0 ${3 * WIDTH + 8} ${HEIGHT}" role="img" aria-label="The pose on frame ${pose.frame}">${placed.join('')}</svg>`;
}

interface Bounds {
  readonly centre: Vec3;
  /** Picture units to a centimetre. */
  readonly zoom: number;
}

function bound(points: readonly Vec3[], leastCm: number, withFloor = false): Bounds {
  const [low, high] = [Math.min, Math.max].map((pick) =>
    [0, 1, 2].map((axis) =>
      pick(...points.map((point) => point[axis]), ...(axis === 1 && withFloor ? [0] : [])),
    ),
  ) as unknown as Vec3[];
  const [across, up, along] = vec3.subtract(high, low);
  const zoom = Math.min(
    (WIDTH - 2 * MARGIN) / Math.max(across, along, leastCm),
    (HEIGHT - 2.5 * MARGIN) / up,
  );
  return { centre: vec3.lerp(low, high, 0.5), zoom };
}

function drawView(
  { pose, ghost, driver, hasFloor }: Snapshot,
  direction: Direction,
  { centre, zoom }: Bounds,
  title: string,
): string {
  const project = (point: Vec3): number[] => {
    const offset = vec3.scale(vec3.subtract(point, centre), zoom);
    return [WIDTH / 2 + vec3.dot(offset, DIRECTIONS[direction]), (HEIGHT + MARGIN / 2) / 2 - offset[1]].map(
      (value) => Math.round(value * 2) / 2,
    );
  };
  const lines = (kind: string, segments: readonly Pick<Segment, 'from' | 'to'>[]): string =>
    segments.length === 0
      ? ''
      : `<path class="${kind}" d="${segments.map(({ from, to }) => `M${project(from)} ${project(to)}`).join('')}"/>`;
  const drawPose = ({ bones, joint }: Pose): string => {
    const limbs = ['middle', 'left', 'right', 'fault', 'axis'].map((kind) =>
      lines(
        kind,
        bones.filter(({ part }) => part === kind),
      ),
    );
    const [x, y] = joint ? project(joint) : [];
    return limbs.join('') + (joint ? `<circle class="fault" cx="${x}" cy="${y}" r="5"/>` : '');
  };
  const target = driver ?? ghost?.joint;
  return [
    `<rect width="${WIDTH}" height="${HEIGHT}" rx="4"/>`,
    hasFloor ? `<path class="floor" d="M0,${project(vec3.ZERO)[1]}h${WIDTH}"/>` : '',
    ghost ? `<g class="ghost">${drawPose(ghost)}</g>` : '',
    drawPose(pose),
    lines('gap', pose.joint && target ? [{ from: pose.joint, to: target }] : []),
    `<text x="6" y="13">${title}</text>`,
  ].join('');
}
