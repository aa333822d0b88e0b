#!/usr/bin/python3
"""Runs the Pawn tests on a real open.mp server, and reports them as TAP.

OMP_SERVER names the server's folder, which is only copied. It needs qawno/include with open.mp's includes;
tests of streamer objects also need plugins/streamer.so and streamer.inc. PAWNCC names the compiler.

A test is up to three files in this folder:

  NAME.pwn   A gamemode that includes <check> and ends with Finish(). Including <streamer> loads that.
  NAME.json  Keys for config.json, in which $DATA stands for ../shared/data. The key "test" is the runner's:
               "filterscripts"        names in filterscripts/, loaded at the start
               "spare_filterscripts"  the same, only compiled
               "files"                {path in the server's folder: path from this one}
               "expected_errors"      parts of [Error] lines that do not fail the test
               "streamer"             true or false, to overrule the include
  NAME.py    With run(lab), takes over: several servers, a separate daemon, kill -9. See lab.py.

Every server must exit with status 0, log no other error, and leave no process behind.
"""

import argparse
import functools
import importlib.util
import os
import shutil
import sys
import tempfile
import traceback
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
from lab import HERE, SOURCE, Failure, Lab, run  # noqa: E402

LOG_LINES_SHOWN = 60


class Templates:
    """The copies of the server that each test's own is copied from."""

    def __init__(self, folder, server, archive):
        self.folder, self.server, self.archive = folder, server, archive

    @functools.cache
    def plain(self):
        unwanted = shutil.ignore_patterns("config.json", "server.cfg", "log.txt", "*.amx", "a3d.*")
        return shutil.copytree(self.server, self.folder / "plain", ignore=unwanted)

    @functools.cache
    def installed(self):
        folder = shutil.copytree(self.plain(), self.folder / "installed")
        if self.archive:
            run("tar", "-xf", self.archive, "-C", folder)
        else:
            run(SOURCE / "dev", "install", folder)
        return folder


def find_tests():
    scripts = {path.stem for path in HERE.glob("*.pwn")}
    drivers = {path.stem for path in HERE.glob("*.py") if "\ndef run(lab)" in path.read_text()}
    return sorted(scripts | drivers)


def perform(lab):
    driver = HERE / f"{lab.name}.py"
    if not driver.exists():
        lab.server().start().finish()
        if (checks := lab.conclude()) == 0:
            raise Failure("the script checked nothing")
        return checks
    specification = importlib.util.spec_from_file_location(f"test_{lab.name}", driver)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    module.run(lab)
    return lab.conclude()


def comment(text):
    for line in text.splitlines():
        print("#", line)


def show_logs(lab, whole):
    for process in lab.processes:
        lines = process.log().splitlines()
        if not whole:
            noise = ("check: passed", "oading component", "loaded component")
            lines = [line for line in lines if not any(part in line for part in noise)][-LOG_LINES_SHOWN:]
        comment("\n".join([f"--- {process.folder.name}", *lines]))


def report(number, lab, verbose):
    verdict, directive = "ok", ""
    try:
        comment(f"{lab.name}: {perform(lab)} checks")
    except unittest.SkipTest as reason:
        directive = f" # SKIP {reason}"
    except Exception as problem:
        verdict = "not ok"
        comment(str(problem) if isinstance(problem, Failure) else traceback.format_exc())
    finally:
        lab.clean_up()
    if verbose or verdict != "ok":
        show_logs(lab, verbose)
    print(f"{verdict} {number} - {lab.name}{directive}", flush=True)
    return verdict == "ok"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", help="run only the tests whose name holds one of these")
    parser.add_argument("--archive", type=Path, help="unpack this release in place of running ./dev install")
    parser.add_argument("--verbose", "-v", action="store_true", help="show every log")
    options = parser.parse_args()
    server, compiler = os.environ.get("OMP_SERVER"), os.environ.get("PAWNCC")
    if not server or not compiler:
        print("1..0 # SKIP set OMP_SERVER to an open.mp server's folder and PAWNCC to the Pawn compiler")
        return 0
    if not (Path(server) / "omp-server").is_file() or not shutil.which(compiler):
        sys.exit(f"{server}/omp-server or the compiler {compiler} is missing")
    names = [name for name in find_tests() if any(part in name for part in options.names or [""])]
    if not names:
        sys.exit(f"no test is named like that; there are: {' '.join(find_tests())}")

    print(f"1..{len(names)}", flush=True)
    passed = 0
    with tempfile.TemporaryDirectory(prefix="a3d-pawn-") as scratch:
        root = Path(scratch).resolve()
        templates = Templates(root, server, options.archive)
        for number, name in enumerate(names, 1):
            folder = root / str(number)
            folder.mkdir()
            passed += report(number, Lab(name, folder, templates, compiler), options.verbose)
            shutil.rmtree(folder)
    return 0 if passed == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
