/** What a clip's source states about how it is played. A stated setting beats a guess. */
export interface ClipSettings {
  readonly loops?: boolean;
  /** Whether the game moves the character by the root bone. */
  readonly rootMotion?: boolean;
  /** The clip is played as a difference on top of another. */
  readonly additive?: boolean;
  /** Its frames are separate poses for a pose asset, and are not played in order. */
  readonly poseSource?: boolean;
}

/** Where Unreal takes a bone's translation from when it plays a clip. */
export type TranslationRetargeting =
  'animation' | 'skeleton' | 'animation-scaled' | 'animation-relative' | 'orient-and-scale';
