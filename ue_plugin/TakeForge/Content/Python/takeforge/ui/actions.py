"""What happens when a tool's entry is clicked."""

from __future__ import annotations

from collections.abc import Sequence

from .. import report
from ..core.take import Json
from ..editor.content import Asset
from ..manifest import Declaration
from ..run import BATCH_SIZE, Run
from ..tools.core_tool import CoreTool
from . import dialogs, fields, panel

# Above this many takes, batches are offered.
MOST_TAKES_AT_ONCE = 500

_PREVIEW = fields.Field(
    "preview", "Preview", "Count what would change, and ask before changing it.", "switch", False
)


def open_panel(tool: Declaration, takes: Sequence[Asset]) -> None:
    own = fields.for_tool(tool)
    shown = [*own, _PREVIEW] if tool.mode == "in-place" else own
    title = f"{tool.label}: {takes[0].name if len(takes) == 1 else f'{len(takes)} takes'}"
    values = panel.show(tool.id, title, shown) if shown else {}
    if values is not None:
        _run(tool, takes, fields.to_keywords(tool, own, values), values.get(_PREVIEW.name, False))


def run_with_defaults(tool: Declaration, takes: Sequence[Asset]) -> None:
    if any(spec.get("required") for spec in tool.options.values()):
        open_panel(tool, takes)
    else:
        _run(tool, takes, {}, wants_preview=False)


def _run(tool: Declaration, takes: Sequence[Asset], keywords: Json, wants_preview: bool) -> None:
    run = Run(CoreTool(tool, keywords), takes)
    in_batches = len(takes) > MOST_TAKES_AT_ONCE and dialogs.ask(_batch_offer(tool, len(takes)))
    if in_batches is None:
        return
    if wants_preview:
        run.execute(preview=True, in_batches=in_batches)
        summary = report.describe(run, tool)["summary"]
        can_apply = run.pending() and not run.stopped_at
        if not (can_apply and dialogs.confirm(f"{summary}\n\nNothing has changed yet. Apply?")):
            report.publish(run, tool)
            if not can_apply:
                dialogs.tell(summary)
            return
    run.execute(in_batches=in_batches, ask=dialogs.ask)
    outcome = report.publish(run, tool)
    # What the user must act on should not fade away.
    needs_attention = outcome["error"] or any(item.reason or item.plan.warnings for item in run.items)
    (dialogs.tell if needs_attention else dialogs.notify)(outcome["summary"])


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
