"""The fields of a tool's panel, made from its options, and the keywords that their values stand for."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .. import manifest, released
from ..core.take import Json
from ..manifest import Declaration, snake_case

# An option with more choices than this is typed as a list, rather than shown as a switch for each.
MOST_SWITCHES = 6


@dataclass(frozen=True)
class Field:
    # Its property, and its key in the saved settings.
    name: str
    label: str
    tip: str
    # "switch", "number", "text", "choice" or "skeleton".
    kind: str
    default: Any = None
    choices: tuple[str, ...] = ()
    category: str = "TakeForge"
    # The option that it sets, and the choice or the named number within that.
    keyword: str = ""
    part: str = ""


def for_tool(tool: Declaration) -> list[Field]:
    return [field for keyword, spec in tool.options.items() for field in _for_option(tool, keyword, spec)]


def to_keywords(tool: Declaration, fields: Sequence[Field], values: Json) -> Json:
    """An empty text leaves its option out. Whatever else was typed goes to the core, which checks it."""
    keywords: Json = {}
    for field in fields:
        value, option_type = values[field.name], tool.options[field.keyword]["type"]
        if option_type == "choices" and field.part:
            keywords.setdefault(field.keyword, []).extend([field.part] if value else [])
        elif option_type == "choices":
            keywords[field.keyword] = value.replace(",", " ").split()
        elif field.kind == "number":
            # A default that is sent counts as the user's own choice. The panel may have rounded it.
            if not math.isclose(value, field.default, rel_tol=1e-6):
                (keywords.setdefault(field.keyword, {}) if field.part else keywords)[
                    field.part or field.keyword
                ] = value
        elif not isinstance(value, str):
            keywords[field.keyword] = value
        elif text := value.strip().strip('"'):
            keywords[field.keyword] = _as_number(text) if option_type == "number" else text
    return keywords


def _for_option(tool: Declaration, keyword: str, spec: Json) -> Iterator[Field]:
    label, tip, default = spec["label"], spec["help"], spec.get("default")

    def field(kind: str, default: Any, label: str = label, tip: str = tip, part: str = "") -> Field:
        name = f"{keyword}_{snake_case(part)}" if part else keyword
        name = released.PANEL_FIELDS.get((tool.id, name), name)
        category = (
            spec["label"]
            if spec["type"] == "numbers"
            else "Advanced"
            if spec.get("advanced")
            else "TakeForge"
        )
        choices = (*([] if default else [""]), *spec["choices"]) if kind == "choice" else ()
        return Field(name, label, tip, kind, default, choices, category, keyword, part)

    if spec["type"] == "boolean":
        yield field("switch", default)
    elif spec["type"] == "rig":
        yield field("skeleton", None)
    elif spec["type"] == "number":
        # A number field cannot be left empty, so one without a default is typed as text.
        kind, first = ("text", "") if default is None else ("number", float(default))
        yield field(kind, first, f"{label} ({spec['unit']})")
    elif spec["type"] == "numbers":
        for name, number in spec["defaults"].items():
            words = snake_case(name).replace("_", " ").capitalize()
            yield field("number", float(number["value"]), f"{words} ({number['unit']})", number["help"], name)
    elif spec["type"] == "choice":
        yield field("choice", default or "")
    elif spec["type"] == "choices" and len(spec["choices"]) <= MOST_SWITCHES:
        tools = manifest.declarations()
        for choice in spec["choices"]:
            words = tools[choice].label if choice in tools else choice
            yield field("switch", choice in spec["default"], f"{label}: {words}", part=choice)
    elif spec["type"] == "choices":
        yield field("text", ", ".join(spec["default"]), tip=f"{tip} Any of: {', '.join(spec['choices'])}.")
    elif spec["type"] == "document":
        yield field(
            "text", "", tip=f"{tip} The path of a JSON file, which may start at the project's folder."
        )
    else:
        yield field("text", "", tip=f"{tip} For example: {spec['example']}" if "example" in spec else tip)


def _as_number(text: str) -> float | str:
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    return text
