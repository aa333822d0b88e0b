"""Runs the linters and every test, or only the tests and suites that are named, and counts the cases."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from lint import lint
from meson_plan import Job, jobs

RESULT = re.compile(r"^(not )?ok\b[^#\n]*(# SKIP)?", re.MULTILINE | re.IGNORECASE)
PLAN = re.compile(r"^1\.\.(\d+)", re.MULTILINE)
REASON = re.compile(r"# (?:skipped:|SKIP) +(.+)")
# New memory is filled with NaN, so that a read of a number that was never set shows.
SANITIZERS = {"ASAN_OPTIONS": "malloc_fill_byte=255:max_malloc_fill_size=262144",
              "UBSAN_OPTIONS": "print_stacktrace=1:halt_on_error=1", "TSAN_OPTIONS": "halt_on_error=1"}


def execute(job: Job) -> tuple[str, bool]:
    """Returns what it printed, and whether it exited with 0 in time."""
    # A file and not a pipe, which a process that was left behind would hold open.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        process = subprocess.Popen(job.command, cwd=job.folder, env={**SANITIZERS, **job.environment},
                                   stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                                   start_new_session=True)
        ending = ""
        try:
            process.wait(job.timeout if job.timeout > 0 else None)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            ending = f"# stopped after {job.timeout} s\n"
        clean = process.wait() == 0
        output.seek(0)
        return output.read() + ending, clean


def run(job: Job) -> Counter[str]:
    start = time.monotonic()
    output, clean = execute(job)
    counts = Counter("failed" if failed else "skipped" if skipped else "passed"
                     for failed, skipped in RESULT.findall(output))
    whole = [str(sum(counts.values()))] == PLAN.findall(output)
    if not (clean and whole) and not counts["failed"]:
        counts["failed"] = 1
    lines = [output] if counts["failed"] else []
    summary = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
    lines.append(f"{'FAIL' if counts['failed'] else 'ok  '} {job}: {summary or 'skipped'}, "
                 f"{time.monotonic() - start:.1f} s")
    lines += [f"       skipped: {reason}" for reason in sorted(set(REASON.findall(output)))]
    print("\n".join(lines), flush=True)
    return counts


def main(names: list[str]) -> int:
    total: Counter[str] = Counter()
    chosen = jobs("asan", "tests", "asan")
    if names:
        chosen = [job for job in chosen if set(names) & {job.name, *job.suites}]
        if not chosen:
            sys.exit(f"no test or suite is named {' or '.join(names)}")
    else:
        chosen += [job for job in jobs("tsan", "tests", "tsan") if "threads" in job.suites]
        chosen += jobs("x86", "tests", "asan")
        start = time.monotonic()
        clean, total["failed"] = lint([])
        print(f"{'FAIL' if total['failed'] else 'ok  '} lint: {clean} runs clean, "
              f"{time.monotonic() - start:.1f} s", flush=True)
    # Many tests spend their time waiting for the daemon's clock.
    with ThreadPoolExecutor((os.cpu_count() or 1) + 1) as pool:
        total = sum(pool.map(run, [job for job in chosen if not job.alone]), total)
    total = sum(map(run, [job for job in chosen if job.alone]), total)
    if total["skipped"]:
        print(f"{total['skipped']} skipped")
    print(f"{total['passed']} passed, {total['failed']} failed")
    return 1 if total["failed"] or not total["passed"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
