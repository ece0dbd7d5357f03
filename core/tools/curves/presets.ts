import type { OptionValues } from '../../options.js';
import type { OPTIONS } from './options.js';

export type Options = OptionValues<typeof OPTIONS>;

/** What a curve can measure. docs/curves.md gives each one's unit and sign. */
export type Quantity =
  | 'leftContact'
  | 'rightContact'
  | 'plantedFoot'
  | 'distance'
  | 'speed'
  | 'straightness'
  | 'yaw'
  | 'remainingYaw'
  | 'isTurning'
  | 'yawSpeed'
  | 'yawPerTick';

export interface Convention {
  readonly markers?: readonly [left: string, right: string];
  readonly markerAt: 'touchdown' | 'passing';
  readonly curves: Readonly<Partial<Record<Quantity, string>>>;
}

const PRESETS: Readonly<Record<Options['preset'], Convention>> = {
  none: { markerAt: 'touchdown', curves: {} },
  template: { markers: ['L', 'R'], markerAt: 'touchdown', curves: {} },
  lyra: {
    markers: ['L', 'R'],
    markerAt: 'passing',
    curves: { distance: 'Distance', remainingYaw: 'RemainingTurnYaw', isTurning: 'TurnYawWeight' },
  },
  gasp: {
    markerAt: 'touchdown',
    curves: {
      leftContact: 'contact_l',
      rightContact: 'contact_r',
      speed: 'MoveData_Speed',
      straightness: 'Enable_Warping',
    },
  },
  als: {
    markers: ['Left', 'Right'],
    markerAt: 'touchdown',
    curves: {
      leftContact: 'FootLock_L',
      rightContact: 'FootLock_R',
      plantedFoot: 'Feet_Position',
      yawPerTick: 'RotationAmount',
    },
  },
  'als-refactored': {
    markers: ['Left', 'Right'],
    markerAt: 'touchdown',
    curves: {
      leftContact: 'FootLeftLock',
      rightContact: 'FootRightLock',
      plantedFoot: 'FootPlanted',
      yawSpeed: 'RotationYawSpeed',
    },
  },
};

/** The preset, with the user's own names in place of its own. */
export function chooseConvention({
  preset,
  markers,
  contacts,
  distance,
  speed,
  yaw,
  markerAt,
}: Options): Convention {
  const base = PRESETS[preset];
  const pair = (text: string): [string, string] | undefined =>
    text === 'none' ? undefined : (text.split(/[,\s]+/) as [string, string]);
  const [leftContact, rightContact] = contacts === undefined ? [] : (pair(contacts) ?? ['none', 'none']);
  const own = Object.entries({ leftContact, rightContact, distance, speed, yaw }).filter(
    ([, name]) => name !== undefined,
  );
  const curves = Object.entries({ ...base.curves, ...Object.fromEntries(own) }).filter(
    ([, name]) => name !== 'none',
  );
  return {
    markers: markers === undefined ? base.markers : pair(markers),
    markerAt: markerAt === 'preset' ? base.markerAt : markerAt,
    curves: Object.fromEntries(curves),
  };
}
