from __future__ import annotations


class TakeForgeError(Exception):
    """A fault that is not a bug. The message gives the user the cause and the way out."""


class Skipped(TakeForgeError):
    """The take is sound, but not one for this tool to change."""


class Excluded(Skipped):
    """The team has said that no run is to take it, so that needs nobody's attention."""


class Refused(TakeForgeError):
    """The core refused a request."""

    def __init__(self, message: str, code: str = "", field: str = "") -> None:
        super().__init__(message)
        self.code = code
        # The part of the request that is at fault, if one is.
        self.field = field


class EndsRun(TakeForgeError):
    """Every take would fail alike, so there is no point in trying another."""


class WrongOption(EndsRun):
    pass


class CoreLost(TakeForgeError):
    """The core gave no answer."""


class CoreUnavailable(CoreLost, EndsRun):
    """The core cannot be started."""


def explain(error: Exception) -> str:
    """One line for the user, whoever raised the error."""
    return str(error) if isinstance(error, TakeForgeError) else f"{type(error).__name__}: {error}"
