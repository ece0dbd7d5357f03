"""Repairs the takes that the command line names, checks them out and saves them, with no window:

UnrealEditor-Cmd MyGame.uproject -run=pythonscript "-script=takeforge_repair.py" "-TakeForgeClips=Game/Run"
"""

from takeforge import headless

headless.main()
