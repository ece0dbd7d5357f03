"""A tool's settings in the editor's own details dialog. They are remembered for each user and project."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import unreal

from ..core.take import Json
from ..editor import host
from ..tools.tool import Setting
from . import dialogs


def show(name: str, title: str, settings: Sequence[Setting]) -> Json | None:
    """The chosen values, or None if the user cancelled."""
    panels = _recall()
    remembered = panels.get(name, {})
    panel = _panel_class(name, tuple(settings))()
    for setting in settings:
        panel.set_editor_property(setting.name, _first_value(setting, remembered.get(setting.name)))
    if not dialogs.edit(title, panel):
        return None
    values = {setting.name: panel.get_editor_property(setting.name) for setting in settings}
    panels[name] = {
        key: value.get_path_name() if isinstance(value, unreal.Object) else value
        for key, value in values.items()
    }
    with host.optional("remember the settings"):
        _file().parent.mkdir(parents=True, exist_ok=True)
        _file().write_bytes(json.dumps({"version": 1, "panels": panels}, indent=2).encode())
    return values


@cache
def _panel_class(name: str, settings: Sequence[Setting]) -> type:
    fields = {
        setting.name: unreal.uproperty(
            unreal.Skeleton if setting.default is None else bool,
            meta={"Category": "TakeForge", "DisplayName": setting.label, "ToolTip": setting.tip},
        )
        for setting in settings
    }
    class_name = f"TakeForge{name.title().replace('-', '')}Settings"
    return unreal.uclass()(type(class_name, (unreal.Object,), fields))


def _first_value(setting: Setting, remembered: object) -> object:
    if setting.default is not None:
        return remembered if isinstance(remembered, bool) else setting.default
    skeleton = unreal.load_asset(remembered) if isinstance(remembered, str) else None
    return skeleton if isinstance(skeleton, unreal.Skeleton) else None


def _recall() -> dict[str, Json]:
    """A missing or damaged file means the defaults."""
    with suppress(Exception):
        return {name: dict(values) for name, values in json.loads(_file().read_bytes())["panels"].items()}
    return {}


def _file() -> Path:
    return host.saved_folder() / "Config" / "TakeForge.json"
