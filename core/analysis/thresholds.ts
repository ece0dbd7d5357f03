import type { NamedNumber } from '../options.js';

/**
 * The limits behind analysis's guesses, which a user can override by name. Lengths are in leg lengths (thigh plus
 * shin), so that they hold for a character of any size.
 */
export const THRESHOLDS = {
  contactSpeed: {
    value: 0.35,
    unit: 'leg lengths/s',
    help: 'A contact lasts while the foot is slower than this. It leaves room for the slide that a retarget adds.',
  },
  contactSureSpeed: {
    value: 0.2,
    unit: 'leg lengths/s',
    help: 'A contact needs one frame slower than this, so that a slow swing is not taken for one.',
  },
  contactHeight: {
    value: 0.1,
    unit: 'leg lengths',
    help: 'A still foot this near the floor stands on it. Further away, the body must also pass over it, as on a stair.',
  },
  contactSeconds: {
    value: 0.1,
    unit: 's',
    help: 'The shortest contact, unless the body passes far over it, as in a sprint. A foot that turns back is still for less.',
  },
  contactBreakSeconds: {
    value: 0.07,
    unit: 's',
    help: 'The longest break that still counts as one contact. Capture noise lasts a frame or two.',
  },
  heelLift: {
    value: 0.04,
    unit: 'leg lengths',
    help: 'A heel this far above the lowest point of its sole is raised, however still it is.',
  },
  ballLift: {
    value: 0.06,
    unit: 'leg lengths',
    help: 'The same for the ball of the foot. It is larger, since toe tips often dip through the floor.',
  },
  inPlaceSpeed: {
    value: 0.12,
    unit: 'leg lengths/s',
    help: 'Planted feet that move faster than this under a still body walk in place. Slower ones only slide.',
  },
  floorSpeed: {
    value: 0.25,
    unit: 'leg lengths/s',
    help: 'Only a sole that rises or falls slower than this shows where the floor is.',
  },
  floorBand: {
    value: 0.06,
    unit: 'leg lengths',
    help: 'Soles this near the lowest ones are on the floor, which is never quite flat in a capture. Higher ones are on steps.',
  },
  floorSlope: {
    value: 2,
    unit: 'degrees',
    help: 'A floor that slopes by less is a badly calibrated capture, and is levelled. A steeper one is a ramp.',
  },
  loopDegrees: {
    value: 2,
    unit: 'degrees',
    help: "The smallest jump of a bone's rotation that shows at a loop's seam.",
  },
  loopDistance: {
    value: 0.01,
    unit: 'leg lengths',
    help: "The smallest jump of a bone's position that shows at a loop's seam.",
  },
  loopClosingShare: {
    value: 0.7,
    unit: 'share',
    help: 'A clip is a loop if this share of its moving channels end where they began. The rest then have a seam.',
  },
  loopGapShare: {
    value: 0.1,
    unit: 'share',
    help: 'A clip is also a loop if its channels together miss their start by less than this share of their range.',
  },
  legCycleGap: {
    value: 0.03,
    unit: 'leg lengths',
    help: 'Legs that end this near their first pose are followed across the seam, so that a repair does not open it.',
  },
  referenceLegJump: {
    value: 0.1,
    unit: 'leg lengths',
    help: 'A first frame is a reference pose if a knee or foot jumps this far after it, and then moves far less.',
  },
  referenceHandJump: {
    value: 0.4,
    unit: 'leg lengths',
    help: 'It also is if both hands jump this far, as they do from a T pose into a standing start.',
  },
} as const satisfies Record<string, NamedNumber>;

export type Thresholds = Readonly<Record<keyof typeof THRESHOLDS, number>>;
