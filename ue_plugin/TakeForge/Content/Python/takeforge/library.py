"""`unreal.TakeForgeLibrary`. It is a plain class, because a ufunction cannot return `(False, reason)`."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from typing import Any, Callable

import unreal

from . import calls, manifest
from .core.take import Json
from .manifest import Declaration

_RETURNS = {
    "in-place": 'It is one undo step. Returns (True, "") or (False, reason).',
    "copy": 'Returns (the new take, "") or (None, reason).',
    "none": "Returns the report, with `ok` and `error` added.",
}


class TakeForgeLibrary:
    """Each tool has a call on a take, such as `sync_ik`, and one on folders, such as `sync_ik_in_folder`.

    `add_tool_calls` makes them. Those written here keep the arguments and results of the first release.
    """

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
        keywords = {"include_hands": bool(include_hands), "only_parked": bool(only_parked), "rules": rules}
        return calls.outcome(calls.on_take("sync-ik", seq, keywords, dry_run), "in-place")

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
        keywords = {"include_hands": bool(include_hands), "only_parked": bool(only_parked), "rules": rules}
        return calls.on_folder("sync-ik", path, keywords, dry_run, save)

    @staticmethod
    def foot_lock(
        seq: unreal.AnimSequence, *, stretch: bool = False, bone_map: object = None, **options: Any
    ) -> tuple[unreal.AnimSequence | None, str]:
        """Holds planted feet still in a `_FootLock` copy. Returns (the copy, "") or (None, reason)."""
        keywords = {"stretch": bool(stretch), "bone_map": bone_map, **options}
        return calls.outcome(calls.on_take("foot-lock", seq, keywords), "copy")

    @staticmethod
    def retarget(
        seq: unreal.AnimSequence,
        target_skeleton: unreal.Skeleton,
        *,
        foot_lock: bool = True,
        sync_ik_bones: bool = True,
        root_motion: str = "keep",
        bone_map: object = None,
        **options: Any,
    ) -> tuple[unreal.AnimSequence | None, str]:
        """Makes the take anew on another skeleton. Returns (the new take, "") or (None, reason).

        `root_motion` is "keep", "extract" (from the hips to the root bone) or "remove".
        """
        then = [step for step, is_on in (("foot-lock", foot_lock), ("sync-ik", sync_ik_bones)) if is_on]
        keywords = {"target_skeleton": target_skeleton, "then": then, "root_motion": root_motion}
        return calls.outcome(
            calls.on_take("retarget", seq, {**keywords, "bone_map": bone_map, **options}), "copy"
        )

    @staticmethod
    def check(
        seq: unreal.AnimSequence, *, ignore: Iterable[str] = (), bone_map: object = None, **options: Any
    ) -> Json:
        """Returns the findings. `ok` is False if one is an error, or if `error` says why there are none."""
        item = calls.on_take("check", seq, {"ignore": ignore, "bone_map": bone_map, **options})
        found = {"findings": [], "skipped": [], **calls.outcome(item, "none")}
        return {**found, "ok": found["ok"] and item.plan.status != "errors"}


def add_tool_calls() -> None:
    for tool in manifest.declarations().values():
        name = manifest.snake_case(tool.id)
        for call_name, call in ((name, _take_call(tool)), (f"{name}_in_folder", _folder_call(tool))):
            call = getattr(TakeForgeLibrary, call_name, call)
            call.__name__ = call_name
            _spell_out_options(call, tool)
            setattr(TakeForgeLibrary, call_name, staticmethod(call))


def _take_call(tool: Declaration) -> Callable[..., Any]:
    def edit(seq: unreal.AnimSequence, *, dry_run: bool = False, **options: Any) -> Any:
        return calls.outcome(calls.on_take(tool.id, seq, options, dry_run), tool.mode)

    def read_or_copy(seq: unreal.AnimSequence, **options: Any) -> Any:
        return calls.outcome(calls.on_take(tool.id, seq, options), tool.mode)

    call = edit if tool.mode == "in-place" else read_or_copy
    call.__doc__ = f"{tool.summary} {_RETURNS[tool.mode]}"
    return call


def _folder_call(tool: Declaration) -> Callable[..., Any]:
    def call(path: str | Iterable[str], *, dry_run: bool = False, save: bool = False, **options: Any) -> Json:
        return calls.on_folder(tool.id, path, options, dry_run, save)

    call.__doc__ = (
        f"{tool.summary} It runs on every take under a content folder, and returns the run's report."
    )
    return call


def _spell_out_options(call: Any, tool: Declaration) -> None:
    """Makes `help()` show the tool's keywords in place of `**options`."""
    signature = inspect.signature(call)
    if "options" not in signature.parameters:
        return
    written = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    added = [
        inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=spec.get("default"))
        for keyword, spec in tool.options.items()
        if keyword not in signature.parameters
    ]
    call.__signature__ = signature.replace(parameters=written + added)
    call.__doc__ += "\n\n" + "\n".join(f"{keyword}: {spec['help']}" for keyword, spec in tool.options.items())
