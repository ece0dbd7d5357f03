"""Repairs takes after an import or a reimport, if the project's settings ask for that."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

import unreal

from .. import manifest, report, settings
from ..editor import content, host
from ..editor.clip import Clip
from ..editor.content import Asset
from ..editor.ticker import Ticker
from ..manifest import Declaration
from ..run import Run
from ..tools.core_tool import CoreTool
from . import dialogs, panel
from .fields import Field

LABEL = "Repair on Import"
# A batch has ended once the editor has run for this long with no import.
QUIET_SECONDS = 2.0
# An import that blocks the editor makes one long tick, which was not quiet.
_LONGEST_TICK_SECONDS = 0.25
# In case Interchange never says that it is idle.
_LONGEST_WAIT_SECONDS = 120.0

_STEPS = Declaration.parse(
    {
        "id": "repair-on-import",
        "label": LABEL,
        "summary": "Runs the take's steps in takeforge.json.",
        "options": {},
        "output": {"mode": "in-place"},
        "statuses": {"repaired": {"text": "repaired"}, "unchanged": {"text": "unchanged"}},
        "route": "/editor/steps",
    }
)
_FIELDS = (
    Field("repair_on_import", LABEL, "Sync parked IK bones after each import. Nothing is saved.", "switch"),
    Field(
        "use_project_steps",
        "Run the project file's steps",
        'In place of the sync, for takes that a recipe with no "out" in takeforge.json is for.',
        "switch",
    ),
)


class Watcher:
    """Hears the importers. The editor drops the bindings unless Python holds the subsystem and delegates."""

    def __init__(self) -> None:
        self._subsystem = unreal.get_editor_subsystem(unreal.ImportSubsystem)
        self._delegates = (self._subsystem.on_asset_post_import, self._subsystem.on_asset_reimport)
        # Paths, not objects: an asset that Python holds cannot be deleted cleanly.
        self.waiting: dict[str, None] = {}
        # The self-test's, in place of the project's.
        self.forced: settings.Settings | None = None
        self._ticker: Ticker | None = None
        self._quiet_seconds = 0.0
        self._last_handled: tuple[str, str] | None = None

        # The engine counts a callable's arguments, so these are plain functions.
        def after_import(factory: unreal.Object, created_object: unreal.Object) -> None:
            self._hear(created_object)

        def after_reimport(created_object: unreal.Object) -> None:
            self._hear(created_object)

        for delegate, callback in zip(self._delegates, (after_import, after_reimport)):
            delegate.add_callable_unique(callback)

    def repair_waiting(self) -> Run | None:
        """Repairs all that has been imported, as one undo step."""
        packages, self.waiting = self.waiting, {}
        if self._ticker:
            self._ticker.stop()
        chosen = self.forced or (settings.read() if packages else settings.Settings())
        takes = _imported_takes(packages) if chosen.repair_on_import else []
        if not takes:
            return None
        if chosen.use_project_steps:
            tool = CoreTool(_STEPS, {})
        else:
            tool = CoreTool(manifest.find("sync-ik"), {"only_parked": True})
        tool.label = LABEL
        run = Run(tool, takes, shows_progress=not host.is_commandlet())
        run.execute()
        if self.forced or not any(item.result or item.has_trouble for item in run.items):
            return run
        if host.is_commandlet():
            report.log(run, tool.declaration)
        else:
            dialogs.notify(report.publish(run, tool.declaration)["summary"])
        return run

    def wait_for_quiet(self) -> None:
        self._quiet_seconds = 0.0
        if not (self._ticker and self._ticker.is_running):
            self._ticker = Ticker(self._tick)

    def _hear(self, imported: unreal.Object) -> None:
        """It runs inside the importer, so nothing may escape it. `imported` is None after a failure."""
        with host.optional("repair an imported take"):
            if not isinstance(imported, (unreal.AnimSequence, unreal.SkeletalMesh)):
                return
            if not (self.forced or settings.read()).repair_on_import:
                return
            if host.is_commandlet():
                self._repair_at_once(imported)
                return
            self.waiting[content.get_package(imported)] = None
            self.wait_for_quiet()

    def _repair_at_once(self, imported: unreal.Object) -> None:
        """One import may fire both delegates. The second finds the take as the first left it."""

        def state() -> tuple[str, str] | None:
            if not isinstance(imported, unreal.AnimSequence):
                return None
            clip = Clip(imported)
            return content.get_package(imported), clip.read_keys(clip.rig.names).fingerprint

        if self._last_handled is None or self._last_handled != state():
            self.waiting[content.get_package(imported)] = None
            self.repair_waiting()
            self._last_handled = state()

    def _tick(self, seconds: float) -> None:
        with host.optional("repair the imported takes"):
            # An importer's own dialogs tick too.
            if not self._ticker or self._ticker.ticks_in_frame > 1 or Run.is_under_way or host.is_playing():
                return
            self._quiet_seconds += min(seconds, _LONGEST_TICK_SECONDS)
            is_busy = host.is_importing() and self._quiet_seconds < _LONGEST_WAIT_SECONDS
            if self._quiet_seconds >= QUIET_SECONDS and not is_busy:
                self.repair_waiting()


_watcher: Watcher | None = None


def watcher() -> Watcher:
    """Starts to listen, once."""
    global _watcher
    _watcher = _watcher or Watcher()
    return _watcher


@contextmanager
def overridden(is_on: bool) -> Iterator[Watcher]:
    """For the self-test. The project's setting, and the imports that wait, are set aside meanwhile."""
    listener = watcher()
    before = listener.forced, listener.waiting
    listener.forced, listener.waiting = settings.Settings(repair_on_import=is_on), {}
    try:
        yield listener
    finally:
        listener.forced, listener.waiting = before
        if listener.waiting:
            listener.wait_for_quiet()


def open_settings() -> None:
    before = settings.read()
    values = panel.edit("on-import", LABEL, _FIELDS, asdict(before))
    if values is None or values == asdict(before):
        return
    settings.write(settings.Settings(**values))
    state = "on" if values["repair_on_import"] else "off"
    dialogs.notify(f"{LABEL} is {state}. Submit Config/{settings.file().name} to share that with the team.")


def _imported_takes(packages: Iterable[str]) -> list[Asset]:
    """An importer may announce only one asset of a file, so unsaved takes from the same files count too."""
    announced = [asset for asset in map(unreal.load_asset, packages) if asset is not None]
    takes = {content.get_package(each): each for each in announced if isinstance(each, unreal.AnimSequence)}
    folders = {content.get_package(each).rpartition("/")[0] for each in announced}
    files = {content.source_file(each) for each in announced} - {None}
    for package in (content.dirty_packages() or set()) - set(takes):
        other = unreal.load_asset(package) if package.rpartition("/")[0] in folders else None
        if isinstance(other, unreal.AnimSequence) and content.source_file(other) in files:
            takes[package] = other
    return [Asset.wrap(takes[package]) for package in sorted(takes, key=str.lower)]
