"""Check Takes from the packages on disk, so that a whole project is checked without loading it."""

from __future__ import annotations

from .. import manifest
from ..core import client
from ..editor import content
from ..editor.content import Asset
from ..errors import CoreLost, EndsRun, Skipped, TakeForgeError
from .core_tool import CoreTool
from .tool import Plan

LABEL = "Scan Project"


class Scan(CoreTool):
    def __init__(self) -> None:
        super().__init__(manifest.find("check"), {})
        self.label = LABEL
        self._dirty = content.dirty_packages()
        # Why each of these packages had to be loaded.
        self.unreadable: dict[str, str] = {}

    def remark(self) -> str:
        return f"Loaded {len(self.unreadable)} whose packages could not be read." if self.unreadable else ""

    def plan_asset(self, asset: Asset) -> Plan:
        file = content.package_file(asset.package)
        is_unsaved = asset.is_loaded() if self._dirty is None else asset.package in self._dirty
        if is_unsaved or not (file and file.is_file()):
            return super().plan_asset(asset)
        try:
            with self._in_python_terms():
                [clip] = client.post("/editor/file", {"tool": "check", "path": str(file)})["clips"]
        except (Skipped, CoreLost, EndsRun):
            raise
        except TakeForgeError as error:
            # The editor reads what the core cannot, such as a package of a newer engine.
            plan = super().plan_asset(asset)
            self.unreadable[asset.package] = str(error)
            plan.lines.append(f"It was loaded, as its package could not be read. {error}")
            return plan
        plan = Plan("")
        self._record(plan, clip["report"], clip["description"])
        return plan
