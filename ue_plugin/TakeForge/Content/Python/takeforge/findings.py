"""Reads the findings of a `check` report."""

from __future__ import annotations

from collections.abc import Sequence

from . import manifest
from .core.take import Json
from .manifest import Declaration


def faults(report: Json | None) -> list[Json]:
    """A note is no fault, and nor is what the baseline accepts."""
    found = (report or {}).get("findings", ())
    return [each for each in found if each["severity"] != "note" and not each.get("accepted")]


def errors(report: Json | None) -> list[Json]:
    return [each for each in faults(report) if each["severity"] == "error"]


def repairs(findings: Sequence[Json]) -> list[Declaration]:
    """A finding names its repair by the tool's id, and an animator looks for the menu entry."""
    named = {finding.get("repair") for finding in findings}
    return [tool for tool in manifest.declarations().values() if tool.id in named]
