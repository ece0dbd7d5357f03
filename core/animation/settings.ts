/** What a clip's source states about how it is played. A stated setting beats a guess. */
export interface ClipSettings {
  /** Unreal's Loop box is off by default, on most cycles too, so a package states only `true`. */
  readonly loops?: boolean;
  /** Whether the game moves the character by the root bone. */
  readonly rootMotion?: boolean;
  /** The game holds the root bone still, so its travel is not seen even with root motion off. */
  readonly rootLocked?: boolean;
  /** The clip is played as a difference on top of another. */
  readonly additive?: boolean;
  /** Its frames are separate poses for a pose asset, and are not played in order. */
  readonly poseSource?: boolean;
  /** The factor on its speed in the game. The clip's times are not scaled by it. */
  readonly rateScale?: number;
  /** The length that the source states, which need not be a whole number of frames. */
  readonly statedSeconds?: number;
  /** Bones that the source animates and the skeleton lacks. Their tracks are not in the clip. */
  readonly unknownBones?: readonly string[];
}

/** Where Unreal takes a bone's translation from when it plays a clip. */
export type TranslationRetargeting =
  'animation' | 'skeleton' | 'animation-scaled' | 'animation-relative' | 'orient-and-scale';
