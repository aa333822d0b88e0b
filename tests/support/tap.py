"""Runs the unittest cases of a Python test file and reports them as TAP."""

import os
import sys
import unittest
from pathlib import Path

SOURCE = Path(os.environ.get("A3D_SOURCE", Path(__file__).resolve().parents[2]))


def shared_data():
    """The folder of real collision files. Skips the test if it is absent."""
    folder = SOURCE.parent / "shared" / "data"
    if not folder.is_dir():
        raise unittest.SkipTest("the real collision files are not at ../shared/data")
    return folder


class TapResult(unittest.TestResult):
    count = 0

    def report(self, test, verdict, directive="", detail=""):
        self.count += 1
        for line in detail.splitlines():
            print("#", line)
        print(f"{verdict} {self.count} - {test.id().removeprefix('__main__.')}{directive}", flush=True)

    def addSuccess(self, test):
        self.report(test, "ok")

    def addSkip(self, test, reason):
        self.report(test, "ok", f" # SKIP {reason}")

    def addError(self, test, err):
        super().addError(test, err)
        self.report(test, "not ok", detail=self.errors[-1][1])

    addFailure = addError

    def addSubTest(self, test, subtest, err):
        if err:
            self.addError(subtest, err)


def main():
    """Call at the end of the file. An argument runs only the tests whose name holds it."""
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{part}*" for part in sys.argv[1:]] or None
    result = TapResult()
    loader.loadTestsFromModule(sys.modules["__main__"]).run(result)
    print(f"1..{result.count}")
    sys.exit(0 if result.count and result.wasSuccessful() else 1)
