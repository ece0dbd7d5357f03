# The real module exists only inside the editor. The tests check our use of it against a strict double.
from typing import Any

def __getattr__(name: str) -> Any: ...
