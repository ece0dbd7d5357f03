"""`unreal.TakeForgeLibrary`. It is a plain class, because a ufunction cannot return `(False, reason)`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import unreal

from . import report
from .core.take import Json
from .editor import content, host
from .errors import explain
from .run import Item, Run
from .tools.check import Check
from .tools.foot_lock import FootLock
from .tools.retarget import Retarget
from .tools.sync_ik import SyncIkBones
from .tools.tool import Tool


class TakeForgeLibrary:
    """Every call is synchronous, asks no question and raises nothing for a bad asset or a lost core."""

    @staticmethod
    def sync_ik_bones(
        seq: unreal.AnimSequence,
        include_hands: bool = True,
        *,
        only_parked: bool = False,
        dry_run: bool = False,
        rules: object = None,
    ) -> tuple[bool, str]:
        """Bakes each IK bone onto its driver, as one undo step. Returns (True, "") or (False, reason).

        `rules` replaces the mannequin's: a list of rules, {"version": 1, "rules": [...]}, or a file's path.
        """
        item = _on_take(
            SyncIkBones, seq, dry_run, include_hands=include_hands, only_parked=only_parked, rules=rules
        )
        return not item.reason, item.reason

    @staticmethod
    def sync_ik_bones_in_folder(
        path: str | Iterable[str],
        include_hands: bool = True,
        *,
        only_parked: bool = False,
        dry_run: bool = False,
        rules: object = None,
        save: bool = False,
    ) -> Json:
        """Syncs every take under a content folder, or several, as one undo step. Returns the report.

        `save` works in batches that check out, save and unload, and that cannot be undone.
        """
        return _on_folder(
            SyncIkBones,
            path,
            dry_run,
            save,
            include_hands=include_hands,
            only_parked=only_parked,
            rules=rules,
        )

    @staticmethod
    def foot_lock(
        seq: unreal.AnimSequence, *, stretch: bool = False, bone_map: object = None
    ) -> tuple[unreal.AnimSequence | None, str]:
        """Holds planted feet still in a `_FootLock` copy. Returns (the copy, "") or (None, reason)."""
        return _created(_on_take(FootLock, seq, stretch=stretch, bone_map=bone_map, always_copies=True))

    @staticmethod
    def retarget(
        seq: unreal.AnimSequence,
        target_skeleton: unreal.Skeleton,
        *,
        foot_lock: bool = True,
        sync_ik_bones: bool = True,
        root_motion: str = "keep",
        bone_map: object = None,
    ) -> tuple[unreal.AnimSequence | None, str]:
        """Makes the take anew on another skeleton. Returns (the new take, "") or (None, reason).

        `root_motion` is "keep", "extract" (from the hips to the root bone) or "remove".
        """
        settings = {"foot_lock": foot_lock, "sync_ik_bones": sync_ik_bones, "root_motion": root_motion}
        return _created(
            _on_take(Retarget, seq, target_skeleton=target_skeleton, bone_map=bone_map, **settings)
        )

    @staticmethod
    def check(seq: unreal.AnimSequence, *, ignore: Iterable[str] = (), bone_map: object = None) -> Json:
        """Returns the findings. `ok` is False if one is an error, or if `error` says why there are none."""
        item = _on_take(Check, seq, ignore=ignore, bone_map=bone_map)
        found = item.plan.report or {"findings": [], "skipped": []}
        return {"ok": item.plan.status in ("clean", "warnings"), "error": item.reason or None, **found}


def _created(item: Item) -> tuple[unreal.AnimSequence | None, str]:
    return (item.result.load(), "") if item.result else (None, item.reason)


def _on_take(tool: type[Tool], sequence: unreal.AnimSequence, dry_run: bool = False, **settings: Any) -> Item:
    try:
        run = Run(tool(**settings), [content.Asset.of(sequence)], shows_progress=False)
        run.execute(preview=dry_run)
        with host.optional("log its report"):
            report.log(run)
        return run.items[0]
    except Exception as error:
        unreal.log_warning(f"TakeForge {tool.label}: {explain(error)}")
        return Item(content.Asset(""), reason=explain(error))


def _on_folder(
    tool: type[Tool], path: str | Iterable[str], dry_run: bool, save: bool, **settings: Any
) -> Json:
    try:
        folders = path if isinstance(path, Iterable) and not isinstance(path, str) else [path]
        run = Run(tool(**settings), content.takes_among(content.assets_under(folders)))
        run.execute(preview=bool(dry_run), in_batches=save)
        return report.publish(run)
    except Exception as error:
        unreal.log_warning(f"TakeForge {tool.label}: {explain(error)}")
        return report.of_refusal(tool, explain(error))
