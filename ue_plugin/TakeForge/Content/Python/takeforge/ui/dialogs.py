# No `from __future__ import annotations`: the engine is not known to accept it on a ufunction.
from functools import cache
from typing import Optional

import unreal

from ..editor import host

TITLE = "TakeForge"


def tell(text: str) -> None:
    unreal.EditorDialog.show_message(TITLE, text, unreal.AppMsgType.OK)


def confirm(text: str) -> bool:
    answer = unreal.EditorDialog.show_message(TITLE, text, unreal.AppMsgType.YES_NO)
    return answer == unreal.AppReturnType.YES


def ask(text: str) -> Optional[bool]:
    """None is Cancel, which is also what an unattended editor answers."""
    answers = unreal.AppReturnType
    answer = unreal.EditorDialog.show_message(TITLE, text, unreal.AppMsgType.YES_NO_CANCEL, answers.CANCEL)
    return True if answer == answers.YES else False if answer == answers.NO else None


def edit(title: str, settings: unreal.Object) -> bool:
    """Shows the object's properties. False is Cancel."""
    options = []
    with host.optional("hide the dialog's object name and search box"):
        options = [
            unreal.EditorDialogLibraryObjectDetailsViewOptions(show_object_name=False, allow_search=False)
        ]
    return unreal.EditorDialog.show_object_details_view(title, settings, *options)


class Toasts:
    # How many have run to their end.
    finished = 0


def has_toasts() -> bool:
    return hasattr(getattr(unreal, "EditorUtilityTask", None), "get_task_title_override")


def notify(text: str) -> None:
    """A toast from 5.4 on, and a dialog before that."""
    with host.optional("show a notification"):
        if has_toasts():
            toast = _toast_class()()
            toast.set_editor_property("text", text)
            unreal.get_editor_subsystem(unreal.EditorUtilitySubsystem).register_and_execute_task(toast)
            return
    tell(text)


@cache
def _toast_class() -> type:
    """Python has no call for a toast, but a task shows one, with its title."""

    @unreal.uclass()
    class TakeForgeToast(unreal.EditorUtilityTask):
        text = unreal.uproperty(str)

        @unreal.ufunction(override=True)
        def get_task_title_override(self) -> str:
            return self.get_editor_property("text")

        @unreal.ufunction(override=True)
        def receive_begin_execution(self) -> None:
            # Until a task finishes, the whole editor counts as unattended and dialogs answer themselves.
            try:
                self.finish_executing_task()
            except TypeError:
                self.finish_executing_task(True)  # 5.7 added the argument.
            Toasts.finished += 1

    return TakeForgeToast
