"""A run's report: as a dict (`schemas/editor-report.schema.json`), in words, in the log and on disk."""

from __future__ import annotations

import itertools
import json
import time
from collections import Counter
from pathlib import Path

import unreal

from . import plugin
from .core.take import Json
from .editor import host
from .run import Item, Run
from .tools.tool import Tool

_COMMON_STATUSES = {"skipped": "skipped", "failed": "failed", "not-reached": "not reached"}
# A zero is worth saying for the others.
_SILENT_AT_ZERO = ("kept", "skipped", "not-reached")


def of(run: Run) -> Json:
    takes = [_take_of(item) for item in run.items]
    found = Counter(take["status"] for take in takes)
    counts = {status: found[status] for status in _words_for(type(run.tool))}
    totals, sentence = run.tool.totals(takes)
    return {
        **_head(type(run.tool)),
        "ok": not (counts["failed"] or run.stopped_at),
        "summary": _summary(run, counts, "" if run.is_preview else sentence),
        "dryRun": run.is_preview,
        "counts": counts,
        "stoppedAt": run.stopped_at,
        "error": run.error,
        "takes": takes,
        **totals,
    }


def of_refusal(tool: type[Tool], reason: str) -> Json:
    """For a run that could not begin."""
    return {
        **_head(tool),
        "ok": False,
        "summary": f"{tool.label}: {reason}",
        "dryRun": False,
        "counts": dict.fromkeys(_words_for(tool), 0),
        "stoppedAt": None,
        "error": reason,
        "takes": [],
    }


def log(run: Run) -> None:
    words = _words_for(type(run.tool), run.is_preview)
    prefix = f"TakeForge {run.tool.label}{' (preview)' if run.is_preview else ''}"
    for item in run.items:
        if item.plan.status == "not-reached":
            continue
        heading = f"{prefix}: {item.asset.package}: {words[item.plan.status]}"
        if item.reason:
            # An error in the log would set a commandlet's exit status, which is for the script to decide.
            unreal.log_warning(f"{heading}. {item.reason}")
            continue
        unreal.log(f"{heading}, as {_created(item)}" if _created(item) else heading)
        for line in run.tool.describe(item.plan.report) if item.plan.report else ():
            unreal.log(f"    {line}")
    for warning in _warnings(run):
        unreal.log_warning(f"{prefix}: {warning}")


def publish(run: Run) -> Json:
    """Logs the report and writes it to the project's Saved/TakeForge."""
    report = of(run)
    with host.optional("log its report"):
        log(run)
    unreal.log(f"TakeForge {report['summary']}")
    with host.optional("write its report"):
        path = _unused_file(run.tool.name)
        path.write_bytes(json.dumps({**report, "file": str(path)}, indent=2).encode())
        report["file"] = str(path)
        unreal.log(f"TakeForge wrote {path}")
    return report


def _head(tool: type[Tool]) -> Json:
    return {"version": 1, "tool": tool.name, "plugin": plugin.version(), "engine": host.engine_version()}


def _words_for(tool: type[Tool], is_preview: bool = False) -> dict[str, str]:
    return {**tool.statuses, **(tool.preview_statuses if is_preview else {}), **_COMMON_STATUSES}


def _created(item: Item) -> str | None:
    return item.result.package if item.result and item.result is not item.asset else None


def _warnings(run: Run) -> list[str]:
    return list(dict.fromkeys(warning for item in run.items for warning in item.plan.warnings))


def _take_of(item: Item) -> Json:
    optional = {
        "reason": item.reason,
        "created": _created(item),
        "warnings": item.plan.warnings,
        "report": item.plan.report,
    }
    take = {"asset": item.asset.package, "status": item.plan.status, "saved": item.is_saved}
    return {**take, **{name: value for name, value in optional.items() if value}}


def _summary(run: Run, counts: dict[str, int], tool_sentence: str) -> str:
    words = _words_for(type(run.tool), run.is_preview)
    counted = (f"{n} {words[status]}" for status, n in counts.items() if n or status not in _SILENT_AT_ZERO)
    sentences = [f"{run.tool.label}{' (preview)' if run.is_preview else ''}: {', '.join(counted)}."]
    if run.stopped_at:
        sentences.append(f"{'Stopped' if run.error else 'Cancelled'} at {run.stopped_at}.")
    reasons = [f"{item.asset.name}: {item.reason}" for item in run.items if item.reason]
    notes = [run.error] if run.error else reasons + _warnings(run)
    sentences += [tool_sentence, "See the Output Log for reasons and warnings." if len(notes) > 1 else ""]
    return " ".join(filter(None, sentences + (notes if len(notes) == 1 else [])))


def _unused_file(tool_name: str) -> Path:
    folder = host.saved_folder() / "TakeForge"
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"{tool_name}-{time.strftime('%Y%m%d-%H%M%S')}"
    paths = (folder / f"{stem}{f'_{n}' if n > 1 else ''}.json" for n in itertools.count(1))
    return next(path for path in paths if not path.exists())
