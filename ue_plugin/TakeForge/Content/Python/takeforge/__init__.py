"""TakeForge in the Unreal editor: it reads takes, calls the core and applies the replies.

`manifest` lists the core's tools, `core` talks to the Node process, `editor` reads and writes assets, `tools`
joins the two, and `run` takes a tool over many takes. `library`, `headless` and `ui` are the ways in, and
`self_test` tries them all. Only `unreal.TakeForgeLibrary` is public.
"""

from __future__ import annotations

from importlib import import_module


def start() -> None:
    """Safe to call again. It loads no asset and starts no process."""
    import unreal

    # With `-game`, the engine runs start-up scripts although it has no editor.
    if not unreal.is_editor():
        return

    from .core import client
    from .editor import host
    from .library import TakeForgeLibrary, add_tool_calls

    setattr(unreal, "TakeForgeLibrary", TakeForgeLibrary)  # noqa: B010
    with host.optional("list its tools"):
        add_tool_calls()
    with host.optional("stop the core when the editor closes"):
        unreal.register_python_shutdown_callback(client.stop)
    # These modules declare engine classes as they are imported, so each may fail by itself.
    with host.optional("add its Blueprint nodes"):
        import_module(".ui.blueprints", __name__)
    with host.optional("add its menus"):
        if not host.is_commandlet():
            import_module(".ui.menus", __name__).register()
    with host.optional("listen for imports"):
        import_module(".ui.on_import", __name__).watcher()
    with host.optional("add its validator"):
        if hasattr(unreal, "EditorValidatorBase"):  # A project may have turned Data Validation off.
            import_module(".ui.validator", __name__).register()
