import type { NamedNumber } from '../options.js';

/**
 * Where a finding stops being a note and becomes a warning: the size at which a player would see it. A body size is
 * about the length of an adult's leg, 85 cm, at the rig's scale.
 */
export const CHECK_THRESHOLDS = {
  ikDrift: {
    value: 0.06,
    unit: 'body sizes',
    help: 'An IK bone this far from its driver pulls the limb visibly off its pose.',
  },
  ikDriftDegrees: { value: 25, unit: 'degrees', help: 'The same for its rotation.' },
  footSlide: {
    value: 0.07,
    unit: 'body sizes',
    help: 'A planted foot that goes this far, plus what the body travels in 12 ms, is seen to skate.',
  },
  footHeight: {
    value: 0.055,
    unit: 'body sizes',
    help: 'A planted sole this far above or below the floor leaves a gap, or is buried.',
  },
  toeDepth: { value: 0.065, unit: 'body sizes', help: 'A toe tip this far under the floor is lost in it.' },
  travelMisfit: {
    value: 0.13,
    unit: 'share',
    help: 'Travel that differs from the stride by this share makes every step skate.',
  },
  jointExcess: {
    value: 12,
    unit: 'degrees',
    help: 'A joint this far past its limit looks broken. A wrist, which props hide, gets twice as much.',
  },
  popDegrees: {
    value: 25,
    unit: 'degrees',
    help: 'A limb that jumps this far and stays, plus what it moves in a frame, is seen to snap. A jump that comes straight back shows at half of it.',
  },
  popDistance: { value: 0.07, unit: 'body sizes', help: 'The same for a jump in position.' },
  seamDegrees: {
    value: 6,
    unit: 'degrees',
    help: 'A limb that ends this far from where its loop begins twitches on every cycle.',
  },
  seamDistance: { value: 0.03, unit: 'body sizes', help: 'The same for a position.' },
  seamSpeed: {
    value: 180,
    unit: 'degrees/s',
    help: "A limb whose speed changes this much at a loop's seam hitches on every cycle.",
  },
  propDrift: { value: 0.14, unit: 'body sizes', help: 'A prop this far from its place has left the hand.' },
  gripDrift: {
    value: 0.04,
    unit: 'body sizes',
    help: 'An off hand that wanders this far is seen to leave the weapon.',
  },
  rootTilt: {
    value: 8,
    unit: 'degrees',
    help: 'A root that is tilted this far tips the capsule, or the mesh on it.',
  },
  rootHeight: {
    value: 0.1,
    unit: 'body sizes',
    help: 'A root this far from the floor that the feet stand on moves the whole body when the game locks it.',
  },
  rootOffset: {
    value: 1,
    unit: 'body sizes',
    help: 'A root that starts this far from the origin draws the body away from its capsule.',
  },
  boneScale: {
    value: 0.05,
    unit: 'share',
    help: "A limb's scale that changes, or differs between its axes, by this share deforms it.",
  },
} as const satisfies Record<string, NamedNumber>;

export type CheckThresholds = Readonly<Record<keyof typeof CHECK_THRESHOLDS, number>>;
