"""Shows fields in the editor's own details dialog. Their values are remembered for each user and project."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Callable

import unreal

from ..core.take import Json
from ..editor import host
from ..manifest import snake_case
from . import dialogs
from .fields import Field

_PLAIN_TYPES = {"switch": bool, "number": float, "text": str, "choice": str}


def show(name: str, title: str, fields: Sequence[Field]) -> Json | None:
    """As `edit`, from the values that this user chose last."""
    panels = _recall()
    values = edit(name, title, fields, panels.get(name, {}))
    if values is None:
        return None
    panels[name] = {
        key: value.get_path_name() if isinstance(value, unreal.Object) else value
        for key, value in values.items()
    }
    with host.optional("remember the settings"):
        _file().parent.mkdir(parents=True, exist_ok=True)
        _file().write_bytes(json.dumps({"version": 1, "panels": panels}, indent=2).encode())
    return values


def edit(
    name: str,
    title: str,
    fields: Sequence[Field],
    first: Json,
    ask: Callable[[str, unreal.Object], bool] = dialogs.edit,
) -> Json | None:
    """The chosen values, or None if the user cancelled."""
    panel_class, drop_downs = _declare_panel(name, tuple(fields))
    panel = panel_class()
    for field in fields:
        value = _first_value(field, first.get(field.name))
        panel.set_editor_property(_property(field), drop_downs.get(field.name, {}).get(value, value))
    if not ask(title, panel):
        return None
    values = {field.name: panel.get_editor_property(_property(field)) for field in fields}
    for key, members in drop_downs.items():
        values[key] = next(choice for choice, member in members.items() if member == values[key])
    return values


@cache
def _declare_panel(name: str, fields: Sequence[Field]) -> tuple[type, dict[str, dict[str, Any]]]:
    """The panel's class, and for each drop-down its enum's members by choice."""
    prefix = f"TakeForge{_pascal_case(name)}"
    properties, drop_downs = {}, {}
    for field in fields:
        kind, tip = _PLAIN_TYPES.get(field.kind, unreal.Skeleton), field.tip
        if field.kind == "choice":
            tip += f" One of: {', '.join(filter(None, field.choices))}."
            # If the engine will not make the enum, the choice is typed.
            with host.optional(f"make a drop-down for {field.label}"):
                kind, drop_downs[field.name] = _declare_enum(prefix + _pascal_case(field.name), field.choices)
        meta = {"Category": field.category, "DisplayName": field.label, "ToolTip": tip}
        properties[_property(field)] = unreal.uproperty(kind, meta=meta)
    return unreal.uclass()(type(f"{prefix}Settings", (unreal.Object,), properties)), drop_downs


def _declare_enum(name: str, choices: Sequence[str]) -> tuple[type, dict[str, Any]]:
    values = {
        f"CHOICE_{at}": unreal.uvalue(at, meta={"DisplayName": choice or "(not set)"})
        for at, choice in enumerate(choices)
    }
    enum = unreal.uenum()(type(name, (unreal.EnumBase,), dict(values)))
    return enum, {choice: getattr(enum, member) for choice, member in zip(choices, values)}


def _property(field: Field) -> str:
    """Every engine object has a name of its own, and methods that a property must not hide."""
    return (
        f"{field.name}_option" if field.name == "name" or hasattr(unreal.Object, field.name) else field.name
    )


def _pascal_case(name: str) -> str:
    return snake_case(name).title().replace("_", "")


def _first_value(field: Field, remembered: object) -> Any:
    if field.kind == "skeleton":
        skeleton = unreal.load_asset(remembered) if isinstance(remembered, str) else None
        return skeleton if isinstance(skeleton, unreal.Skeleton) else None
    fits = remembered in field.choices if field.choices else isinstance(remembered, _PLAIN_TYPES[field.kind])
    return remembered if fits else field.default


def _recall() -> dict[str, Json]:
    """A missing or damaged file means the defaults."""
    with suppress(Exception):
        return {name: dict(values) for name, values in json.loads(_file().read_bytes())["panels"].items()}
    return {}


def _file() -> Path:
    return host.saved_folder() / "Config" / "TakeForge.json"
