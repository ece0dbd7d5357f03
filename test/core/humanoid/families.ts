// Skeletons with the bone names and hierarchies of common rigs, all on one standing figure of our own.
import { IDENTITY } from '../../../core/math/transform.js';
import { GLTF } from '../../support/spaces.js';

/** Metres, Y up, facing +Z, on the left side. A place that is also a role's name says which role is expected. */
const PLACES = {
  root: [0, 0, 0],
  hips: [0, 0.97, 0],
  spine1: [0, 1.05, 0.01],
  spine2: [0, 1.13, 0.02],
  spine3: [0, 1.22, 0.01],
  spine4: [0, 1.3, 0],
  spine5: [0, 1.37, -0.01],
  neck1: [0, 1.5, -0.01],
  neck2: [0, 1.55, 0],
  head: [0, 1.6, 0.01],
  crown: [0, 1.78, 0.01],
  Clavicle: [0.04, 1.45, 0],
  UpperArm: [0.18, 1.44, 0],
  midUpperArm: [0.32, 1.44, 0],
  LowerArm: [0.46, 1.44, 0],
  midLowerArm: [0.59, 1.44, 0],
  Hand: [0.72, 1.44, 0],
  palm: [0.75, 1.44, 0.01],
  Thumb1: [0.74, 1.43, 0.03],
  Thumb2: [0.77, 1.42, 0.06],
  Index1: [0.81, 1.44, 0.03],
  Index2: [0.85, 1.44, 0.03],
  Index3: [0.88, 1.44, 0.03],
  fingertip: [0.9, 1.44, 0.03],
  Middle1: [0.81, 1.44, 0],
  Middle2: [0.85, 1.44, 0],
  Ring1: [0.81, 1.44, -0.015],
  Ring2: [0.85, 1.44, -0.015],
  Little1: [0.81, 1.44, -0.03],
  Little2: [0.84, 1.44, -0.03],
  UpperLeg: [0.1, 0.93, 0],
  midUpperLeg: [0.1, 0.72, 0.005],
  LowerLeg: [0.1, 0.51, 0.01],
  midLowerLeg: [0.1, 0.3, 0.005],
  Foot: [0.1, 0.09, 0],
  Toes: [0.1, 0.02, 0.14],
  toetip: [0.1, 0.02, 0.21],
};

/**
 * Each line is a chain, parents first. `name=place` plays the role of that place, and `name@place` only sits there.
 * A line with `%` is made for both sides, with `sides` in its stead.
 */
export function skeletonOf(sides: string, lines: string) {
  const [skeleton, positions, roles] = [[], [], {}] as [any[], number[][], Record<string, string[]>];
  for (const line of lines.trim().split('\n')) {
    for (const [at, side] of line.includes('%') ? ['left', 'right'].entries() : [[0, ''] as const]) {
      let parent = -1;
      for (const link of line.replaceAll('%', sides.split('|')[at]).split('>')) {
        const [name, mark, place] = link.trim().split(/([=@])/);
        const known = skeleton.findIndex((bone) => bone.name === name);
        if (known < 0) {
          const position = PLACES[place].map((value, axis) => (axis === 0 && at === 1 ? -value : value));
          const translation = position.map((value, axis) => value - (positions[parent]?.[axis] ?? 0));
          skeleton.push({ name, parent, rest: { ...IDENTITY, translation }, kind: 'joint', skin: 0 });
          positions.push(position);
          if (mark === '=')
            (roles[`${/^[A-Z]/.test(place) ? side : ''}${place.replace(/\d/, '')}`] ??= []).push(name);
        }
        parent = known < 0 ? skeleton.length - 1 : known;
      }
    }
  }
  return { space: GLTF, skeleton, roles };
}

const mixamo = (prefix) =>
  skeletonOf(
    'Left|Right',
    `Armature@root > #Hips=hips > #Spine=spine1 > #Spine1=spine3 > #Spine2=spine5 > #Neck=neck1 > #Head=head > #HeadTop_End@crown
    #Spine2 > #%Shoulder=Clavicle > #%Arm=UpperArm > #%ForeArm=LowerArm > #%Hand=Hand
    #%Hand > #%HandIndex1=Index1 > #%HandIndex2=Index2 > #%HandIndex3=Index3 > #%HandIndex4@fingertip
    #%Hand > #%HandThumb1=Thumb1 > #%HandThumb2=Thumb2
    #%Hand > #%HandMiddle1=Middle1
    #%Hand > #%HandPinky1=Little1
    #Hips > #%UpLeg=UpperLeg > #%Leg=LowerLeg > #%Foot=Foot > #%ToeBase=Toes > #%Toe_End@toetip`.replaceAll(
      '#',
      prefix,
    ),
  );

const UNREAL_IK = `root > ik_foot_root@root > ik_foot_%@Foot
    root > ik_hand_root@root > ik_hand_gun@Hand > ik_hand_%@Hand`;

export const FAMILIES = {
  Mixamo: mixamo('mixamorig:'),
  'Mixamo, numbered': mixamo('mixamorig1'),
  'Mixamo, with an underscore': mixamo('mixamorig_'),
  'a character called Target': mixamo('Target_'),
  UE4: skeletonOf(
    'l|r',
    `root=root
    ${UNREAL_IK}
    root > pelvis=hips > spine_01=spine1 > spine_02=spine3 > spine_03=spine5 > neck_01=neck1 > head=head
    spine_03 > clavicle_%=Clavicle > upperarm_%=UpperArm > upperarm_twist_01_%@UpperArm
    upperarm_% > lowerarm_%=LowerArm > lowerarm_twist_01_%@midLowerArm
    lowerarm_% > hand_%=Hand > index_01_%=Index1 > index_02_%=Index2 > index_03_%=Index3
    pelvis > thigh_%=UpperLeg > thigh_twist_01_%@midUpperLeg
    thigh_% > calf_%=LowerLeg > calf_twist_01_%@midLowerLeg
    calf_% > foot_%=Foot > ball_%=Toes`,
  ),
  UE5: skeletonOf(
    'l|r',
    `root=root > pelvis=hips > spine_01=spine1 > spine_02=spine2 > spine_03=spine3 > spine_04=spine4 > spine_05=spine5
    spine_05 > neck_01=neck1 > neck_02=neck2 > head=head
    spine_05 > clavicle_pec_%@Clavicle
    spine_04 > spine_04_latissimus_%@Clavicle
    spine_05 > clavicle_%=Clavicle > clavicle_scap_%@UpperArm
    clavicle_% > upperarm_%=UpperArm > upperarm_correctiveRoot_%@UpperArm > upperarm_bck_%@UpperArm
    upperarm_% > upperarm_twist_02_%@midUpperArm > upperarm_bicep_%@midUpperArm
    upperarm_% > lowerarm_%=LowerArm > lowerarm_correctiveRoot_%@LowerArm > lowerarm_in_%@LowerArm
    lowerarm_% > lowerarm_twist_01_%@midLowerArm
    lowerarm_% > hand_%=Hand > wrist_inner_%@Hand
    hand_% > index_metacarpal_%@palm > index_01_%=Index1 > index_02_%=Index2 > index_03_%=Index3
    hand_% > weapon_%@palm
    pelvis > thigh_%=UpperLeg > thigh_correctiveRoot_%@UpperLeg > thigh_bck_lwr_%@UpperLeg
    thigh_% > calf_%=LowerLeg > calf_correctiveRoot_%@LowerLeg > calf_knee_%@LowerLeg
    calf_% > foot_%=Foot > ankle_fwd_%@Foot
    foot_% > ball_%=Toes
    ${UNREAL_IK}
    root > center_of_mass@root`,
  ),
  Rigify: skeletonOf(
    'L|R',
    `root=root > DEF-spine=hips > DEF-spine.001=spine1 > DEF-spine.002=spine3 > DEF-spine.003=spine5
    DEF-spine.003 > DEF-spine.004=neck1 > DEF-spine.005=neck2 > DEF-spine.006=head
    DEF-spine.003 > DEF-shoulder.%=Clavicle > DEF-upper_arm.%=UpperArm > DEF-upper_arm.%.001@midUpperArm > DEF-forearm.%=LowerArm
    DEF-forearm.% > DEF-forearm.%.001@midLowerArm > DEF-hand.%=Hand > DEF-palm.01.%@palm > DEF-f_index.01.%=Index1
    DEF-spine > ORG-thigh.%@UpperLeg > ORG-shin.%@LowerLeg > ORG-foot.%@Foot > ORG-toe.%@Toes
    DEF-spine > MCH-thigh_ik.%@UpperLeg > MCH-shin_ik.%@LowerLeg
    DEF-spine > DEF-thigh.%=UpperLeg > DEF-thigh.%.001@midUpperLeg > DEF-shin.%=LowerLeg > DEF-shin.%.001@midLowerLeg
    DEF-shin.%.001 > DEF-foot.%=Foot > DEF-toe.%=Toes`,
  ),
  'Rigify, dots stripped': skeletonOf(
    'L|R',
    `DEF-spine=hips > DEF-spine001=spine3 > DEF-spine004=neck1 > DEF-spine006=head
    DEF-spine001 > DEF-upper_arm%=UpperArm > DEF-forearm%=LowerArm > DEF-hand%=Hand
    DEF-spine > DEF-thigh%=UpperLeg > DEF-thigh%001@midUpperLeg > DEF-shin%=LowerLeg > DEF-foot%=Foot`,
  ),
  VRoid: skeletonOf(
    'L|R',
    `Root=root > J_Bip_C_Hips=hips > J_Bip_C_Spine=spine1 > J_Bip_C_Chest=spine3 > J_Bip_C_UpperChest=spine5
    J_Bip_C_UpperChest > J_Bip_C_Neck=neck1 > J_Bip_C_Head=head > J_Adj_%_FaceEye@crown
    J_Bip_C_UpperChest > J_Bip_%_Shoulder=Clavicle > J_Bip_%_UpperArm=UpperArm > J_Bip_%_LowerArm=LowerArm > J_Bip_%_Hand=Hand
    J_Bip_%_Hand > J_Bip_%_Little1=Little1
    J_Bip_C_Hips > J_Bip_%_UpperLeg=UpperLeg > J_Sec_%_SkirtFront@midUpperLeg
    J_Bip_%_UpperLeg > J_Bip_%_LowerLeg=LowerLeg > J_Bip_%_Foot=Foot > J_Bip_%_ToeBase=Toes`,
  ),
  Biovision: skeletonOf(
    'Left|Right',
    `Hips=hips > Chest=spine1 > Chest2=spine4 > Neck=neck1 > Head=head
    Chest2 > %Collar=Clavicle > %Shoulder=UpperArm > %Elbow=LowerArm > %Wrist=Hand
    Hips > %Hip=UpperLeg > %Knee=LowerLeg > %Ankle=Foot > %Toe=Toes`,
  ),
  Acclaim: skeletonOf(
    'l|r',
    `root=hips > lowerback=spine1 > upperback=spine3 > thorax=spine5 > lowerneck=neck1 > upperneck=neck2 > head=head
    thorax > %clavicle=Clavicle > %humerus=UpperArm > %radius=LowerArm > %wrist=Hand > %hand@palm
    root > %hipjoint@hips > %femur=UpperLeg > %tibia=LowerLeg > %foot=Foot > %toes=Toes`,
  ),
  SMPL: skeletonOf(
    'left|right',
    `pelvis=hips > spine1=spine1 > spine2=spine3 > spine3=spine5 > neck=neck1 > head=head
    spine3 > %_collar=Clavicle > %_shoulder=UpperArm > %_elbow=LowerArm > %_wrist=Hand > %_hand@palm
    pelvis > %_hip=UpperLeg > %_knee=LowerLeg > %_ankle=Foot > %_foot=Toes`,
  ),
  '3ds Max Biped': skeletonOf(
    'L|R',
    `Hero@hips > Hero Footsteps@root
    Hero > Hero Pelvis=hips > Hero Spine=spine1 > Hero Spine1=spine4 > Hero Neck=neck1 > Hero Head=head > Hero HeadNub@crown
    Hero Neck > Hero % Clavicle=Clavicle > Hero % UpperArm=UpperArm > Hero % ForeTwist@LowerArm
    Hero % UpperArm > Hero % Forearm=LowerArm > Hero % Hand=Hand > Hero % Finger0=Thumb1 > Hero % Finger01=Thumb2
    Hero % Hand > Hero % Finger1=Index1 > Hero % Finger11=Index2 > Hero % Finger12=Index3 > Hero % Finger1Nub@fingertip
    Hero Spine > Hero % Thigh=UpperLeg > Hero % Calf=LowerLeg > Hero % Foot=Foot > Hero % Toe0=Toes > Hero % Toe0Nub@toetip`,
  ),
  'Character Creator': skeletonOf(
    'L|R',
    `#BoneRoot=root > #Hip=hips > #Waist=spine1 > #Spine01=spine3 > #Spine02=spine5 > #NeckTwist01=neck1 > #NeckTwist02=neck2 > #Head=head
    #Spine02 > #%_Clavicle=Clavicle > #%_Upperarm=UpperArm > #%_Forearm=LowerArm > #%_ElbowShareBone@LowerArm
    #%_Forearm > #%_ForearmTwist01@LowerArm > #%_ForearmTwist02@midLowerArm
    #%_Forearm > #%_Hand=Hand > #%_Mid1=Middle1
    #Hip > #Pelvis@hips > #%_Thigh=UpperLeg > #%_Calf=LowerLeg > #%_KneeShareBone@LowerLeg
    #%_Calf > #%_Foot=Foot > #%_ToeBaseShareBone@Toes
    #%_Foot > #%_ToeBase=Toes > #%_BigToe1@toetip`.replaceAll('#', 'CC_Base_'),
  ),
  'Daz Genesis 8': skeletonOf(
    'l|r',
    `hip=hips > abdomenLower=spine1 > abdomenUpper=spine2 > chestLower=spine3 > chestUpper=spine5 > neckLower=neck1 > neckUpper=neck2 > head=head
    chestUpper > %Collar=Clavicle > %ShldrBend=UpperArm > %ShldrTwist@midUpperArm > %ForearmBend=LowerArm > %ForearmTwist@midLowerArm
    %ForearmTwist > %Hand=Hand > %Carpal1@palm > %Index1=Index1 > %Index2=Index2
    hip > pelvis@hips > %ThighBend=UpperLeg > %ThighTwist@midUpperLeg > %Shin=LowerLeg > %Foot=Foot > %Metatarsals@Foot > %Toe=Toes`,
  ),
  'Rigify, as Blender exports it': skeletonOf(
    'L|R',
    `root=root > DEF-spine=hips > DEF-spine.001=spine1 > DEF-spine.003=spine5 > DEF-spine.004=neck1 > DEF-spine.006=head
    root > torso@hips > hips@hips > ORG-spine@hips > ORG-thigh.%@UpperLeg > ORG-shin.%@LowerLeg > ORG-foot.%@Foot
    ORG-spine > DEF-thigh.%=UpperLeg > DEF-thigh.%.001@midUpperLeg > DEF-shin.%=LowerLeg > DEF-foot.%=Foot > DEF-toe.%=Toes
    torso > chest@spine3 > ORG-spine.003@spine5 > ORG-shoulder.%@Clavicle > DEF-shoulder.%=Clavicle
    ORG-shoulder.% > DEF-upper_arm.%=UpperArm > DEF-forearm.%=LowerArm > DEF-hand.%=Hand
    chest > neck@neck1 > head@head > ORG-spine.006@head > DEF-forehead.%@crown
    root > foot_ik.%@Foot > toe.%@Toes`,
  ),
  'Rigify, deforming bones only': skeletonOf(
    'L|R',
    `DEF-spine=hips > DEF-spine.001=spine1 > DEF-spine.003=spine5 > DEF-spine.004=neck1 > DEF-spine.006=head
    DEF-thigh.%=UpperLeg > DEF-shin.%=LowerLeg > DEF-shin.%.001@midLowerLeg > DEF-foot.%=Foot > DEF-toe.%=Toes
    DEF-shoulder.%=Clavicle
    DEF-upper_arm.%=UpperArm > DEF-forearm.%=LowerArm > DEF-hand.%=Hand
    DEF-forehead.%@crown`,
  ),
  'feet and hands under the root': skeletonOf(
    'L|R',
    `Root=root > Foot.%=Foot > Toes.%=Toes
    Root > Hand.%=Hand > Index1.%=Index1
    Root > Hips=hips > Spine=spine3 > Head=head
    Spine > UpperArm.%=UpperArm > LowerArm.%=LowerArm
    Hips > UpperLeg.%=UpperLeg > LowerLeg.%=LowerLeg`,
  ),
  MikuMikuDance: skeletonOf(
    '左|右',
    `全ての親=root > センター@root > 下半身=hips > 腰キャンセル%@UpperLeg > %足@UpperLeg > %ひざ@LowerLeg > %足首@Foot > %つま先@toetip
    腰キャンセル% > %足D=UpperLeg > %ひざD=LowerLeg > %足首D=Foot > %足先EX=Toes
    センター > 上半身=spine1 > 上半身２=spine4 > 首=neck1 > 頭=head > 頭先@crown
    上半身２ > %肩P@Clavicle > %肩=Clavicle > %肩C@UpperArm > %腕=UpperArm > %腕捩@midUpperArm > %ひじ=LowerArm > %手捩@midLowerArm > %手首=Hand
    %手首 > %親指０=Thumb1 > %親指１=Thumb2
    %手首 > %人指１=Index1 > %人指２=Index2 > %人指３=Index3 > %人指先@fingertip
    %手首 > %小指１=Little1
    全ての親 > %足ＩＫ@Foot > %つま先ＩＫ@toetip`,
  ),
  'MikuMikuDance, from Blender': skeletonOf(
    'L|R',
    `センター=hips > 下半身@hips > 足.%=UpperLeg > ひざ.%=LowerLeg > 足首.%=Foot > つま先.%=Toes
    センター > 上半身=spine1 > 首=neck1 > 頭=head
    上半身 > 肩.%=Clavicle > 腕.%=UpperArm > ひじ.%=LowerArm > 手首.%=Hand > 中指１.%=Middle1`,
  ),
  '3ds Max CAT': skeletonOf(
    'L|R',
    `#Hub001=hips > #Spine1=spine1 > #Spine2=spine3 > #Hub002=spine5 > #Spine=neck1 > #Hub003=head
    #Hub002 > #%ArmCollarbone=Clavicle > #%Arm1=UpperArm > #%Arm21=LowerArm > #%Arm22@midLowerArm > #%ArmPalm=Hand
    #%ArmPalm > #%ArmDigit11=Little1 > #%ArmDigit12=Little2
    #%ArmPalm > #%ArmDigit21=Ring1 > #%ArmDigit22=Ring2
    #%ArmPalm > #%ArmDigit31=Middle1 > #%ArmDigit32=Middle2
    #%ArmPalm > #%ArmDigit41=Index1 > #%ArmDigit42=Index2
    #%ArmPalm > #%ArmDigit51=Thumb1 > #%ArmDigit52=Thumb2
    #Hub001 > #%Leg1=UpperLeg > #%Leg2=LowerLeg > #%LegAnkle=Foot > #%LegDigit11=Toes
    #%LegPlatform@Toes`.replaceAll('#', 'CATRig'),
  ),
  "CAT's Base Human": skeletonOf(
    'L|R',
    `#Pelvis=hips > #Spine1=spine1 > #Ribcage=spine5 > #Neck1=neck1 > #Head=head
    #Ribcage > #%Collarbone=Clavicle > #%Upperarm=UpperArm > #%Forearm=LowerArm > #%Palm=Hand
    #%Palm > #%Digit11=Thumb1 > #%Digit12=Thumb2
    #%Palm > #%Digit21=Index1 > #%Digit22=Index2
    #Pelvis > #%Thigh=UpperLeg > #%Calf=LowerLeg > #%Foot=Foot > #%FootDigit11=Toes`.replaceAll(
      '#',
      'Base Human',
    ),
  ),
  Synty: skeletonOf(
    'L|R',
    `Root=root > Hips=hips > Spine_01=spine1 > Spine_02=spine3 > Spine_03=spine5 > Neck=neck1 > Head=head > Eyes@crown
    Spine_03 > Clavicle_%=Clavicle > Shoulder_%=UpperArm > Elbow_%=LowerArm > Hand_%=Hand
    Hand_% > Thumb_01_%=Thumb1 > Thumb_02_%=Thumb2
    Hand_% > IndexFinger_01_%=Index1 > IndexFinger_02_%=Index2
    Hand_% > Finger_01_%=Middle1 > Finger_02_%=Middle2
    Hips > UpperLeg_%=UpperLeg > LowerLeg_%=LowerLeg > Ankle_%=Foot > Ball_%=Toes > Toes_%@toetip`,
  ),
  'Auto-Rig Pro': skeletonOf(
    'l|r',
    `root=root > root.x=hips > spine_01.x=spine1 > spine_02.x=spine4 > neck.x=neck1 > head.x=head
    spine_02.x > shoulder.%=Clavicle > arm_stretch.%=UpperArm > forearm_stretch.%=LowerArm > hand.%=Hand
    root.x > thigh_stretch.%=UpperLeg > thigh_twist.%@UpperLeg
    thigh_stretch.% > leg_stretch.%=LowerLeg > foot.%=Foot > toes_01.%=Toes`,
  ),
};
