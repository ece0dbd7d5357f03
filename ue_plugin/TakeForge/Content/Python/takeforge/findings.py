"""Reads the findings of a `check` report."""

from __future__ import annotations

from collections.abc import Sequence

from . import manifest
from .core.take import Json


def faults(report: Json | None) -> list[Json]:
    """A note is no fault, and nor is what the baseline accepts."""
    found = (report or {}).get("findings", ())
    return [each for each in found if each["severity"] != "note" and not each.get("accepted")]


def errors(report: Json | None) -> list[Json]:
    return [each for each in faults(report) if each["severity"] == "error"]


def repairs(findings: Sequence[Json]) -> list[str]:
    """A finding names its repair by the tool's id, and an animator looks for the menu entry."""
    tools, entries = manifest.declarations(), []
    for finding in (each for each in findings if each.get("repair") in tools):
        if not finding.get("repairOptions"):
            entries.append(tools[finding["repair"]].label)
        else:
            # The tool's own entry would run it with other options.
            entries.append(
                tools["fix"].label + ("" if finding["severity"] == "error" else " with warnings on")
            )
    return list(dict.fromkeys(entries))
