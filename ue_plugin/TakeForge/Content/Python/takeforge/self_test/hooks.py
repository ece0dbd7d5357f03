"""The steps in which the engine calls us, or its files do: import, validation and the scan."""

from __future__ import annotations

from contextlib import suppress

import unreal

from .. import findings, plugin
from ..core import client
from ..editor import content, host, keys, source_control
from ..editor.clip import Clip
from ..errors import Skipped
from ..run import Run
from ..tools.scan import Scan
from ..tools.source_files import SourceFiles
from ..ui import on_import
from . import takes
from .scratch import Scratch
from .verdicts import NotChecked, expect


def find_folders(_: Scratch) -> str:
    """This plugin stands in for any that has takes."""
    expect(any(host.project_folder().glob("*.uproject")), "the project's folder holds no .uproject")
    expect(host.saved_folder().is_absolute(), "the folder for reports is not known")
    file = content.package_file("/TakeForge/Take")
    expect(
        file and file.parent.resolve() == (plugin.FOLDER / "Content").resolve(),
        "a plugin's content is elsewhere",
    )
    expect(content.real_folder("/All/Plugins/Group/TakeForge") == "/TakeForge", "plugins are not listed")
    with suppress(Skipped):
        content.refuse_engine_content("/TakeForge/Take")
    return "the project's and a plugin's"


def import_fbx(scratch: Scratch) -> str:
    source, imported = Clip(scratch.load("take")), Clip(_import(scratch, "Imported"))
    scratch.made["imported take"] = content.get_package(imported.sequence)
    expect(
        imported.key_count == source.key_count, f"it has {imported.key_count} keys, not {source.key_count}"
    )
    keys.verify(imported, source.read_keys(source.rig.names).tracks)
    return "the poses that were written"


def repair_on_import(scratch: Scratch) -> str:
    scratch.path("imported take")
    with on_import.overridden(is_on=True) as watcher:
        imported = _import(scratch, "Hooked")
        expect(watcher.waiting or host.is_commandlet(), "the importer fired no delegate")
        expect(not host.is_importing(), "Interchange still says that it is busy")
        watcher.repair_waiting()
    return takes.expect_synced(imported)


def find_source(scratch: Scratch) -> str:
    file = content.source_file(scratch.load("imported take"))
    expect(file and file.is_file(), "the take does not name the file that it came from")
    assert file
    expect(SourceFiles({}).find_parked([file]) == [file], "the file's IK bones do not seem parked")
    return "parked, as the take is"


def validate(scratch: Scratch) -> str:
    if not hasattr(unreal, "EditorValidatorSubsystem"):
        raise NotChecked("the project has turned Data Validation off")
    take = scratch.copy("Validated")

    def is_failed() -> bool:
        validators = unreal.get_editor_subsystem(unreal.EditorValidatorSubsystem)
        _, errors, _ = validators.is_object_valid(take, unreal.DataValidationUsecase.MANUAL)
        return any("ik-parked" in str(error) for error in errors)

    expect(is_failed(), "a parked take was not failed")
    takes.run_tool("sync-ik", take)
    expect(not is_failed(), "a repaired take was failed")
    return "fails a parked take, and passes it once repaired"


def scan(scratch: Scratch) -> str:
    asset = content.Asset.wrap(scratch.copy("Saved"), is_new=True)
    source_control.refuse_locked(asset.package)
    source_control.save(scratch.load("skeleton"))
    source_control.save(asset.load())
    content.mark_clean(asset.load())
    content.unload([asset])
    file = content.package_file(asset.package)
    expect(file and file.is_file(), "the package is not where the plugin looks for it")

    tool = Scan()
    run = Run(tool, content.takes_at([asset.package]))
    run.execute()
    [item] = run.items
    is_parked = any(each["code"] == "ik-parked" for each in findings.errors(item.plan.report))
    expect(is_parked, item.reason or "the scan missed the parked bones")
    if tool.unreadable:
        raise NotChecked(f"the scan has to load this engine's packages. {tool.unreadable[asset.package]}")
    return "read from disk"


def _import(scratch: Scratch, name: str) -> unreal.AnimSequence:
    source, options = Clip(scratch.load("take")), unreal.FbxImportUI()
    for field, value in {
        "automated_import_should_detect_type": False,
        "mesh_type_to_import": unreal.FBXImportType.FBXIT_ANIMATION,
        "import_mesh": False,
        "import_animations": True,
        "skeleton": scratch.load("skeleton"),
    }.items():
        options.set_editor_property(field, value)
    scratch.import_file(
        f"{name}.fbx", client.post_take("/editor/sample", source.read_keys(source.rig.names)), options
    )
    found = content.takes_among(scratch.assets_in(name))
    expect(found, "the importer made no take. The Output Log may say why")
    return found[0].load()
