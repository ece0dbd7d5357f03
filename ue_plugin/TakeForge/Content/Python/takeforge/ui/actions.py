"""What happens when a tool's entry is clicked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .. import calls, manifest, report
from ..core.take import Json
from ..editor import browser, host
from ..editor.content import Asset
from ..manifest import Declaration
from ..run import BATCH_SIZE, Run, shortlist
from ..tools.core_tool import CoreTool
from ..tools.source_files import SourceFiles
from . import dialogs, fields, panel

# Above this many takes, batches are offered.
MOST_TAKES_AT_ONCE = 500
# It chooses its repairs itself, so it shows them first.
_FIX = "fix"
_FAULT_LEFT = ("partly-repaired", "unrepaired")

_PREVIEW = fields.Field(
    "preview", "Preview", "Count what would change, and ask before changing it.", "switch", False
)


def open_panel(tool: Declaration, takes: Sequence[Asset]) -> None:
    own = fields.for_tool(tool)
    shown = [*own, replace(_PREVIEW, default=tool.id == _FIX)] if tool.mode == "in-place" else own
    title = f"{tool.label}: {takes[0].name if len(takes) == 1 else f'{len(takes)} takes'}"
    values = panel.show(tool.id, title, shown) if shown else {}
    if values is not None:
        _run(tool, takes, fields.to_keywords(tool, own, values), values.get(_PREVIEW.name, False))


def run_with_defaults(tool: Declaration, takes: Sequence[Asset]) -> None:
    if any(spec.get("required") for spec in tool.options.values()):
        open_panel(tool, takes)
    else:
        _run(tool, takes, {}, wants_preview=tool.id == _FIX)


def scan_project() -> None:
    run, outcome = calls.scan()
    broken = [item.asset for item in run.items if item.plan.status == "errors"]
    if not broken:
        _close(run, outcome["summary"])
        return
    names = shortlist([take.package for take in broken])
    heading = "With errors"
    with host.optional("select the broken takes"):
        browser.select(broken)
        heading += ", and now selected in the Content Browser"
    if dialogs.confirm(f"{outcome['summary']}\n\n{heading}:\n{names}\n\nFix them? A preview comes first."):
        _run(manifest.find(_FIX), broken, {}, wants_preview=True)


def _run(tool: Declaration, takes: Sequence[Asset], keywords: Json, wants_preview: bool) -> None:
    run = Run(CoreTool(tool, keywords), takes)
    in_batches = len(takes) > MOST_TAKES_AT_ONCE and dialogs.ask(_batch_offer(tool, len(takes)))
    if in_batches is None:
        return
    if wants_preview:
        run.execute(preview=True, in_batches=in_batches)
        summary = report.describe(run, tool)["summary"]
        can_apply = run.pending() and not run.stopped_at
        question = f"{summary}\n\n{_list_changes(run)}\n\nNothing has changed yet. Apply?"
        if not (can_apply and dialogs.confirm(question)):
            report.publish(run, tool)
            if not can_apply:
                dialogs.tell(summary)
            return
    run.execute(in_batches=in_batches, ask=dialogs.ask)
    summary = report.publish(run, tool)["summary"]
    # The offer comes first, because dialogs answer themselves while a notification starts.
    sentences = _offer_source_files(run, summary, keywords)
    is_fault_left = any(item.plan.status in _FAULT_LEFT for item in run.items)
    _close(run, " ".join([summary, *sentences]), needs_attention=is_fault_left or len(sentences) > 1)


def _close(run: Run, summary: str, needs_attention: bool = False) -> None:
    """What the user must act on should not fade away."""
    has_trouble = run.error or any(item.has_trouble or item.plan.warnings for item in run.items)
    (dialogs.tell if needs_attention or has_trouble else dialogs.notify)(summary)


def _list_changes(run: Run) -> str:
    """Each take that would change, with the repairs that its report lists."""
    tools, lines = manifest.declarations(), []
    for item in run.pending():
        labels = [tools[each["tool"]].label for each in (item.plan.report or {}).get("repairs", ())]
        lines.append(f"{item.asset.name}: {', '.join(labels)}" if labels else item.asset.name)
    return shortlist(lines)


def _offer_source_files(run: Run, summary: str, keywords: Json) -> list[str]:
    """Returns a sentence on what was repaired, and then the reasons for what was not."""
    sources = SourceFiles(keywords)
    files = sources.find_parked(
        item.plan.parked_source for item in run.items if item.result and item.plan.parked_source
    )
    question = (
        f"{summary}\n\nA reimport would park the bones again, as they are parked in the source files too:\n"
        f"{shortlist([str(file) for file in files])}\n\n"
        "Repair those as well? Each is checked out and written at once. Ctrl+Z does not take that back."
    )
    if not (files and dialogs.confirm(question)):
        return []
    count, reasons = sources.repair(files)
    return [f"Source files repaired: {count} of {len(files)}.", *([shortlist(reasons)] if reasons else [])]


def _batch_offer(tool: Declaration, count: int) -> str:
    if tool.mode == "none":
        batches = "are unloaded as they finish, which clears the undo history"
        at_once = "Every take stays in memory."
    else:
        batches = "are checked out, saved and unloaded as they finish. They cannot be undone"
        at_once = "Nothing is saved, and every take stays in memory."
    return (
        f"{count} takes may not fit in memory at once. Work in batches?\n\n"
        f"Yes: batches of {BATCH_SIZE} {batches}.\nNo: all at once. {at_once}\nCancel: do nothing."
    )
