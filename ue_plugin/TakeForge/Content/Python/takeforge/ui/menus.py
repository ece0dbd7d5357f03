"""What the menus hold."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .. import manifest, self_test
from ..tools.review import LABEL as REVIEW_LABEL
from ..tools.scan import LABEL as SCAN_LABEL
from . import actions, on_import, review, tool_menus
from .tool_menus import FOLDER, MAIN, SEQUENCE, Entry


def register() -> None:
    tool_menus.replace(tool_menus.TITLE, list(_list_entries()))


def _list_entries() -> Iterator[Entry]:
    for tool in manifest.declarations().values():
        yield Entry(MAIN, "Review", tool.label, tool.summary, partial(actions.open_panel, tool))
        for menu in (FOLDER, SEQUENCE):
            yield Entry(menu, "Utilities", tool.label, tool.summary, partial(actions.run_with_defaults, tool))
    tip = "See the takes as the game plays them, in the browser, and repair them from there."
    yield Entry(MAIN, "Review", REVIEW_LABEL, tip, review.open_page)
    tip = "Check every take under Content, from the packages on disk, and offer to fix the broken ones."
    yield Entry(MAIN, "", SCAN_LABEL, tip, actions.scan_project, needs_takes=False)
    tip = "Choose whether takes are repaired after each import and reimport, for the whole project."
    yield Entry(MAIN, "", on_import.LABEL, tip, on_import.open_settings, needs_takes=False)
    tip = "Try every part of the plugin in this engine, in a scratch folder."
    yield Entry(MAIN, "", "Run Self-Test", tip, self_test.run_from_menu, needs_takes=False)
