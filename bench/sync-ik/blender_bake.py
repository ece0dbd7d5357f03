"""Import, Copy Transforms, bake, export: `blender -b -P blender_bake.py -- in.glb out.glb`."""

import sys

import bpy
import numpy

DRIVERS = {
    "ik_foot_l": "foot_l",
    "ik_foot_r": "foot_r",
    "ik_hand_gun": "hand_r",
    "ik_hand_l": "hand_l",
    "ik_hand_r": "hand_r",
}


def bake(source: str, destination: str) -> None:
    numpy.bool = bool  # Blender 3.4's importer still uses this removed alias.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=source, bone_heuristic="BLENDER")
    rig = next(item for item in bpy.data.objects if item.type == "ARMATURE")
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="POSE")
    for bone in rig.pose.bones:
        bone.bone.select = bone.name in DRIVERS

    for action in list(bpy.data.actions):
        for bone, driver in DRIVERS.items():
            constraint = rig.pose.bones[bone].constraints.new("COPY_TRANSFORMS")
            constraint.target, constraint.subtarget = rig, driver
        rig.animation_data.action = action
        first, last = (round(frame) for frame in action.frame_range)
        bpy.ops.nla.bake(
            frame_start=first,
            frame_end=last,
            visual_keying=True,
            clear_constraints=True,
            use_current_action=True,
            bake_types={"POSE"},
        )
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.export_scene.gltf(filepath=destination)


bake(*sys.argv[-2:])
