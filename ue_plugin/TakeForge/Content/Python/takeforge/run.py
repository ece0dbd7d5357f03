"""Takes one tool over many takes: plan them all, then apply the plans as one undo step."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Callable, ClassVar

import unreal

from .core.take import Json
from .editor import content, host, progress, source_control, writing
from .editor.content import Asset
from .errors import EndsRun, Excluded, Skipped, TakeForgeError, explain
from .tools.tool import Plan, Tool

# Takes that are in memory at once in a run that saves.
BATCH_SIZE = 100

# Details that one question lists.
_MOST_DETAILS = 8

# True for yes, False for no, None to cancel.
Ask = Callable[[str], "bool | None"]


@dataclass
class Item:
    """One take, and what has become of it."""

    asset: Asset
    plan: Plan = field(default_factory=lambda: Plan("not-reached"))
    # True until the take is known to need nothing more.
    is_pending: bool = True
    reason: str = ""
    is_excluded: bool = False
    # The take, or its copy, once the plan is applied.
    result: Asset | None = None
    is_saved: bool = False

    @property
    def has_trouble(self) -> bool:
        """It failed or was skipped, and not because the team excludes it."""
        return bool(self.reason) and not self.is_excluded

    def give_up(self, error: Exception) -> None:
        self.plan = Plan("skipped" if isinstance(error, Skipped) else "failed")
        self.reason, self.is_excluded = explain(error), isinstance(error, Excluded)
        self.is_pending = False


class Run:
    is_under_way: ClassVar[bool] = False

    def __init__(self, tool: Tool, assets: Sequence[Asset], shows_progress: bool = True) -> None:
        self.tool = tool
        tool.has_several_takes = len(assets) > 1
        self.items = [Item(asset) for asset in assets]
        self.is_preview = False
        # The first take that was not done, if the run was cut short.
        self.stopped_at: str | None = None
        # Why, unless the user cancelled.
        self.error: str | None = None
        self._shows_progress = shows_progress
        self._ask: Ask | None = None

    def pending(self) -> list[Item]:
        return [item for item in self.items if item.is_pending]

    def execute(self, preview: bool = False, in_batches: bool = False, ask: Ask | None = None) -> None:
        """Batches save what they change and unload what they loaded, so they cannot be undone.

        After a preview, a second call plans the takes that need a change afresh and applies those plans.
        """
        if self.tool.mode != "none":
            host.refuse_play()
        self.is_preview, self._ask = preview, ask
        Run.is_under_way = True
        try:
            self._work_through(self.pending(), in_batches)
        finally:
            Run.is_under_way = False
        if not preview:
            for item in self.pending():
                item.plan = Plan("not-reached")

    def _work_through(self, items: Sequence[Item], in_batches: bool) -> None:
        size = BATCH_SIZE if in_batches else max(1, len(items))
        for first in range(0, len(items), size):
            batch = items[first : first + size]
            count = f" ({first + 1} to {first + len(batch)} of {len(items)})" if len(items) > size else ""
            self._each(batch, f"Reading{count}", self._plan)
            if not self.is_preview:
                self._settle_question(batch)
                self._apply_all([item for item in batch if item.is_pending], f"Writing{count}")
            if in_batches:
                self._save_and_unload(batch)
            if self.stopped_at:
                break

    def _each(self, items: Sequence[Item], doing: str, step: Callable[[Item], None]) -> None:
        if self.stopped_at:
            return
        with progress.dialog(f"{self.tool.label}. {doing}", len(items), self._shows_progress) as begin:
            for item in items:
                if not begin(item.asset.name):
                    self.stopped_at = item.asset.package
                    return
                try:
                    step(item)
                except Exception as error:
                    item.give_up(error)
                    if isinstance(error, EndsRun):
                        self.stopped_at, self.error = item.asset.package, item.reason
                        return

    def _plan(self, item: Item) -> None:
        if self.tool.mode != "none":
            content.refuse_engine_content(item.asset.package)
        if self.tool.suffix and item.asset.name.endswith(self.tool.suffix) and self.tool.has_several_takes:
            raise Skipped(f"The take is a result of {self.tool.label} already.")
        item.plan = self.tool.plan_asset(item.asset)
        item.is_pending = item.plan.apply is not None
        # Each query is a round trip to the server, so only takes that would change are asked about.
        if item.is_pending and self.tool.mode == "in-place":
            source_control.refuse_locked(item.asset.package)

    def _settle_question(self, batch: Sequence[Item]) -> None:
        changing = [item for item in batch if item.is_pending]
        if not self._ask or self.stopped_at:
            return
        raised = [item.plan.confirmation for item in changing if item.plan.confirmation]
        if not raised:
            return
        answer, self._ask = self._ask(_word_question(raised)), None
        if answer is None:
            self.stopped_at = changing[0].asset.package
        elif answer:
            self.tool.options.update(raised[0]["optionsIfYes"])
        # Whatever the answer, a plan from before a dialog may be stale.
        self._each(changing, "Reading", self._plan)

    def _apply_all(self, items: Sequence[Item], doing: str) -> None:
        if not items or self.stopped_at:
            return
        dirty = content.dirty_packages()

        def apply(item: Item) -> None:
            assert item.plan.apply
            try:
                sequence = item.plan.apply()
            except writing.Restored:
                if dirty is not None and item.asset.package not in dirty:
                    content.mark_clean(item.asset.load())
                raise
            item.result = item.asset if self.tool.mode == "in-place" else Asset.wrap(sequence, is_new=True)
            item.is_pending, item.plan.apply = False, None

        # A new asset cannot be undone, and deleting a failed one would break an open transaction.
        is_undoable = self.tool.mode == "in-place"
        with unreal.ScopedEditorTransaction(self.tool.label) if is_undoable else nullcontext():
            self._each(items, doing, apply)

    def _save_and_unload(self, batch: Sequence[Item]) -> None:
        for item in batch:
            # A plan holds its sequence, and the editor cannot unload what Python holds.
            item.plan.apply = None
            try:
                if item.result:
                    source_control.save(item.result.load())
                    item.is_saved = True
            except Exception as error:
                item.give_up(TakeForgeError(f"The change is made but not saved. {explain(error)}"))
        content.unload([asset for item in batch for asset in (item.asset, item.result) if asset])


def shortlist(details: Sequence[str]) -> str:
    """One on each line, and no more than a dialog holds."""
    rest = len(details) - _MOST_DETAILS
    return "\n".join([*details[:_MOST_DETAILS], *([f"and {rest} more"] if rest > 0 else [])])


def _word_question(confirmations: Sequence[Json]) -> str:
    first, listed = confirmations[0], shortlist([each["detail"] for each in confirmations])
    return f"{first['question']}\n\n{listed}\n\nYes: {first['yes']}\nNo: {first['no']}\nCancel: stop here."
