"""The editor runs this file at start-up."""

import takeforge

takeforge.start()
