"""The table of tools. Each row gets a panel, its menu entries, folder runs and reports."""

from __future__ import annotations

from .check import Check
from .foot_lock import FootLock
from .retarget import Retarget
from .sync_ik import SyncIkBones
from .tool import Tool

TOOLS: tuple[type[Tool], ...] = (SyncIkBones, FootLock, Retarget, Check)
