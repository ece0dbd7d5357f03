from __future__ import annotations


class TakeForgeError(Exception):
    """A fault that is not a bug. The message gives the user the cause and the way out."""


class Skipped(TakeForgeError):
    """The take is sound, but not one for this tool to change."""


class CoreLost(TakeForgeError):
    """The core gave no answer."""


class CoreUnavailable(CoreLost):
    """The core cannot be started, so there is no point in trying another take."""


def explain(error: Exception) -> str:
    """One line for the user, whoever raised the error."""
    return str(error) if isinstance(error, TakeForgeError) else f"{type(error).__name__}: {error}"
