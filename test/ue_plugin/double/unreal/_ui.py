import weakref

from editor_state import editor, watched

from ._content import AssetData
from ._objects import EnumBase, Name, Object, _Enum

AppMsgType = _Enum("AppMsgType", "OK YES_NO YES_NO_CANCEL")
AppReturnType = _Enum("AppReturnType", "NO YES CANCEL OK")


class SystemLibrary:
    @staticmethod
    def get_command_line():
        return editor.command_line

    @staticmethod
    def get_engine_version():
        return "5.5.0-double"

    @staticmethod
    def get_frame_count():
        return editor.frame

    @staticmethod
    def launch_url(url):
        editor.urls.append(url)

    @staticmethod
    @watched
    def execute_console_command(world_context_object, command, specific_player=None):
        if command == "TRANSACTION UNDO":
            editor.undo()


class EditorDialogLibraryObjectDetailsViewOptions:
    __slots__ = ("allow_search", "show_object_name")

    def __init__(
        self,
        show_object_name=True,
        allow_search=True,
        allow_resizing=False,
        min_width=0,
        min_height=0,
        value_column_width_ratio=0.6,
    ):
        self.show_object_name, self.allow_search = show_object_name, allow_search


class EditorDialog:
    @staticmethod
    def show_message(title, message, message_type, default_value=AppReturnType.NO, message_category=None):
        editor.dialogs.append(message)
        return AppReturnType.OK if message_type is AppMsgType.OK else editor.answer(default_value)

    @staticmethod
    def show_object_details_view(title, out_object, options=None):
        """A test sees and picks a drop-down's entry by its label."""
        shown = out_object._values
        editor.dialogs.append(
            (title, {name: getattr(value, "_label", value) for name, value in shown.items()})
        )
        editor.details_options = options or EditorDialogLibraryObjectDetailsViewOptions()
        values = editor.answer(None)
        for name, value in (values or {}).items():
            if isinstance(shown.get(name), EnumBase):
                entries = vars(type(shown[name])).values()
                value = next(entry for entry in entries if getattr(entry, "_label", None) == value)
            out_object.set_editor_property(name, value)
        return values is not None


class ScopedSlowTask:
    def __init__(self, work, desc="", enabled=True):
        self._work, self._can_cancel = work, False

    def __enter__(self):
        return self

    def __exit__(self, type, value, traceback):
        return False

    def make_dialog(self, can_cancel=False, allow_in_pie=False):
        self._can_cancel = can_cancel

    def should_cancel(self):
        return self._can_cancel and editor.cancel_when()

    @watched
    def enter_progress_frame(self, work=1.0, desc=""):
        self._work -= work
        assert self._work >= 0, "Work overflow in slow task"
        editor.progress.append(desc)
        for ticker in list(editor.tickers):
            ticker(1.0)


class EditorUtilityLibrary:
    @staticmethod
    def get_selected_asset_data():
        return [AssetData._of(package) for package in editor.selected_assets]

    @staticmethod
    def get_selected_folder_paths():
        return [f"/All{folder}" for folder in editor.selected_folders]

    @staticmethod
    def get_selected_path_view_folder_paths():
        return []


class EditorUtilityTask(Object):
    def get_task_title_override(self):
        return ""

    def receive_begin_execution(self):
        pass

    def finish_executing_task(self):
        editor.tasks.remove(self)


class EditorUtilitySubsystem:
    def register_and_execute_task(self, new_task, optional_parent_task=None):
        editor.tasks.append(new_task)


def register_slate_post_tick_callback(callable):
    editor.tickers.append(callable)
    return callable


def unregister_slate_post_tick_callback(handle):
    editor.tickers.remove(handle)


class ContentBrowserFolderContext:
    __slots__ = ("selected_package_paths",)


class ContentBrowserAssetContextMenuContext:
    __slots__ = ("selected_assets",)


class ToolMenuContext:
    _objects = ()

    def find_by_class(self, class_):
        return next((each for each in self._objects if isinstance(each, class_)), None)


class ToolMenuEntryScript(Object):
    def init_entry(self, owner_name, menu, section, name, label="", tool_tip=""):
        self._owner, self._label = owner_name, label

    def execute(self, context):
        pass


class ToolMenu:
    """`_items` lists (owner, label, a submenu or a weak reference to an entry)."""

    __slots__ = ("_items", "menu_name")

    def add_sub_menu(self, owner, section_name, name, label, tool_tip=""):
        menu = ToolMenus().extend_menu(f"{self.menu_name}.{name}")
        self._items.append((owner, label, menu))
        return menu

    def add_menu_entry_object(self, object):
        self._items.append((object._owner, object._label, weakref.ref(object)))


class ToolMenus:
    @staticmethod
    @watched
    def get():
        return ToolMenus()

    def extend_menu(self, name):
        if name not in editor.menus:
            editor.menus[name] = menu = ToolMenu()
            menu.menu_name, menu._items = Name(name), []
        return editor.menus[name]

    def unregister_owner_by_name(self, owner_name):
        for menu in editor.menus.values():
            menu._items = [item for item in menu._items if item[0] != owner_name]

    def refresh_all_widgets(self):
        pass
