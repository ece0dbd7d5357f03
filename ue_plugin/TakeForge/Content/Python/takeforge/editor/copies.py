"""Makes new sequences. An asset that exists is never overwritten, and a half-made one is deleted."""

from __future__ import annotations

import gc
from contextlib import suppress
from typing import Callable

import unreal

from ..core.edits import Edits
from ..errors import Skipped, TakeForgeError, explain
from . import content, markers, writing
from .clip import Clip
from .rig import get_skeleton


def free_path(path: str, scanned: set[str]) -> str:
    content.scan_once(path.rpartition("/")[0], scanned)
    refuse_existing(path)
    return path


def refuse_existing(path: str) -> None:
    if content.exists(path):
        raise Skipped(f"{path} exists already. Rename or delete it to make it again.")


def duplicate(sequence: unreal.AnimSequence, path: str) -> unreal.AnimSequence:
    return created(content.subsystem().duplicate_loaded_asset(sequence, path), path)


def edited(clip: Clip, path: str, label: str, edits: Edits) -> unreal.AnimSequence:
    """A duplicate with these edits in it. It keeps all else that the original has."""

    def fill(sequence: unreal.AnimSequence) -> None:
        copy = Clip(sequence, {get_skeleton(sequence).get_path_name(): clip.rig})
        # The tracks were made from poses with the layers on. Left in, a layer would apply twice.
        for bone in copy.layered_bones() & {bone.lower() for bone in edits.tracks}:
            with suppress(Exception):
                unreal.AnimationLibrary.remove_curve(sequence, bone)
        copy.refuse_layers_on(edits.tracks)
        writing.write(copy, label, edits, markers.tracks_by_name(sequence) if edits.markers else {})

    return build(lambda: duplicate(clip.sequence, path), label, fill)


def build(
    create: Callable[[], unreal.AnimSequence], label: str, fill: Callable[[unreal.AnimSequence], None]
) -> unreal.AnimSequence:
    """Creates a sequence and fills it in one transaction. If that fails, the sequence is deleted."""
    sequence = create()
    path = content.get_package(sequence)
    try:
        with unreal.ScopedEditorTransaction(label):
            fill(sequence)
        return sequence
    except Exception as error:
        # The error's traceback holds the sequence, so only its kind and its words are kept.
        kind, reason = type(error) if isinstance(error, TakeForgeError) else TakeForgeError, explain(error)
    del sequence
    try:
        delete(path)
    except Exception as error:
        reason = f"{reason} {explain(error)}"
    raise kind(reason)


def delete(path: str) -> None:
    """Drop every reference first: deleting an asset that Python still holds can leave a corrupt package."""
    gc.collect()
    if not content.subsystem().delete_asset(path):
        raise TakeForgeError(f"{path} could not be deleted. Delete it in the Content Browser.")


def created(sequence: unreal.AnimSequence, path: str) -> unreal.AnimSequence:
    if sequence is None:
        raise TakeForgeError(f"The editor could not create {path}. The Output Log may say why.")
    return sequence
