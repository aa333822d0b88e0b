"""Lets a component that is built here load on glibc 2.27, the one of Ubuntu 18.04.

A new glibc keeps the old versions of its functions beside the new, but the linker takes the newest. So each
source file is made to ask for the old one by name.
"""

import re
from pathlib import Path

from common import HERE, Toolchain, run, write_if_changed

OLDEST_GLIBC = (2, 27)


def version_number(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split("."))


def version_directives(library: str) -> list[str]:
    versions: dict[str, set[str]] = {}
    symbols = run("readelf", "-W", "--dyn-syms", library)
    for name, version in re.findall(r"FUNC.* \d+ (\w+)@@?GLIBC_([\d.]+)", symbols):
        versions.setdefault(name, set()).add(version)
    directives = []
    for name, offered in sorted(versions.items()):
        old = [version for version in offered if version_number(version) <= OLDEST_GLIBC]
        if old and len(old) < len(offered):
            directives.append(f'__asm__(".symver {name},{name}@GLIBC_{max(old, key=version_number)}");\n')
    return directives


def flags(toolchain: Toolchain, folder: Path) -> tuple[list[str], list[str]]:
    """The flags to compile with, and those to link with."""
    compiler = toolchain.compiler("gcc")
    libraries = [run(*compiler, f"-print-file-name={name}").strip() for name in ("libc.so.6", "libm.so.6")]
    header = write_if_changed(folder / "old_glibc.h",
                              "".join(line for library in libraries for line in version_directives(library)))
    source, replacements = HERE / "old_glibc.c", folder / "old_glibc.o"
    if not replacements.exists() or replacements.stat().st_mtime < source.stat().st_mtime:
        run(*compiler, "-O2", "-fPIC", "-fvisibility=hidden", "-D_GNU_SOURCE", "-c", source,
            "-o", replacements)
    # Before 2.34, dlsym was in libdl.
    libdl = "-Wl,--push-state,--no-as-needed,-l:libdl.so.2,--pop-state"
    return [f"-include{header}"], [str(replacements), libdl]
