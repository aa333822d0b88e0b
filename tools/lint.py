"""Runs the linters and the type checkers on the given files, or on every file that git would keep."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path("build/asan")
GCC_ONLY_FLAGS = ["--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-error"]


def project_files() -> list[str]:
    skipped = {".git", "build", "node_modules", "__pycache__"}
    found: list[str] = []
    for folder, folders, names in os.walk("."):
        folders[:] = [name for name in folders if name not in skipped]
        found += [os.path.normpath(os.path.join(folder, name)) for name in names]
    return sorted(found)


def is_shell(name: str) -> bool:
    if Path(name).suffix:
        return name.endswith((".sh", ".bash"))
    with open(name, "rb") as file:
        return file.readline(64).rstrip().endswith((b"/sh", b"bash"))


def compiled_files() -> set[str]:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    return {os.path.relpath(Path(entry["directory"], entry["file"])) for entry in entries}


def commands(files: list[str]) -> list[list[str]]:
    def ending(*suffixes: str) -> list[str]:
        return [name for name in files if name.endswith(suffixes)]

    def source(names: list[str]) -> list[str]:
        return [name for name in names if not name.startswith("tests/")]

    tools = [
        (["clang-format", "--dry-run", "--Werror"], ending(".c", ".h", ".cpp", ".hpp")),
        ([sys.executable, "-m", "flake8"], ending(".py")),
        ([sys.executable, "-m", "mypy", "--strict", "--cache-dir=build/mypy"], source(ending(".py"))),
        (["env", "NODE_PATH=/usr/share/nodejs", "eslint", "-f", "unix"], ending(".js")),
        (["tsc", "-p"], sorted({str(project) for name in source(ending(".js"))
                                for project in Path(name).parents if (project / "tsconfig.json").exists()})),
        (["shellcheck", "-x"], [name for name in files if is_shell(name)]),
    ]
    compiled = compiled_files()
    tidy = [["clang-tidy", "--quiet", "-p", str(BUILD), *GCC_ONLY_FLAGS, name]
            for name in ending(".cpp") + ending(".c") if name in compiled]
    structure = [sys.executable, "tools/structure.py"]
    return [command + names for command, names in tools if names] + [structure] + tidy


def passes(command: list[str]) -> bool:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(result.stdout or f"{command[0]} failed", flush=True)
    return result.returncode == 0


def lint(files: list[str]) -> tuple[int, int]:
    """Returns how many runs of a tool passed, and how many failed."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, commands(files or project_files())))
    return sum(results), len(results) - sum(results)


if __name__ == "__main__":
    passed, failed = lint(sys.argv[1:])
    print(f"lint: {passed} clean, {failed} with findings")
    sys.exit(failed > 0)
