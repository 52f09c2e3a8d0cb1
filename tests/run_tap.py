"""Run one file of unittest cases and report in TAP, which automake reads."""

import importlib
import signal
import sys
import unittest
from pathlib import Path


class TapResult(unittest.TestResult):
    def report(self, verdict, test, note=""):
        self.count = getattr(self, "count", 0) + 1
        print(f"{verdict} {self.count} {test.id()}{note}", flush=True)

    def report_failure(self, test, error):
        self.report("not ok", test)
        for line in self._exc_info_to_string(error, test).splitlines():
            print(f"# {line}", flush=True)

    def addSuccess(self, test):
        self.report("ok", test)

    def addSkip(self, test, reason):
        self.report("ok", test, f" # SKIP {reason}")

    def addSubTest(self, test, subtest, error):
        if error:
            self.report_failure(subtest, error)

    addError = addFailure = report_failure


if __name__ == "__main__":
    # A background job starts with SIGINT ignored, and the clients under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    result = TapResult()
    module = importlib.import_module(Path(sys.argv[1]).stem)
    unittest.defaultTestLoader.loadTestsFromModule(module).run(result)
    print(f"1..{result.count}")
