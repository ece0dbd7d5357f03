"""Runs the tests named on the command line, or all of them, and closes with one line of counts."""

import sys
import unittest

loader = unittest.defaultTestLoader
suite = loader.loadTestsFromNames(sys.argv[1:]) if sys.argv[1:] else loader.discover(".")
result = unittest.TextTestRunner().run(suite)
for test, reason in result.skipped:
    print(f"Skipped {test.id()}: {reason}.", file=sys.stderr)
# A test counts once, however many of its subtests fail.
failed = len({getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors})
skipped = len(result.skipped)
print(f"python: {max(0, result.testsRun - failed - skipped)} passed, {failed} failed, {skipped} skipped")
sys.exit(0 if result.wasSuccessful() and result.testsRun else 1)
