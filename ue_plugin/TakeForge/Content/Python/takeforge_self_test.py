"""Runs the self-test with no window. The exit status is not 0 if a step fails:

UnrealEditor-Cmd MyGame.uproject -run=pythonscript "-script=takeforge_self_test.py" -unattended -stdout
"""

from takeforge import self_test

self_test.main()
