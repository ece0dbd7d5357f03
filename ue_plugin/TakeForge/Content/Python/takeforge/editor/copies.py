"""Makes new sequences. An asset that exists is never overwritten, and a half-made one is deleted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import unreal

from ..core.take import Track
from ..errors import Skipped, TakeForgeError, explain
from . import content, keys
from .clip import Clip
from .rig import skeleton_of


def free_path(sequence: unreal.AnimSequence, suffix: str) -> str:
    path = f"{content.package_of(sequence)}{suffix}"
    if content.subsystem().does_asset_exist(path):
        raise Skipped(f"{path} exists already. Rename or delete it to make it again.")
    return path


def duplicate(sequence: unreal.AnimSequence, path: str) -> unreal.AnimSequence:
    return _made(content.subsystem().duplicate_loaded_asset(sequence, path), path)


def create(skeleton: unreal.Skeleton, path: str) -> unreal.AnimSequence:
    """An empty sequence of one frame, at the project's frame rate."""
    factory = unreal.AnimSequenceFactory()
    factory.set_editor_property("target_skeleton", skeleton)
    folder, _, name = path.rpartition("/")
    tools = unreal.AssetToolsHelpers.get_asset_tools()
    return _made(tools.create_asset(name, folder, unreal.AnimSequence, factory), path)


def with_tracks(clip: Clip, path: str, label: str, tracks: Sequence[Track]) -> unreal.AnimSequence:
    """A duplicate, with its notifies and curves, that holds these tracks in place of its own."""
    bones = [track.bone for track in tracks]
    with filling(duplicate(clip.sequence, path), label) as sequence:
        copy = Clip(sequence, {skeleton_of(sequence).get_path_name(): clip.rig})
        # The tracks were made from poses with the layers on. Left in, a layer would apply twice.
        for bone in copy.layered_bones() & {bone.lower() for bone in bones}:
            with suppress(Exception):
                unreal.AnimationLibrary.remove_curve(sequence, bone)
        copy.refuse_layers_on(bones)
        if tracks:
            keys.write(copy, label, tracks)
    return sequence


def delete(sequence: unreal.AnimSequence) -> None:
    path = content.package_of(sequence)
    if not content.subsystem().delete_loaded_asset(sequence):
        raise TakeForgeError(f"{path} could not be deleted. Delete it in the Content Browser.")


@contextmanager
def filling(sequence: unreal.AnimSequence, label: str) -> Iterator[unreal.AnimSequence]:
    """A transaction on a new sequence, which is deleted if anything in it fails."""
    try:
        with unreal.ScopedEditorTransaction(label):
            yield sequence
    except Exception as error:
        try:
            delete(sequence)
        except Exception as second_error:
            raise TakeForgeError(f"{explain(error)} {explain(second_error)}") from error
        raise


def _made(sequence: unreal.AnimSequence, path: str) -> unreal.AnimSequence:
    if sequence is None:
        raise TakeForgeError(f"The editor could not create {path}. The Output Log may say why.")
    return sequence
