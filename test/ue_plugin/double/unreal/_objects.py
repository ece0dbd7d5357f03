import enum

from editor_state import EditorCrash, editor


class _Enum(enum.Enum):
    pass


def _expect(value, kind):
    if not isinstance(value, kind):
        raise TypeError(f"Cannot nativize '{type(value).__name__}' as {kind}")
    return value


def _key(name):
    return str(_expect(name, (str, Name))).lower()


class Name:
    """Equal to text in any case, but with a hash of its own, so that sets and dicts miss."""

    def __init__(self, value="None"):
        self._text = str(value)

    def __str__(self):
        return self._text

    def __eq__(self, other):
        return self._text.lower() == str(other).lower()

    def __hash__(self):
        return hash(("Name", self._text.lower()))


class Text:
    def __init__(self, value=""):
        self._text = value

    def __str__(self):
        return self._text


class Vector:
    __slots__ = ("x", "y", "z")

    def __init__(self, x=0.0, y=0.0, z=0.0):
        self.x, self.y, self.z = float(x), float(y), float(z)


class Quat:
    __slots__ = ("w", "x", "y", "z")

    def __init__(self, x=0.0, y=0.0, z=0.0, w=0.0):
        self.x, self.y, self.z, self.w = float(x), float(y), float(z), float(w)


class Transform:
    __slots__ = ("rotation", "scale3d", "translation")


class FrameRate:
    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator=0, denominator=1):
        self.numerator, self.denominator = _expect(numerator, int), _expect(denominator, int)


class FrameNumber:
    __slots__ = ("value",)

    def __init__(self, value=0):
        self.value = _expect(value, int)


class _Property:
    def __init__(self, kind):
        self.kind = kind


class _EnumValue:
    def __init__(self, number, meta):
        self.number, self.meta = number, meta


class Object:
    # Name: first value. These are not attributes.
    _editor_properties = {}
    _package = "/Engine/Transient"

    def __init__(self, outer=None, name="None"):
        self._values = dict(self._editor_properties)

    def __setattr__(self, name, value):
        if not name.startswith("_"):
            raise AttributeError(f"'{type(self).__name__}' has no writable attribute '{name}'")
        super().__setattr__(name, value)

    def get_editor_property(self, name):
        if name not in self._values:
            raise Exception(f"Failed to find property '{name}'")
        return self._values[name]

    def set_editor_property(self, name, value, notify_mode=None):
        self.get_editor_property(name)
        declared = getattr(type(self), name, None)
        if isinstance(declared, _Property) and not (value is None and issubclass(declared.kind, Object)):
            _expect(value, declared.kind)
        self._values[name] = value

    def get_name(self):
        return self._package.rpartition("/")[2]

    def get_path_name(self):
        return f"{self._package}.{self.get_name()}"

    def get_outermost(self):
        return Package._at(self._package)

    def modify(self, always_mark_dirty=True):
        editor.dirty.add(self._package)
        return editor.transaction is not None

    @classmethod
    def _at(cls, package):
        made = cls()
        made._package = package
        return made


class Package(Object):
    def get_name(self):
        return self._package


class BlueprintFunctionLibrary(Object):
    pass


def uclass():
    def declare(cls):
        assert issubclass(cls, Object)
        fields = {name: value.kind for name, value in vars(cls).items() if isinstance(value, _Property)}
        cls._editor_properties = {name: None if issubclass(k, Object) else k() for name, k in fields.items()}
        for name, value in vars(cls).items():
            if getattr(value, "_overrides", False) and not hasattr(cls.__mro__[1], name):
                raise Exception(f"Method '{name}' was set to 'override', but no method was found to override")
        return cls

    return declare


class EnumBase:
    pass


def uenum():
    def declare(cls):
        assert issubclass(cls, EnumBase)
        for name, value in list(vars(cls).items()):
            if isinstance(value, _EnumValue):
                member = cls()
                member._label = value.meta["DisplayName"]
                setattr(cls, name, member)
        return cls

    return declare


def uvalue(val, meta=None):
    return _EnumValue(_expect(val, int), meta)


def uproperty(type, meta=None, getter=None, setter=None):
    return _Property(type)


def ufunction(
    meta=None, ret=None, params=None, override=None, static=None, pure=None, getter=None, setter=None
):
    def declare(function):
        if override:
            function._overrides = True
        elif len(params or ()) != function.__code__.co_argcount - (0 if static else 1):
            raise Exception(f"Incorrect number of arguments specified for '{function.__name__}'")
        return staticmethod(function) if static else function

    return declare


class ScopedEditorTransaction:
    def __init__(self, desc):
        self._label = desc

    def __enter__(self):
        editor.begin(self._label)
        return self

    def __exit__(self, type, value, traceback):
        editor.end()
        return False

    def cancel(self):
        raise EditorCrash("cancel() reverts nothing, and drops the undo record of every open transaction")


def is_editor():
    return "-game" not in editor.command_line.split()


def get_default_object(type):
    return type()


def get_editor_subsystem(subsystem):
    if not is_editor():
        raise EditorCrash("a game has no editor subsystems")
    return subsystem()


def register_python_shutdown_callback(callable):
    editor.shutdown_callbacks.append(callable)
    return callable


def log(arg):
    editor.log.append(str(arg))


def log_flush():
    editor.flushed = len(editor.log)


def log_warning(arg):
    editor.warnings.append(str(arg))
