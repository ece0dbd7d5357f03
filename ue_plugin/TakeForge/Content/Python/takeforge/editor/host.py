"""Facts about the editor that we run in."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import unreal

from ..errors import TakeForgeError, explain


def is_commandlet() -> bool:
    return "-run=" in unreal.SystemLibrary.get_command_line().lower()


def refuse_play() -> None:
    """During Play In Editor the asset calls give their failure value, so an asset would seem not to exist."""
    if is_playing():
        raise TakeForgeError(
            "The game is playing in the editor, which blocks changes to assets. Stop it and try again."
        )


def is_playing() -> bool:
    if is_commandlet():
        return False
    with suppress(Exception):
        return unreal.get_editor_subsystem(unreal.LevelEditorSubsystem).is_in_play_in_editor()
    with suppress(Exception):
        return unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_game_world() is not None
    return False


def is_importing() -> bool:
    """Whether Interchange has work in hand. Older engines do not say."""
    with suppress(Exception):
        return unreal.InterchangeManager.get_interchange_manager_scripted().is_interchange_active()
    return False


def engine_version() -> str:
    with optional("read the engine's version"):
        return str(unreal.SystemLibrary.get_engine_version())
    return "unknown"


def project_folder() -> Path:
    return Path(unreal.Paths.convert_relative_path_to_full(unreal.Paths.project_dir()))


def find_file(path: Path) -> Path:
    """A relative path may start at the project. The editor's working folder is the engine's own."""
    return path if path.is_absolute() or os.path.exists(path) else project_folder() / path


def saved_folder() -> Path:
    return Path(unreal.Paths.convert_relative_path_to_full(unreal.Paths.project_saved_dir()))


@contextmanager
def optional(purpose: str) -> Iterator[None]:
    """Logs a failure and goes on. It is for steps that an engine version may lack and the job can spare."""
    try:
        yield
    except Exception as error:
        unreal.log_warning(f"TakeForge could not {purpose}. {explain(error)}")
