import type { Space } from '../../../core/animation/take.js';
import * as vec3 from '../../../core/math/vec3.js';
import type { Vec3 } from '../../../core/math/vec3.js';
import { Properties } from './objects.js';
import { readChildren, damaged, named, type FbxFile } from './document/records.js';

export interface Settings {
  /** As it is once `axisSigns` have been applied. */
  readonly space: Space;
  /** -1 for each axis that must be reversed to make the file right-handed with a positive up axis. */
  readonly axisSigns: Vec3;
  readonly frameRate: number;
  readonly ticksPerSecond: number;
}

const NTSC = 1 / 1.001;
export const CUSTOM_TIME_MODE = 14;
/** By TimeMode. */
const FRAME_RATES = [
  30,
  120,
  100,
  60,
  50,
  48,
  30,
  30,
  30 * NTSC,
  30 * NTSC,
  25,
  24,
  1000,
  24 * NTSC,
  0,
  96,
  72,
  60 * NTSC,
  120 * NTSC,
];
const TICKS_PER_SECOND = { classic: 46_186_158_000, since2019: 141_120_000 };
/** The TCDefinition with which a newer file keeps the classic ticks. */
const CLASSIC_TIME_CODE = 127;

export function readSettings(file: FbxFile): Settings {
  const settings = new Properties(readChildren(file.records, 'GlobalSettings'), 'the scene');
  const cmPerUnit = settings.number('UnitScaleFactor', 1);
  if (cmPerUnit < 1e-9) throw damaged(`the UnitScaleFactor of the scene is ${cmPerUnit}`);
  const stated = FRAME_RATES[settings.number('TimeMode', 0)] || settings.number('CustomFrameRate', 0);
  const { up, axisSigns } = readAxes(settings);
  return {
    space: { up, handedness: 'right', cmPerUnit, scaling: 'matrix' },
    axisSigns,
    frameRate: stated >= 1 && stated <= 10_000 ? stated : FRAME_RATES[0],
    ticksPerSecond: readTickRate(file),
  };
}

function readAxes(settings: Properties): { up: Space['up']; axisSigns: Vec3 } {
  const direction = (name: string, usual: number): { axis: number; sign: number; vector: Vec3 } => {
    const axis = settings.number(name, usual);
    if (![0, 1, 2].includes(axis)) throw damaged(`the ${name} of the scene is ${axis}`);
    const sign = settings.number(`${name}Sign`, 1) < 0 ? -1 : 1;
    return { axis, sign, vector: vec3.scale([vec3.X, vec3.Y, vec3.Z][axis], sign) };
  };
  const [right, up, front] = [direction('CoordAxis', 0), direction('UpAxis', 1), direction('FrontAxis', 2)];
  const handedness = vec3.dot(vec3.cross(right.vector, up.vector), front.vector) < 0 ? -1 : 1;
  const axisSigns: [number, number, number] = [1, 1, 1];
  axisSigns[front.axis] = handedness * up.sign;
  axisSigns[up.axis] = up.sign;
  return { up: (['x', 'y', 'z'] as const)[up.axis], axisSigns };
}

function readTickRate({ records }: FbxFile): number {
  const header = readChildren(records, 'FBXHeaderExtension');
  const timeCode = named(readChildren(header, 'OtherFlags'), 'TCDefinition')?.values[0] ?? CLASSIC_TIME_CODE;
  const heedsTimeCode = named(header, 'FBXHeaderVersion')?.values[0] !== 1003;
  return TICKS_PER_SECOND[heedsTimeCode && timeCode !== CLASSIC_TIME_CODE ? 'since2019' : 'classic'];
}

/** The TimeMode that states the rate. The default mode and the drop-frame time codes are not used. */
export function toTimeMode(frameRate: number): number {
  const mode = FRAME_RATES.findIndex(
    (rate, mode) => mode !== 0 && mode !== 8 && Math.abs(rate - frameRate) < 1e-4,
  );
  return mode > 0 ? mode : CUSTOM_TIME_MODE;
}
