from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Callable, ClassVar, Literal

import unreal

from ..core import client
from ..core.take import Json
from ..editor.clip import Clip
from ..editor.rig import Rig


@dataclass(frozen=True)
class Setting:
    """A field of a tool's panel. `name` is the keyword that the tool takes."""

    name: str
    label: str
    tip: str
    # A switch's default. None makes the field a skeleton that the user must choose.
    default: bool | None


@dataclass(frozen=True)
class Question:
    """Asked once before a run writes. Yes sets these options of the tool, and No goes on without them."""

    text: str
    options_if_yes: Json


@dataclass
class Plan:
    """What a tool found in one take. Nothing has changed until `apply` is called."""

    status: str
    # The core's report.
    report: Json | None = None
    warnings: list[str] = field(default_factory=list)
    # None if there is nothing to change. It returns the asset that it changed or made.
    apply: Callable[[], unreal.AnimSequence] | None = None


class Tool(ABC):
    """An instance serves one run. Its constructor takes the settings as keywords."""

    name: ClassVar[str]
    label: str
    tip: ClassVar[str]
    settings: ClassVar[Sequence[Setting]] = ()
    # The words for each status that `plan` gives, in the order of the summary.
    statuses: ClassVar[dict[str, str]]
    preview_statuses: ClassVar[dict[str, str]] = {}
    # "edit" changes the take itself, "copy" makes a new asset beside it, and "read" changes nothing.
    effect: Literal["edit", "copy", "read"]
    # How the names of its copies end.
    suffix: ClassVar[str] = ""

    def __init__(self, options: Json) -> None:
        # As the core's route takes them.
        self.options = options
        self.rigs: dict[str, Rig] = {}
        # The folders that the asset registry has been made to scan.
        self.scanned: set[str] = set()
        self._bones: dict[Rig, Json] = {}

    @abstractmethod
    def plan(self, clip: Clip) -> Plan: ...

    def describe(self, report: Json) -> Iterable[str]:
        """The lines of one take's report in the Output Log."""
        return ()

    def question(self, reports: Sequence[Json]) -> Question | None:
        return None

    def totals(self, takes: Sequence[Json]) -> tuple[dict[str, Any], str]:
        """Fields that the tool adds to a run's report, and a sentence that it adds to the summary."""
        return {}, ""

    def bones(self, rig: Rig, **fields: object) -> Json:
        """Which bones the core reads and may write. It is asked once for each skeleton."""
        if rig not in self._bones:
            request = {"skeleton": rig.bones, "options": self.options, **fields}
            self._bones[rig] = client.post(f"/v1/{self.name}/bones", request)
        return self._bones[rig]


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip() for row in rows]
