"""What happens when a tool's entry is clicked."""

from __future__ import annotations

from collections.abc import Sequence

from .. import report
from ..core.take import Json
from ..editor.content import Asset
from ..run import BATCH_SIZE, Run
from ..tools.tool import Setting, Tool
from . import dialogs, panel

# Above this many takes, batches are offered.
MOST_TAKES_AT_ONCE = 500

_PREVIEW = Setting("preview", "Preview", "Count what would change, and ask before changing it.", False)


def open_panel(tool: type[Tool], takes: Sequence[Asset]) -> None:
    settings = [*tool.settings, _PREVIEW] if tool.effect == "edit" else tool.settings
    title = f"{tool.label}: {takes[0].name if len(takes) == 1 else f'{len(takes)} takes'}"
    values = panel.show(tool.name, title, settings) if settings else {}
    if values is not None:
        wants_preview = values.pop(_PREVIEW.name, False)
        _run(tool, takes, values, wants_preview)


def run_with_defaults(tool: type[Tool], takes: Sequence[Asset]) -> None:
    if any(setting.default is None for setting in tool.settings):
        open_panel(tool, takes)
    else:
        _run(tool, takes, {}, wants_preview=False)


def _run(tool: type[Tool], takes: Sequence[Asset], settings: Json, wants_preview: bool) -> None:
    run = Run(tool(**settings), takes)
    in_batches = len(takes) > MOST_TAKES_AT_ONCE and dialogs.ask(_batch_offer(tool, len(takes)))
    if in_batches is None:
        return
    if wants_preview:
        run.execute(preview=True, in_batches=in_batches)
        summary = report.of(run)["summary"]
        can_apply = run.pending() and not run.stopped_at
        if not (can_apply and dialogs.confirm(f"{summary}\n\nNothing has changed yet. Apply?")):
            report.publish(run)
            if not can_apply:
                dialogs.tell(summary)
            return
    run.execute(in_batches=in_batches, ask=lambda question: dialogs.ask(question.text))
    outcome = report.publish(run)
    # What the user must act on should not fade away.
    needs_attention = outcome["error"] or any(item.reason or item.plan.warnings for item in run.items)
    (dialogs.tell if needs_attention else dialogs.notify)(outcome["summary"])


def _batch_offer(tool: type[Tool], count: int) -> str:
    if tool.effect == "read":
        batches = "are unloaded as they finish, which clears the undo history"
        at_once = "Every take stays in memory."
    else:
        batches = "are checked out, saved and unloaded as they finish. They cannot be undone"
        at_once = "Nothing is saved, and every take stays in memory."
    return (
        f"{count} takes may not fit in memory at once. Work in batches?\n\n"
        f"Yes: batches of {BATCH_SIZE} {batches}.\nNo: all at once. {at_once}\nCancel: do nothing."
    )
