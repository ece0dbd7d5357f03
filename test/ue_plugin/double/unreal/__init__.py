"""A strict double of the editor's module, with its silent failures, its undo and its key precision.

It has only names that the real module has: `test_double.py` holds it to the engine's generated stub.
"""

# ruff: noqa: F403
from ._animation import *
from ._clip_data import *
from ._content import *
from ._import import *
from ._objects import *
from ._ui import *
from ._validation import *
