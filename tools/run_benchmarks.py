"""Runs the benchmarks one at a time and prints their rows. A missed goal is no failure; a crash is."""

import argparse
import json
import subprocess
import sys
from typing import Any

from meson_plan import Job, jobs


def describe(row: dict[str, Any]) -> str:
    verdict = {True: "met", False: "MISSED", None: ""}[row["met"]]
    value = "skipped" if row["value"] is None else f"{row['value']:g} {row['unit']}".rstrip()
    goal = "" if row["goal"] is None else f" (goal {row['bound']} {row['goal']:g})"
    note = f"\n{'':9}{row['note']}" if row["note"] else ""
    return f"{verdict:7}{row['name']}: {value}{goal}{note}"


def run(job: Job, as_json: bool) -> bool:
    with subprocess.Popen(job.command, cwd=job.folder, env=job.environment, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or []:
            if line.startswith("{"):
                print(line.rstrip() if as_json else describe(json.loads(line)), flush=True)
            else:
                sys.stderr.write(line)
    if process.returncode != 0:
        print(f"the benchmark {job} failed with status {process.returncode}", file=sys.stderr)
    return process.returncode == 0


def main() -> int:
    every = jobs("release", "benchmarks", "release") + jobs("x86", "benchmarks", "release")
    known = sorted({job.name for job in every})
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print each row as one line of JSON")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"run only these: {', '.join(known)}")
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(known):
        parser.error(f"no benchmark is named {name}; there are {', '.join(known)}")
    results = [run(job, arguments.json) for job in every if job.name in (arguments.names or known)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
