"""Sync IK Bones as a Blender user would script it: import, Copy Transforms, bake and export.

`blender -b -P blender_bake.py -- <output> <input>...` takes glTF or FBX. Each input overwrites the output.
"""

import sys

import bpy

DRIVERS = {
    "ik_foot_l": "foot_l",
    "ik_foot_r": "foot_r",
    "ik_hand_gun": "hand_r",
    "ik_hand_l": "hand_l",
    "ik_hand_r": "hand_r",
}


def find_rig():
    return next(item for item in bpy.data.objects if item.type == "ARMATURE")


def find_frame_range(action):
    return [round(frame) for frame in action.frame_range]


def bake(rig, actions):
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="POSE")
    for bone in rig.pose.bones:
        bone.bone.select = bone.name in DRIVERS
    for action in actions:
        for bone, driver in DRIVERS.items():
            constraint = rig.pose.bones[bone].constraints.new("COPY_TRANSFORMS")
            constraint.target, constraint.subtarget = rig, driver
        rig.animation_data.action = action
        first, last = find_frame_range(action)
        bpy.ops.nla.bake(
            frame_start=first,
            frame_end=last,
            visual_keying=True,
            clear_constraints=True,
            use_current_action=True,
            bake_types={"POSE"},
        )
    bpy.ops.object.mode_set(mode="OBJECT")


def repair_gltf(source, destination):
    import numpy  # Only here, so that an FBX's time does not include it.

    numpy.bool = bool  # Blender 3.4's importer still uses this removed alias.
    bpy.ops.import_scene.gltf(filepath=source, bone_heuristic="BLENDER")
    bake(find_rig(), list(bpy.data.actions))
    bpy.ops.export_scene.gltf(filepath=destination)


def repair_fbx(source, destination):
    bpy.ops.import_scene.fbx(filepath=source, use_custom_props=False, anim_offset=0)
    rig, scene = find_rig(), bpy.context.scene
    scene.frame_start, scene.frame_end = find_frame_range(rig.animation_data.action)
    bake(rig, [rig.animation_data.action])
    bpy.ops.export_scene.fbx(
        filepath=destination,
        add_leaf_bones=False,
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
    )


output, *sources = sys.argv[sys.argv.index("--") + 1 :]
for path in sources:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    repair = repair_fbx if path.lower().endswith(".fbx") else repair_gltf
    repair(path, output)
