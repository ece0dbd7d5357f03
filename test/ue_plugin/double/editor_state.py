"""The hidden side of the `unreal` double: what a test sets up, and what it then looks at."""

import functools
import os
import shutil
import weakref
from collections import Counter
from fractions import Fraction
from pathlib import Path


class EditorCrash(BaseException):
    """A call that takes the real editor down, or hangs it. The plugin cannot catch this."""


class Editor:
    def __init__(self):
        self.menus = {}
        self.shutdown_callbacks = []
        self.delegates = weakref.WeakSet()
        self.validators = []
        # Those that the project has from the start, as below.
        self.installed = {}
        # For the importers, which use it even where the plugin is to find none.
        self.node = os.environ.get("DOUBLE_NODE") or os.environ.get("TAKEFORGE_NODE") or shutil.which("node")
        self.reset()

    def reset(self, project=""):
        self.project = str(project)
        self.command_line = "Game.uproject"
        self.is_playing = False
        self.frame = 0
        self.uses_interchange = False
        # What Interchange has still to do for each asset that it has announced.
        self.unfinished_imports = []
        self.default_rate = Fraction(30)
        # The rates that the project allows a new sequence. None allows all.
        self.supported_rates = None
        # The folders that a commandlet has scanned.
        self.scanned = set()
        self.plugins = dict(self.installed)  # name: folder
        self.assets = {}  # package: object
        self.loaded = set()
        self.dirty = set()
        self.saved = []
        self.unloaded = []
        self.most_loaded = 0
        self.calls = Counter()
        # Call name: function. It runs first, and whatever it returns other than None is the call's result.
        self.hooks = {}
        self.undo_stack = []
        self.transaction = None
        self.depth = 0
        self.log = []
        # The lines of the log that would outlive a crash.
        self.flushed = 0
        self.warnings = []
        self.selected_assets = []
        self.selected_folders = []
        # For each dialog in turn: an answer, values for a panel, or a function giving one.
        self.answers = []
        self.dialogs = []
        self.details_options = None
        self.toasts = []
        self.tasks = []
        self.progress = []
        self.cancel_when = lambda: False
        self.tickers = []
        self.urls = []
        # Package: overrides of its SourceControlState. None turns source control off.
        self.depot = None
        self.checked_out = []

    def begin(self, label):
        if self.depth == 0:
            self.transaction = (label, {})
        self.depth += 1

    def end(self):
        self.depth -= 1
        if self.depth == 0:
            if self.transaction and self.transaction[1]:
                self.undo_stack.append(self.transaction)
            self.transaction = None

    def write_package(self, asset):
        """Into a folder that a test has made. The double has no package writer, so no tool can read it."""
        file = Path(self.project, "Content", asset._package.removeprefix("/Game/") + ".uasset")
        if file.parent.is_dir() and not file.exists():
            file.write_text("saved by the double")

    def undo(self):
        for sequence, state in self.undo_stack.pop()[1].items():
            sequence._restore(state)

    def answer(self, default):
        """While a task is unfinished, the editor counts as unattended."""
        if "-run=" in self.command_line or self.tasks:
            return default
        if not self.answers:
            raise EditorCrash(f"nobody answers the dialog {self.dialogs[-1]}")
        answer = self.answers.pop(0)
        return answer() if callable(answer) else answer

    def tick(self, seconds=1.0, is_modal=False):
        """Under a modal dialog Slate ticks, but the engine's frame does not advance."""
        self.frame += not is_modal
        for task in list(self.tasks):
            self.toasts.append(str(task.get_task_title_override()))
            task.receive_begin_execution()
        for ticker in list(self.tickers):
            ticker(seconds)


editor = Editor()


def watched(function):
    """Counts the calls, and lets a test step in."""

    @functools.wraps(function)
    def call(*args, **keywords):
        editor.calls[function.__name__] += 1
        hook = editor.hooks.get(function.__name__)
        result = hook(*args, **keywords) if hook else None
        return function(*args, **keywords) if result is None else result

    return call
