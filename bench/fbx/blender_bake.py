"""Import, Copy Transforms, bake and export each: `blender -b -P blender_bake.py -- out.fbx in.fbx...`."""

import sys

import bpy

DRIVERS = {
    "ik_foot_l": "foot_l",
    "ik_foot_r": "foot_r",
    "ik_hand_gun": "hand_r",
    "ik_hand_l": "hand_l",
    "ik_hand_r": "hand_r",
}


def bake(source: str, destination: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=source, use_custom_props=False, anim_offset=0)
    rig = next(item for item in bpy.data.objects if item.type == "ARMATURE")
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="POSE")
    for bone in rig.pose.bones:
        bone.bone.select = bone.name in DRIVERS
    for bone, driver in DRIVERS.items():
        constraint = rig.pose.bones[bone].constraints.new("COPY_TRANSFORMS")
        constraint.target, constraint.subtarget = rig, driver
    first, last = (round(frame) for frame in rig.animation_data.action.frame_range)
    bpy.ops.nla.bake(
        frame_start=first,
        frame_end=last,
        visual_keying=True,
        clear_constraints=True,
        use_current_action=True,
        bake_types={"POSE"},
    )
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = first, last
    bpy.ops.export_scene.fbx(
        filepath=destination,
        add_leaf_bones=False,
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
    )


output, *sources = sys.argv[sys.argv.index("--") + 1 :]
for path in sources:
    bake(path, output)
