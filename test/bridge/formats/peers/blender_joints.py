"""Runs inside Blender. Reads or writes each file of a job list, and reports where Blender has the joints."""

import json
import math
import sys

import bpy
from io_anim_bvh import import_bvh

# Blender 3.4 opens a BVH in a mode that Python 3.11 no longer has.
import_bvh.open = lambda path, _mode: open(path, encoding="utf-8")  # noqa: SIM115


def joints(frames, frame_of_time_zero=0):
    """Each bone's head in Blender's world, at each of the frames."""
    scene = bpy.context.scene
    rigs = [rig for rig in scene.objects if rig.type == "ARMATURE"]
    poses = []
    for frame in frames:
        scene.frame_set(frame)
        heads = {bone.name: list(rig.matrix_world @ bone.head) for rig in rigs for bone in rig.pose.bones}
        poses.append({"frame": frame - frame_of_time_zero, "joints": heads})
    return poses


def read(path):
    if path.endswith(".bvh"):
        bpy.ops.import_anim.bvh(filepath=path, axis_forward="Y", axis_up="Z")
    else:
        bpy.ops.import_scene.fbx(filepath=path, anim_offset=0, use_custom_props=False)
    moving = [item.animation_data.action for item in bpy.context.scene.objects if item.animation_data]
    first, last = (round(frame) for frame in moving[0].frame_range) if moving else (0, 0)
    return joints(range(first, last + 1, (last - first) // 12 + 1), 1 if path.endswith(".bvh") else 0)


def build_figure():
    """A lopsided figure, 1.75 m tall, whose every bone is rolled and turns about all three axes."""
    bones = [("hips", None, (0, 0, 0.95), (0, 0, 1.1)), ("spine", "hips", (0, 0, 1.1), (0, 0.02, 1.45))]
    bones.append(("head", "spine", (0, 0.02, 1.5), (0, 0, 1.75)))
    for side, x in (("L", 1), ("R", -1.1)):
        bones += [
            (f"thigh.{side}", "hips", (0.1 * x, 0, 0.92), (0.1 * x, -0.02, 0.5)),
            (f"shin.{side}", f"thigh.{side}", (0.1 * x, -0.02, 0.5), (0.1 * x, 0, 0.08)),
            (f"foot.{side}", f"shin.{side}", (0.1 * x, 0, 0.08), (0.1 * x, -0.15, 0)),
            (f"arm.{side}", "spine", (0.2 * x, 0, 1.42), (0.45 * x, 0, 1.3)),
            (f"hand.{side}", f"arm.{side}", (0.45 * x, 0, 1.3), (0.75 * x, -0.05, 1.2)),
        ]
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    edit_bones = rig.data.edit_bones
    edit_bones.remove(edit_bones[0])
    for index, (name, parent, head, tail) in enumerate(bones):
        bone = edit_bones.new(name)
        bone.head, bone.tail, bone.roll = head, tail, index
        bone.parent = edit_bones[parent] if parent else None
    bpy.ops.object.mode_set(mode="OBJECT")
    for frame in (0, 4, 10):
        for index, bone in enumerate(rig.pose.bones):
            bone.rotation_mode = "XYZ"
            bone.rotation_euler = [0.2 * math.sin(frame + index * axis) for axis in (1, 2, 3)]
            bone.keyframe_insert("rotation_euler", frame=frame)
        rig.pose.bones["hips"].location = (0.03 * frame, 0, 0.1 * frame)
        rig.pose.bones["hips"].keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 10


def add_parked_ik():
    """Gives the figure the mannequin's names for its feet and hands, and IK bones that nothing moves."""
    rig = bpy.context.object
    for bone in rig.data.bones:
        if bone.name.startswith(("foot.", "hand.")):
            bone.name = bone.name.replace(".", "_").lower()
    bpy.ops.object.mode_set(mode="EDIT")
    edit_bones = rig.data.edit_bones
    parents = {"root": None, "ik_foot_l": "root", "ik_foot_r": "root", "ik_hand_gun": "root"}
    parents.update(ik_hand_l="ik_hand_gun", ik_hand_r="ik_hand_gun")
    for index, (name, parent) in enumerate(parents.items()):
        bone = edit_bones.new(name)
        bone.head, bone.tail, bone.roll = (0.1 * index, 0, 0), (0.1 * index, 0.1, 0.1), index
        bone.parent = edit_bones[parent] if parent else None
    edit_bones["hips"].parent = edit_bones["root"]
    bpy.ops.object.mode_set(mode="OBJECT")


def write(path, options):
    build_figure()
    if options.pop("parked", False):
        add_parked_ik()
    poses = joints(range(11))
    if path.endswith(".bvh"):
        bpy.ops.export_anim.bvh(filepath=path, frame_start=0, frame_end=10, **options)
    else:
        bpy.ops.export_scene.fbx(filepath=path, **{"bake_anim_simplify_factor": 0, **options})
    return poses


jobs_path, results_path = sys.argv[-2:]
results = []
with open(jobs_path, encoding="utf-8") as jobs:
    for job in json.load(jobs):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        results.append(write(job["path"], job["write"]) if "write" in job else read(job["path"]))
with open(results_path, "w", encoding="utf-8") as out:
    json.dump(results, out)
