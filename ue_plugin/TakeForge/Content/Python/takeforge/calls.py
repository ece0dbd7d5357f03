"""Runs any tool for a script. Nothing here asks a question, or raises for a bad asset or a lost core."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

import unreal

from . import manifest, report
from .core.take import Json
from .editor import content, host
from .errors import TakeForgeError, explain
from .run import Item, Run
from .tools.core_tool import CoreTool
from .tools.scan import Scan


def on_take(tool_id: str, sequence: unreal.AnimSequence, keywords: Json, dry_run: bool = False) -> Item:
    try:
        tool = CoreTool(manifest.find(tool_id), keywords, always_copies=True)
        run = Run(tool, [content.Asset.wrap(sequence)], shows_progress=False)
        run.execute(preview=bool(dry_run))
        with host.optional("log its report"):
            report.log(run, tool.declaration)
        return run.items[0]
    except Exception as error:
        unreal.log_warning(f"TakeForge {tool_id}: {explain(error)}")
        return Item(content.Asset(""), reason=explain(error))


def on_take_with_json(tool_id: str, sequence: unreal.AnimSequence, keywords_json: str) -> Json:
    """For Blueprints, which have no keywords. A target skeleton is given by its path."""
    try:
        keywords = dict(json.loads(keywords_json.strip() or "{}"))
        for keyword, spec in manifest.find(tool_id).options.items():
            if spec["type"] == "rig" and isinstance(keywords.get(keyword), str):
                keywords[keyword] = unreal.load_asset(keywords[keyword])
    except (TypeError, ValueError) as error:
        return {"ok": False, "error": f"The options must be a JSON object: {error}."}
    except TakeForgeError as error:
        return {"ok": False, "error": explain(error)}
    item = on_take(tool_id, sequence, keywords)
    return _with_verdict(item, report.describe_take(item))


def on_folder(tool_id: str, path: str | Iterable[str], keywords: Json, dry_run: bool, save: bool) -> Json:
    try:
        folders = path if isinstance(path, Iterable) and not isinstance(path, str) else [path]
        tool = CoreTool(manifest.find(tool_id), keywords)
        run = Run(tool, content.takes_among(content.assets_under(folders)))
        run.execute(preview=bool(dry_run), in_batches=save)
        return report.publish(run, tool.declaration)
    except Exception as error:
        unreal.log_warning(f"TakeForge {tool_id}: {explain(error)}")
        return report.describe_refusal(tool_id, explain(error))


def scan() -> tuple[Run, Json]:
    """The run over all of /Game, and its report."""
    tool = Scan()
    run = Run(tool, content.takes_among(content.assets_under(["/Game"])))
    run.execute()
    return run, report.publish(run, tool.declaration)


def outcome(item: Item, mode: str) -> Any:
    """What a call on one take returns, by its tool's output mode."""
    if mode == "in-place":
        return not item.reason, item.reason
    if mode == "copy":
        return (item.result.load(), "") if item.result else (None, item.reason)
    return _with_verdict(item, item.plan.report or {})


def _with_verdict(item: Item, fields: Json) -> Json:
    return {"ok": not item.reason, "error": item.reason or None, **fields}
