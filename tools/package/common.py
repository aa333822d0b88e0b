"""What the steps of packaging share."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
WORK = SOURCE / "build/package"
DIST = SOURCE / "build/dist"


class PackagingError(Exception):
    pass


@dataclass(frozen=True)
class Toolchain:
    name: str
    system: str
    cpu_family: str
    prefix: str = ""
    suffix: str = ""
    flags: tuple[str, ...] = ()

    def compiler(self, name: str) -> list[str]:
        return [f"{self.prefix}{name}{self.suffix}", *self.flags]

    def tool(self, name: str) -> str:
        return self.prefix + name


LINUX_X86 = Toolchain("linux-x86", "linux", "x86", flags=("-m32",))
LINUX_X86_64 = Toolchain("linux-x86_64", "linux", "x86_64")
WINDOWS_X86 = Toolchain("windows-x86", "windows", "x86", "i686-w64-mingw32-", "-posix",
                        ("-msse2", "-mfpmath=sse", "-mstackrealign"))


def say(text: str) -> None:
    print(f"dev: {text}", file=sys.stderr, flush=True)


def run(*command: str | Path, cwd: Path = SOURCE) -> str:
    """Returns the command's output, which is shown only if it fails."""
    result = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                            errors="replace")
    if result.returncode != 0:
        raise PackagingError(f"{command[0]} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def write_if_changed(path: Path, text: str) -> Path:
    """An untouched file causes no rebuild."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return path


def project_version() -> str:
    return str(re.findall(r"\bversion: '([\d.]+)'", (SOURCE / "meson.build").read_text())[0])
