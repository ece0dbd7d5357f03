"""Starts the plugin, runs its self-test, and prints the editor's names that it did and did not reach."""

import ast
import functools
import inspect
import json
import sys
import tempfile
from pathlib import Path

import stage
from stage import MAIN, PLUGIN, editor, unreal

reached = set()


def noted(name, function):
    """Only what the plugin itself calls counts."""

    @functools.wraps(function)
    def call(*arguments, **keywords):
        if sys._getframe(1).f_code.co_filename.startswith(str(PLUGIN)):
            reached.update([name, arguments[1]] if name.endswith("_editor_property") else [name])
        return function(*arguments, **keywords)

    calls.add(name)
    return call


calls, properties, classes = set(), set(), set()
for name, value in list(vars(unreal).items()):
    if inspect.isfunction(value) and value.__module__.startswith("unreal."):
        setattr(unreal, name, noted(name, value))
    elif inspect.isclass(value):
        classes.update(base for base in value.__mro__ if base.__module__.startswith("unreal."))
for cls in classes:
    properties.update(getattr(cls, "_editor_properties", ()))
    for name, member in [each for each in vars(cls).items() if not each[0].startswith("_")]:
        if isinstance(member, staticmethod):
            setattr(cls, name, staticmethod(noted(name, member.__func__)))
        elif isinstance(member, property):
            setattr(cls, name, property(noted(name, member.fget)))
        elif inspect.isfunction(member):
            setattr(cls, name, noted(name, member))

nodes = [node for path in PLUGIN.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
used = {node.attr for node in nodes if isinstance(node, ast.Attribute)} & calls
used |= {node.value for node in nodes if isinstance(node, ast.Constant)} & properties
called = {n.func.attr for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Attribute)}

with tempfile.TemporaryDirectory() as project:
    Path(project, "Game.uproject").write_text("{}")
    editor.reset(project)
    editor.depot, editor.uses_interchange = {}, True
    editor.hooks["query_file_state"] = lambda file, *_: editor.depot.update({file: {"is_new": True}})
    stage.start_plugin()
    stage.click(MAIN, "Run Self-Test")
    stage.close_editor()
outcome = {"used": used, "unreached": used - reached, "undoubled": called - calls - own}
print(json.dumps({"block": editor.log[-1], **{name: sorted(each) for name, each in outcome.items()}}))
