"""Opens the Review page on some takes, and carries out its Apply for as long as it stays open."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import unreal

from ..core import client
from ..core.take import Json
from ..editor.content import Asset
from ..editor.ticker import Ticker
from ..errors import TakeForgeError, explain
from ..run import Run
from ..tools.review import ApplyOrder, ShowTake

POLL_SECONDS = 0.3
# Ticks in one engine frame that show a modal dialog to be open, rather than just closed.
MODAL_TICKS = 3
_UNDER_A_DIALOG = "A dialog is open in the editor. Close it, then apply again."

_current: _Review | None = None


def open_page(takes: Sequence[Asset]) -> None:
    global _current
    if _current:
        _current.close()
    _current = _Review(takes)


class _Review:
    def __init__(self, takes: Sequence[Asset]) -> None:
        title = takes[0].name if len(takes) == 1 else f"{len(takes)} takes in Unreal"
        opened = client.post("/review/editor", {"title": title})
        self._route = f"/review/editor/{opened['review']}"
        self._assets: dict[str, Asset] = {}
        # The takes that the page wants to have read again, as after an undo here.
        self._stale: set[str] = set()
        self._seconds_idle = 0.0
        self._is_polling = False
        unreal.SystemLibrary.launch_url(opened["url"])
        self._show(takes, shows_progress=True)
        self._ticker = Ticker(self._tick)

    def close(self) -> None:
        if self._ticker.is_running:
            self._ticker.stop()
            self._assets = {}
            with suppress(TakeForgeError):
                client.post(f"{self._route}/close", {})

    def _show(self, takes: Sequence[Asset], shows_progress: bool = False) -> None:
        self._assets.update((take.package, take) for take in takes)
        run = Run(ShowTake(self._route), takes, shows_progress)
        run.execute()
        for item in run.items:
            if item.reason:
                client.post(f"{self._route}/take", {"id": item.asset.package, "error": item.reason})

    def _tick(self, seconds: float) -> None:
        self._seconds_idle += seconds
        ticks_in_frame = self._ticker.ticks_in_frame
        # A progress dialog ticks too, and an order must not land inside another run's undo step.
        if self._seconds_idle < POLL_SECONDS or self._is_polling or Run.is_under_way:
            return
        if 1 < ticks_in_frame < MODAL_TICKS:
            return
        self._seconds_idle, self._is_polling = 0.0, True
        try:
            reply = client.post(f"{self._route}/poll", {})
            for order in reply["orders"]:
                answer = self._carry_out(order) if ticks_in_frame == 1 else {"error": _UNDER_A_DIALOG}
                client.post(f"{self._route}/answer", {"order": order["order"], **answer})
            self._stale.update(reply["resend"])
            if self._stale and ticks_in_frame == 1:
                stale, self._stale = self._stale, set()
                self._show([self._assets[package] for package in sorted(stale) if package in self._assets])
            if not reply["open"]:
                self.close()
        except Exception as error:
            unreal.log_warning(f"TakeForge closed the review. {explain(error)}")
            self.close()
        finally:
            self._is_polling = False

    def _carry_out(self, order: Json) -> Json:
        try:
            run = Run(ApplyOrder(order), [self._assets[order["id"]]], shows_progress=False)
            run.execute()
        except TakeForgeError as error:
            return {"error": explain(error)}
        [item] = run.items
        # Whatever happened, the page is shown what the editor now holds.
        self._show([item.result or item.asset])
        unreal.log(f"TakeForge {order['label']}: {item.asset.package}: {item.reason or 'applied'}")
        if not item.result:
            return {"error": item.reason}
        return {"id": item.result.package, "warnings": item.plan.warnings}
