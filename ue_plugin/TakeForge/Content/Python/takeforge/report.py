"""A run's report as a dict (`schemas/stored/editor-report.schema.json`), in words, in the log and on disk."""

from __future__ import annotations

import itertools
import json
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import unreal

from . import manifest, plugin, released
from .core.take import Json
from .editor import host
from .errors import TakeForgeError
from .manifest import Declaration
from .run import Item, Run

_COMMON_STATUSES = {"skipped": "skipped", "failed": "failed", "not-reached": "not reached"}


def describe(run: Run, tool: Declaration) -> Json:
    takes = [describe_take(item) for item in run.items]
    found = Counter(take["status"] for take in takes)
    counts = {status: found[status] for status in _status_words(tool)}
    totals, sentence = released.totals(tool.id, takes)
    return {
        **_head(tool.id),
        "ok": not (counts["failed"] or run.stopped_at),
        "summary": _summarise(run, tool, counts, "" if run.is_preview else sentence),
        "dryRun": run.is_preview,
        "counts": counts,
        "stoppedAt": run.stopped_at,
        "error": run.error,
        "takes": takes,
        **totals,
    }


def describe_refusal(tool_id: str, reason: str) -> Json:
    """For a run that could not begin, perhaps because the manifest is missing."""
    label, statuses = tool_id, _COMMON_STATUSES
    with suppress(TakeForgeError):
        tool = manifest.find(tool_id)
        label, statuses = tool.label, _status_words(tool)
    return {
        **_head(tool_id),
        "ok": False,
        "summary": f"{label}: {reason}",
        "dryRun": False,
        "counts": dict.fromkeys(statuses, 0),
        "stoppedAt": None,
        "error": reason,
        "takes": [],
    }


def log(run: Run, tool: Declaration) -> None:
    words = _status_words(tool, run.is_preview)
    prefix = f"TakeForge {tool.label}{' (preview)' if run.is_preview else ''}"
    for item in run.items:
        if item.plan.status == "not-reached":
            continue
        heading = f"{prefix}: {item.asset.package}: {words[item.plan.status]}"
        if item.reason:
            # An error in the log would set a commandlet's exit status, which is for the script to decide.
            (unreal.log_warning if item.has_trouble else unreal.log)(f"{heading}. {item.reason}")
            continue
        unreal.log(f"{heading}, as {_created(item)}" if _created(item) else heading)
        for line in item.plan.lines:
            unreal.log(f"    {line}")
    for warning in _warnings(run):
        unreal.log_warning(f"{prefix}: {warning}")


def publish(run: Run, tool: Declaration) -> Json:
    """Logs the report and writes it to the project's Saved/TakeForge."""
    report = describe(run, tool)
    with host.optional("log its report"):
        log(run, tool)
    unreal.log(f"TakeForge {report['summary']}")
    with host.optional("write its report"):
        path = _unused_file(tool.id)
        path.write_bytes(json.dumps({**report, "file": str(path)}, indent=2).encode())
        report["file"] = str(path)
        unreal.log(f"TakeForge wrote {path}")
    return report


def _head(tool_id: str) -> Json:
    return {"version": 1, "tool": tool_id, "plugin": plugin.version(), "engine": host.engine_version()}


def _status_words(tool: Declaration, is_preview: bool = False) -> dict[str, str]:
    own = {
        status: words.get("preview", words["text"]) if is_preview else words["text"]
        for status, words in tool.statuses.items()
    }
    return {**own, **_COMMON_STATUSES}


def _created(item: Item) -> str | None:
    return item.result.package if item.result and item.result is not item.asset else None


def _warnings(run: Run) -> list[str]:
    return list(dict.fromkeys(warning for item in run.items for warning in item.plan.warnings))


def describe_take(item: Item) -> Json:
    optional = {
        "reason": item.reason,
        "created": _created(item),
        "warnings": item.plan.warnings,
        "report": item.plan.report,
    }
    take = {"asset": item.asset.package, "status": item.plan.status, "saved": item.is_saved}
    return {**take, **{name: value for name, value in optional.items() if value}}


def _summarise(run: Run, tool: Declaration, counts: dict[str, int], tool_sentence: str) -> str:
    words = _status_words(tool, run.is_preview)
    counted = (
        f"{n} {words[status]}" for status, n in counts.items() if n or status in (*tool.statuses, "failed")
    )
    sentences = [f"{run.tool.label}{' (preview)' if run.is_preview else ''}: {', '.join(counted)}."]
    sentences.append(run.tool.remark())
    if run.stopped_at:
        sentences.append(f"{'Stopped' if run.error else 'Cancelled'} at {run.stopped_at}.")
    reasons = [f"{item.asset.name}: {item.reason}" for item in run.items if item.has_trouble]
    notes = [run.error] if run.error else reasons + _warnings(run)
    sentences += [tool_sentence, "See the Output Log for reasons and warnings." if len(notes) > 1 else ""]
    return " ".join(filter(None, sentences + (notes if len(notes) == 1 else [])))


def _unused_file(tool_id: str) -> Path:
    folder = host.saved_folder() / "TakeForge"
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"{tool_id}-{time.strftime('%Y%m%d-%H%M%S')}"
    paths = (folder / f"{stem}{f'_{n}' if n > 1 else ''}.json" for n in itertools.count(1))
    return next(path for path in paths if not path.exists())
